import { gameOf } from "../tables/games.js";
import { h } from "../ui/dom.js";
import { reactionText } from "./reactions.js";
import { Seat } from "./seat.js";

/** @import { Match } from "../client/client.js" */
/** @import { View } from "../client/types.js" */

/** More new events than this are a catching up, which is shown at once. */
const MOST_ANIMATED = 3;

/** The felt, with its seats and tiles. It only shows: play, watching, overlay and replay all draw on one. */
export class Table {
  #seats;
  #live;
  #scores;
  /** @type {number | null} */
  #shown = null;

  /**
   * @param {View} view
   * @param {{live: boolean}} options In a replay nobody is "you", and nobody is connected.
   */
  constructor(view, { live }) {
    const game = gameOf(view.game);
    this.#live = live;
    this.#seats = view.players.map((_, seat) => new Seat(seat, live ? view.seat : null));
    this.middle = game.middle();
    this.#scores = game.scores?.(live);
    if (this.#scores) this.middle.element.prepend(this.#scores.recap);
    const own = view.seat ?? 0;
    const [near, ...others] = [...this.#seats.slice(own), ...this.#seats.slice(0, own)].map(({ element }) => element);
    near.classList.add("near");
    this.element = h(
      "section",
      { class: `felt ${game.family}${this.#scores ? " teams" : ""}`, "aria-label": "Table" },
      this.#scores?.element,
      h("div", { class: "far", "data-seats": others.length }, others),
      this.middle.element,
      near,
      live && view.open_hands && h("p", { class: "open-hands" }, "Open hands: spectators see every tile in hand."),
    );
  }

  /**
   * @param {View} view
   * @param {HTMLElement} [hand] to show in place of the viewer's own
   */
  draw(view, hand) {
    const added = view.events.slice(this.#shown ?? view.events.length);
    const fresh = added.length > MOST_ANIMATED ? [] : added;
    this.#shown = view.events.length;
    this.element.dataset.seq = String(view.seq);
    this.element.classList.toggle("ended", !!view.result);
    this.#scores?.draw(view);
    this.middle.draw(view, fresh, (/** @type {number} */ seat) => this.#seats[seat].hand);
    this.#seats.forEach((seat, index) => {
      seat.draw(view, fresh, { live: this.#live, hand: index === view.seat ? hand : undefined });
    });
  }

  /**
   * Runs the clocks and shows reactions, until `signal` aborts.
   * @param {Match} match
   * @param {AbortSignal} signal
   */
  attend(match, signal) {
    const tick = () => {
      for (const seat of this.#seats) seat.tick(match.view, match.timeLeft);
    };
    const timer = setInterval(tick, 200);
    signal.addEventListener("abort", () => clearInterval(timer));
    match.on("view", tick, signal);
    match.on("reaction", ({ seat, reaction }) => this.#seats[seat]?.say(reactionText(reaction)), signal);
    tick();
  }
}
