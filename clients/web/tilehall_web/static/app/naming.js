import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { form } from "../ui/forms.js";

/** @import { App } from "./app.js" */

/** @param {App} app */
export function askName({ client, identity }) {
  const unfinished = client.matches.filter(({ view }) => view.seat !== null && !view.result).length;
  const seats = unfinished === 1 ? "your unfinished match" : `your ${unfinished} unfinished matches`;
  const note = identity.seasoned
    ? `A new name makes a new player. You lose your ratings and past matches${unfinished ? `, and ${seats}` : ""}.`
    : "Others see this name at the table. There is no account: this browser remembers you.";
  const input = h("input", { value: identity.name, autocomplete: "nickname", spellcheck: "false", dir: "auto" });

  async function submit() {
    const name = input.value.trim().normalize();
    if (!identity.known || name !== identity.name) await identity.rename(name);
    dialog.close();
  }

  const dialog = openDialog(
    "Your name",
    form(
      { action: identity.seasoned ? "Start as a new player" : "Save", submit },
      h("label", { class: "field" }, h("span", { class: "unseen" }, "Name"), input),
      h("p", { class: "quiet" }, note),
      identity.seasoned && client.me && h("a", { href: `#/player/${client.me.player}` }, "Your ratings and matches"),
    ),
  );
  input.focus();
  input.select();
}
