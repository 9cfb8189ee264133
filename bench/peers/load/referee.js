// Follows one match by the rules, and throws at any view that differs or that shows a seat its own hand.

import { guess, ranks, SEATS } from "../domemo.js";

const same = (a, b) => (a && b ? a.length === b.length && a.every((item, place) => item === b[place]) : a === b);

export class Referee {
  seq = 0;
  ranks = null;
  table = { hands: [], revealed: SEATS.map(() => []), turn: null };
  #seen = new Set();

  /** Whether every seat has seen the latest move, or the deal. */
  get settled() {
    return this.#seen.size === SEATS.length;
  }

  play(number) {
    guess(this.table, number);
    this.ranks = ranks(this.table);
    this.seq += 1;
    this.#seen.clear();
  }

  /** Checks a view, and says whether it is that seat's first of the latest move. */
  see(seat, view) {
    // A finished match may show everything.
    if (view.hands[seat] !== null && !(this.ranks && view.ranks))
      throw new Error(`Seat ${seat} was sent its own hand.`);
    if (view.seq < this.seq) return false;
    if (this.seq === 0) this.#learnDeal(seat, view);
    if (!this.#agrees(seat, view)) {
      const expected = JSON.stringify({ seq: this.seq, ranks: this.ranks, ...this.table });
      throw new Error(`Seat ${seat} was sent ${JSON.stringify(view)}, but the rules give ${expected}.`);
    }
    if (this.#seen.has(seat)) return false;
    this.#seen.add(seat);
    return true;
  }

  #learnDeal(seat, view) {
    this.table.turn ??= view.turn;
    for (const other of SEATS) if (other !== seat) this.table.hands[other] ??= [...(view.hands[other] ?? [])];
  }

  #agrees(seat, view) {
    const { hands, turn } = this.table;
    return (
      view.seq === this.seq &&
      same(view.ranks, this.ranks) &&
      (this.ranks !== null || view.turn === turn) &&
      SEATS.every((other) => view.counts[other] === (this.seq === 0 ? 5 : hands[other].length)) &&
      SEATS.every((other) => other === seat || same(view.hands[other], hands[other]))
    );
  }
}
