// Four-player Domemo, for both peers and for the load's referee. A table is plain data, changed in place.

import { randomInt } from "node:crypto";

export const SEATS = [0, 1, 2, 3];
export const NUMBERS = [1, 2, 3, 4, 5, 6, 7];
const TILES = NUMBERS.flatMap((number) => Array(number).fill(number));

const sorted = (tiles) => tiles.sort((a, b) => a - b);

export function deal() {
  const bag = [...TILES];
  const draw = (count) => sorted(Array.from({ length: count }, () => bag.splice(randomInt(bag.length), 1)[0]));
  return {
    hands: SEATS.map(() => draw(5)),
    revealed: SEATS.map(() => []),
    hidden: draw(4),
    public: draw(4),
    turn: randomInt(SEATS.length),
  };
}

/** Makes the guess of the seat to move, and says whether it hit. */
export function guess(table, number) {
  const seat = table.turn;
  const place = table.hands[seat].indexOf(number);
  if (place >= 0) {
    table.hands[seat].splice(place, 1);
    table.revealed[seat] = sorted([...table.revealed[seat], number]);
  }
  table.turn = (seat + 1) % SEATS.length;
  return place >= 0;
}

/** Each seat's rank once a hand is empty, and until then null. Ties share a rank. */
export function ranks({ hands }) {
  if (hands.every((hand) => hand.length > 0)) return null;
  return hands.map((hand) => 1 + hands.filter((other) => other.length < hand.length).length);
}

/** You see every hand but your own. A spectator, whose seat is null, sees none. */
export function view(table, viewer) {
  return {
    hands: table.hands.map((hand, seat) => (viewer === null || seat === viewer ? null : hand)),
    counts: table.hands.map((hand) => hand.length),
    revealed: table.revealed,
    public: table.public,
    hidden: table.hidden.length,
  };
}
