import { gameOf } from "../tables/games.js";
import { redraw } from "../tables/region.js";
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
   * @param {boolean} you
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
    if (!player || !view.state) return;
    const { classList } = this.element;
    classList.toggle("to-move", view.turn === seat);
    classList.toggle("gone", player.left);
    classList.toggle("winner", rank === 1);
    this.element.ariaLabel = `${this.#you ? "Your seat" : player.name}${view.turn === seat ? ", to move" : ""}`;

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
      this.#you && h("span", { class: "aside" }, "you"),
      player.rating &&
        !rank &&
        h("span", { class: "aside rating" }, player.rating.value, player.rating.provisional && "?"),
    ]);

    const tiles = [view.state.hands[seat], view.state.counts[seat]];
    redraw(this.hand, hand ? "controls" : tiles, () => hand ?? game.hand(view, seat, fresh));

    const last = view.events.findLast((event) => event.seat === seat);
    const change = player.rating?.change ?? null;
    const away = live && !player.connected && !player.left && !view.result;
    redraw(this.#last, [last, rank, change, away], () => [
      rank && h("b", { class: "rank" }, ordinal(rank)),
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
