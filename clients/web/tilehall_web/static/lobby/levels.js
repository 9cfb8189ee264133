// How well the house bots play. One remembered choice serves wherever they are asked for.

import { choice } from "../ui/forms.js";

/** @import { App } from "../app/app.js" */

/** @type {[Level, string][]} */
const LEVELS = [
  ["easy", "Easy"],
  ["medium", "Medium"],
  ["hard", "Hard"],
];

/** @typedef {"easy" | "medium" | "hard"} Level */

/** @type {(app: App) => Level} */
const remembered = (app) => LEVELS.find(([level]) => level === app.prefs.get("level"))?.[0] ?? "medium";

/**
 * @param {App} app
 * @param {(level: Level) => void} [onchange] by default the choice is remembered at once
 */
export function levelChoice(app, onchange = (level) => app.prefs.set("level", level)) {
  const field = choice("Bots’ level", LEVELS, remembered(app), onchange);
  field.element.classList.add("levels");
  return field;
}
