import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { guideTo } from "./guides.js";

/** @import { GameInfo } from "../client/types.js" */

/**
 * Opens the illustrated how-to-play.
 * @param {string | GameInfo} game
 */
export function showRules(game) {
  const info = typeof game === "string" ? null : game;
  const guide = guideTo(info?.name ?? String(game));
  const steps = guide
    ?.steps()
    .map(([text, picture]) => h("li", {}, h("p", {}, text), picture && h("div", { class: "rule-picture" }, picture)));
  const dialog = openDialog(
    `How to play ${guide?.title ?? info?.title ?? game}`,
    steps ? h("ol", { class: "rule-steps" }, steps) : h("p", {}, info?.summary),
    guide && h("small", { class: "quiet" }, guide.credit),
    h("button", { class: "button primary", onclick: () => dialog.close() }, "Got it"),
  );
  dialog.classList.add("rules-dialog");
}
