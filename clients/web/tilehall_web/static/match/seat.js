import { gameOf, hasTeams } from "../tables/games.js";
import { redraw } from "../tables/region.js";
import { handEvents, teamName, teamOf } from "../tables/teams.js";
import { fill, h } from "../ui/dom.js";
import { nameTag } from "../ui/names.js";
import { clockFace, ordinal, PLAIN_MOVES, signed } from "./words.js";

/** @import { MatchEvent, View } from "../client/types.js" */

const LOW_SECONDS = 10;
const BUBBLE_MS = 3500;

/** One place at the table: who sits there, their tiles, clock and last move. */
export class Seat {
  #who = h("div", { class: "who" });
  #clock = h("span", { class: "clock", role: "timer" });
  #last = h("div", { class: "last" });
  #bubble = h("div", { class: "bubble", "aria-hidden": true });
  #bubbleTimer = 0;
  #seat;
  #you;
  hand = h("div", { class: "hand" });

  /**
   * @param {number} seat
   * @param {number | null} you
   */
  constructor(seat, you) {
    this.#seat = seat;
    this.#you = you;
    const attributes = { class: "seat", role: "group", "data-seat": seat };
    this.element = h(
      "div",
      attributes,
      h("div", { class: "plate" }, this.#who, this.#clock),
      this.hand,
      this.#last,
      this.#bubble,
    );
  }

  /**
   * @param {View} view
   * @param {MatchEvent[]} fresh
   * @param {{live: boolean, hand?: HTMLElement}} options
   */
  draw(view, fresh, { live, hand }) {
    const seat = this.#seat;
    const [game, player, rank] = [gameOf(view.game), view.players[seat], view.result?.ranks?.[seat]];
    const [own, teams] = [seat === this.#you, hasTeams(view.game)];
    if (!player || !view.state) return;
    const { classList } = this.element;
    classList.toggle("to-move", view.turn === seat);
    classList.toggle("gone", player.left);
    classList.toggle("winner", rank === 1);
    if (teams) this.element.dataset.team = String(teamOf(seat));
    const label = [
      own ? "Your seat" : player.name,
      teams && teamName(teamOf(seat), this.#you),
      view.turn === seat && "to move",
    ];
    this.element.ariaLabel = label.filter(Boolean).join(", ");

    // A house bot lets go of a finished match, but is still there for a rematch.
    const present = player.connected || (!!player.level && !!view.result);
    const presence = present ? "Connected" : "Not connected";
    redraw(this.#who, [player, rank], () => [
      live &&
        h("span", {
          class: present ? "presence on" : "presence",
          role: "img",
          "aria-label": presence,
          title: presence,
        }),
      nameTag(player, { among: view.players }),
      own && h("span", { class: "aside" }, "you"),
      player.rating &&
        !rank &&
        h("span", { class: "aside rating" }, player.rating.value, player.rating.provisional && "?"),
    ]);

    const tiles = [view.state.hands[seat], view.state.counts[seat]];
    redraw(this.hand, hand ? "controls" : tiles, () => hand ?? game.hand(view, seat, fresh));

    const last = handEvents(view).findLast((event) => event.seat === seat);
    const change = player.rating?.change ?? null;
    const away = live && !player.connected && !player.left && !view.result;
    redraw(this.#last, [last, rank, change, away], () => [
      teams && !own && h("span", { class: "team" }, roleOf(seat, this.#you)),
      rank && h("b", { class: "rank" }, teams ? outcomeOf(view, rank) : ordinal(rank)),
      change !== null && h("span", { class: "change" }, `${(player.rating?.value ?? 0) + change} (${signed(change)})`),
      away && h("span", { class: "aside" }, "away"),
      last &&
        (!rank || player.left) &&
        h(
          "span",
          { class: last.hit ? "move hit" : last.hit === false ? "move miss" : "move" },
          PLAIN_MOVES[last.move] ?? (game.brief(last) || last.move),
        ),
    ]);
  }

  /**
   * @param {View} view
   * @param {number | null} timeLeft of the seat to move
   */
  tick({ clock, turn, result, players }, timeLeft) {
    const running = turn === this.#seat && timeLeft !== null;
    const seconds = running ? timeLeft : clock && clock.turn + clock.reserves[this.#seat];
    const text = seconds === null || result || players[this.#seat]?.left ? "" : clockFace(seconds);
    redraw(this.#clock, text, () => text);
    this.#clock.classList.toggle("low", running && timeLeft <= LOW_SECONDS);
  }

  /** @param {string} text */
  say(text) {
    clearTimeout(this.#bubbleTimer);
    fill(this.#bubble, h("span", {}, text));
    this.#bubbleTimer = setTimeout(() => fill(this.#bubble), BUBBLE_MS);
  }
}

/** @type {(seat: number, you: number | null) => string} */
function roleOf(seat, you) {
  if (you === null) return teamName(teamOf(seat), you);
  return teamOf(seat) === teamOf(you) ? "Partner" : "Opponent";
}

/** @type {(view: View, rank: number) => string} */
const outcomeOf = ({ result }, rank) =>
  rank > 1 ? "Lost" : result?.ranks?.some((other) => other > 1) ? "Won" : "Drew";
