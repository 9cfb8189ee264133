// Moves and results, as sentences.

import { gameOf, hasTeams } from "../tables/games.js";
import { finishedHand, isScore, seatsOf, teamName, teamOf } from "../tables/teams.js";
import { shortId } from "../ui/names.js";

/** @import { MatchEvent, View } from "../client/types.js" */

/** @type {Record<string, string>} */
export const PLAIN_MOVES = { pass: "passed", resign: "resigned", timeout: "ran out of time" };

/**
 * A seat's name for use in a sentence, isolated so that a right-to-left name cannot reorder the words around it.
 * @type {(view: View, seat: number, you: number | null) => string}
 */
export function nameOf({ players }, seat, you) {
  if (seat === you) return "You";
  const player = players[seat];
  const twin = player && players.some((other) => other?.name === player.name && other.player !== player.player);
  return `\u2068${player?.name}\u2069${twin ? ` ${shortId(player)}` : ""}`;
}

/** @type {(view: View, event: MatchEvent) => string} */
export const deed = (view, event) => PLAIN_MOVES[event.move] ?? gameOf(view.game).tell(event) ?? event.move;

/** @type {(view: View, event: MatchEvent, you: number | null) => string} */
export function sentence(view, event, you) {
  if (!isScore(event)) return `${nameOf(view, event.seat, you)} ${deed(view, event)}.`;
  const { blocked, team, gained } = finishedHand(view, event);
  const ending = blocked ? "Nobody can play." : `${nameOf(view, event.seat, you)} went out.`;
  return `${ending} ${team < 0 ? "Nobody scored" : `${teamName(team, you)} scored ${gained}`}.`;
}

/** @type {(view: View, team: number, you: number | null) => string} */
const pairOf = (view, team, you) =>
  seatsOf(team, you)
    .map((seat) => nameOf(view, seat, you))
    .join(" and ");

/**
 * The score in a game of teams, with the leader's first.
 * @type {(view: View, you: number | null) => string}
 */
export function standing(view, you) {
  const [first, second] = view.state?.scores ?? [];
  if (first === second) return `The score is ${first} all.`;
  return `${pairOf(view, first > second ? 0 : 1, you)} lead by ${Math.max(first, second)} to ${Math.min(first, second)}.`;
}

/**
 * Who won, and how.
 * @param {View} view
 * @param {number | null} you
 */
export function verdict(view, you) {
  const { ranks, reason = "" } = view.result ?? {};
  if (!ranks) return { headline: "Match abandoned", cause: "Nobody moved for too long." };
  const winners = ranks.flatMap((rank, seat) => (rank === 1 ? [nameOf(view, seat, you)] : []));
  const names = new Intl.ListFormat("en").format(winners);
  const leaving = view.events.findLast(({ move }) => move === "resign" || move === "timeout");
  const { scores = [] } = /** @type {Record<string, any>} */ (view.state ?? {});
  const [team, score] = [teamOf(ranks.indexOf(1)), view.events.findLast(isScore)];
  const cause = {
    target: score && `${sentence(view, score, you)} It ended ${scores[team]} to ${scores[1 - team]}.`,
    out: winners.length > 1 ? "No pips are left in either hand." : `${names} ${gameOf(view.game).out}.`,
    blocked: "Nobody can play, so the fewest pips win.",
    last_seat: leaving && sentence(view, leaving, you),
    move_limit: "The match reached its limit of moves.",
  }[reason];
  if (hasTeams(view.game)) {
    const headline = winners.length > 2 ? "The teams tied" : `${pairOf(view, team, you)} won`;
    return { headline, cause: cause ?? (leaving ? sentence(view, leaving, you) : "") };
  }
  return { headline: winners.length > 1 ? `${names} tied` : `${names} won`, cause: cause ?? "" };
}

/** @param {number} rank */
export const ordinal = (rank) => `${rank}${["st", "nd", "rd"][rank - 1] ?? "th"}`;

/** @param {number} change */
export const signed = (change) => `${change < 0 ? "−" : "+"}${Math.abs(change)}`;

/** @param {number} seconds */
export function clockFace(seconds) {
  const whole = Math.ceil(seconds);
  /** @param {number} part */
  const two = (part) => String(part % 60).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(whole)}`;
}
