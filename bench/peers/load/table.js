// Four sockets that play match after match. A table has at most one move on its way.

import { NUMBERS } from "../domemo.js";
import { Referee } from "./referee.js";

export class Table {
  /** Whether it waits for the views of a move or a deal. */
  busy = true;
  matches = 0;
  /** Called whenever it can move again. */
  onReady = () => {};
  #driver;
  #fail;
  #referee;
  #onView = null;

  /**
   * `connect(port, {see, fail})` is a driver. It gives `{start(), guess(seat, seq, number)}`, and passes each view of
   * the current match to `see(seat, {seq, turn, hands, counts, ranks})`.
   */
  async sit(connect, port, fail) {
    this.#fail = fail;
    this.#driver = await connect(port, { see: (seat, view) => this.#see(seat, view), fail });
    await new Promise((resolve) => {
      this.onReady = resolve;
      this.#start();
    });
  }

  /** Guesses a number at random, and calls `onView` as each seat sees it. */
  move(onView = null) {
    const { seq, table } = this.#referee;
    const seat = table.turn;
    const number = NUMBERS[Math.floor(Math.random() * NUMBERS.length)];
    this.busy = true;
    this.#onView = onView;
    this.#referee.play(number);
    this.#driver.guess(seat, seq, number);
  }

  #start() {
    this.#referee = new Referee();
    this.#onView = null;
    this.#driver.start()?.catch((error) => this.#fail(error.message));
  }

  #see(seat, view) {
    try {
      if (!this.#referee.see(seat, view)) return;
    } catch (error) {
      this.#fail(error.message);
      return;
    }
    this.#onView?.();
    if (!this.#referee.settled) return;
    if (this.#referee.ranks) {
      this.matches += 1;
      this.#start();
    } else {
      this.busy = false;
      this.onReady();
    }
  }
}
