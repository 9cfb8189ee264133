// What a Colyseus room shares. A `view` field goes only to clients whose StateView holds that seat.

import { schema } from "@colyseus/schema";

export const Seat = schema({
  hand: { type: ["uint8"], view: true },
  count: "uint8",
  revealed: ["uint8"],
  rank: "uint8",
});
export const State = schema({
  match: "uint32",
  seq: "uint16",
  turn: "uint8",
  guess: "uint8",
  seats: [Seat],
  public: ["uint8"],
  hidden: "uint8",
});
