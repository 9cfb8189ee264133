// Colyseus through its own client. A table keeps its room, which deals again when all four are ready.

import { Client } from "colyseus.js";
import { SEATS } from "../domemo.js";

export async function connect(port, { see, fail }) {
  const client = new Client(`ws://127.0.0.1:${port}`);
  const rooms = [];
  let match = 0;

  function receive(seat, state) {
    if (match === 0 || state.match !== match) return;
    const seats = SEATS.map((place) => state.seats[place]);
    see(seat, {
      seq: state.seq,
      turn: state.turn,
      hands: seats.map(({ hand }) => hand?.toArray() ?? null),
      counts: seats.map(({ count }) => count),
      ranks: seats[0].rank ? seats.map(({ rank }) => rank) : null,
    });
  }

  for (const seat of SEATS) {
    const room = await (seat === 0 ? client.create("domemo") : client.joinById(rooms[0].roomId));
    room.onStateChange((state) => receive(seat, state));
    room.onMessage("refused", fail);
    room.onError((code, message) => fail(`${code}: ${message}`));
    room.onLeave((code) => fail(`A socket closed with code ${code}.`));
    rooms.push(room);
  }
  return {
    start() {
      match += 1;
      for (const room of rooms) room.send("ready");
    },
    guess: (seat, _seq, number) => rooms[seat].send("guess", number),
  };
}
