// Tells of a match beyond the table itself: in the tab's title, to screen readers, and in sound.

import { isScore } from "../tables/teams.js";
import { reactionText } from "./reactions.js";
import { playSound } from "./sound.js";
import { nameOf, sentence, standing, verdict } from "./words.js";

/** @import { App } from "../app/app.js" */
/** @import { Match } from "../client/client.js" */
/** @import { View } from "../client/types.js" */

const MOST_TOLD = 6;

/**
 * @param {App} app
 * @param {Match} match
 * @param {{title: string, prompt: (view: View) => string}} words
 * @param {AbortSignal} signal
 */
export function commentate(app, match, { title, prompt }, signal) {
  /** @type {View | null} */
  let before = null;
  /** @param {View} view */
  function tell(view) {
    const { seat, result, turn } = view;
    const myTurn = view.legal.length > 0;
    const ending = result && verdict(view, seat);
    const state = ending ? ending.headline : myTurn ? "Your turn" : `${nameOf(view, turn ?? 0, seat)} to move`;
    app.title(`${state} · ${title}`);

    const earlier = before;
    before = view;
    if (earlier?.seq === view.seq && earlier.status === view.status) return;
    const fresh = view.events.slice(earlier?.events.length ?? -1).slice(-MOST_TOLD);
    const next = ending ? `${ending.headline}. ${ending.cause}` : myTurn && `Your turn. ${prompt(view)}`;
    const score = !ending && fresh.some(isScore) && standing(view, seat);
    app.announce([...fresh.map((event) => sentence(view, event, seat)), score, next].filter(Boolean).join(" "));

    if (!app.prefs.get("sound", false)) return;
    const hit = fresh.at(-1)?.hit;
    if (earlier) playSound(result ? "end" : hit === undefined ? "tile" : hit ? "hit" : "miss");
    if (myTurn && earlier?.turn !== turn) playSound("turn", 0.3);
  }
  match.on("view", tell, signal);
  match.on(
    "reaction",
    ({ seat, reaction }) => app.announce(`${nameOf(match.view, seat, match.seat)}: ${reactionText(reaction)}`),
    signal,
  );
  tell(match.view);
}
