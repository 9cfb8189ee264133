import { Refusal, refused } from "../client/client.js";
import { h } from "../ui/dom.js";
import { form } from "../ui/forms.js";
import { toast } from "../ui/toasts.js";
import { matchCode } from "./codes.js";

/** @import { App } from "../app/app.js" */

/**
 * Takes a seat and goes to it, or goes to watch if none is free.
 * @type {(app: App, id: string, signal: AbortSignal) => Promise<void>}
 */
export async function join(app, id, signal) {
  await app.signedIn();
  try {
    await app.client.join(id);
  } catch (error) {
    if (!refused(error, "match_full", "match_over")) throw error;
    toast("That match has no free seat, so you are watching.");
  }
  if (!signal.aborted) app.go(`#/m/${id}`);
}

/** @type {(app: App, signal: AbortSignal) => HTMLElement} */
export function joinForm(app, signal) {
  const input = h("input", {
    placeholder: "Code or link",
    "aria-label": "Code or link",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
    enterkeyhint: "go",
  });
  async function submit() {
    const code = matchCode(input.value);
    if (!code)
      throw new Refusal("unknown_match", "Type the room’s code, which has 8 letters and digits, or paste its link.");
    await join(app, code, signal);
  }
  return form({ action: "Join", submit, inline: true }, h("div", { class: "field" }, input));
}
