// All that differs between games on the match screens.

import { domemo, hardTarget } from "./domemo.js";
import { block, dominoes, partners } from "./dominoes.js";

/** @import { MatchEvent, View } from "../client/types.js" */
/** @import { Child } from "../ui/dom.js" */

/**
 * @typedef {object} Middle The tiles that belong to no seat.
 * @property {HTMLElement} element
 * @property {(view: View, fresh: MatchEvent[], handOf: (seat: number) => HTMLElement) => void} draw
 *   `fresh` are the events to animate. The hands are still as they were before them.
 */

/**
 * @typedef {object} Player What the controls may ask of the screen.
 * @property {(move: string) => void} move
 * @property {() => void} redraw for a step towards a move
 * @property {() => void} changedUnderPointer keeps the rest of a double click from what has just appeared
 * @property {() => boolean} counting whether the helper is on
 */

/**
 * @typedef {object} Controls
 * @property {HTMLElement} element
 * @property {HTMLElement} [hand] stands in for the seat's hand, where its tiles are the buttons
 * @property {(view: View) => void} draw
 * @property {(view: View) => string} prompt what to do on your turn
 * @property {(event: KeyboardEvent) => boolean} press whether the key meant something
 */

/**
 * @template {Middle} [Centre=any]
 * @typedef {object} Game
 * @property {string} family the class that the table's styles go by
 * @property {boolean} counts whether it has a helper that counts tiles
 * @property {string} goal
 * @property {string} out how a winner went out, after their name
 * @property {(view: View, seat: number, fresh: MatchEvent[]) => HTMLElement} hand
 * @property {() => Centre} middle
 * @property {(live: boolean) => import("./scores.js").Scores} [scores] in a game that two teams play to a target
 * @property {(player: Player, middle: Centre) => Controls} controls
 * @property {(event: MatchEvent) => string | null} tell a move in words, after the mover's name
 * @property {(event: MatchEvent) => Child} brief a move in the little room beside a hand
 */

/** @type {Record<string, Game>} */
const GAMES = { domemo, "domemo-hard": hardTarget, dominoes, "dominoes-block": block, "dominoes-partners": partners };

/** @param {string} name */
export const hasTeams = (name) => !!GAMES[name]?.scores;

/** @param {string} name */
export function gameOf(name) {
  if (!Object.hasOwn(GAMES, name)) throw new Error(`This page cannot show ${name}. Reload it to get the latest.`);
  return GAMES[name];
}
