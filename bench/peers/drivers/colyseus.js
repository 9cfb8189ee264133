// Colyseus's matchmaker and room messages, as its client sends them. A table keeps its room for each new match.

import { once } from "node:events";
import { pack } from "msgpackr";
import WebSocket from "ws";
import { NUMBERS, SEATS } from "../domemo.js";
import { Patches } from "./colyseus-patches.js";
import { post } from "./post.js";

const [JOIN_ROOM, ROOM_DATA, ROOM_STATE, ROOM_STATE_PATCH] = [10, 13, 14, 15];
const message = (...parts) => Buffer.from([ROOM_DATA, ...parts.flatMap((part) => [...pack(part)])]);
const READY = message("ready");
const GUESSES = new Map(NUMBERS.map((number) => [number, message("guess", number)]));

export async function connect(port, { see, fail }) {
  const sockets = [];
  let match = 0;

  function receive(seat, patches, frame) {
    if (frame[0] === JOIN_ROOM) return sockets[seat].send(Buffer.of(JOIN_ROOM));
    if (frame[0] !== ROOM_STATE && frame[0] !== ROOM_STATE_PATCH) throw new Error(`It sent ${frame.subarray(1)}`);
    patches.apply(frame);
    const { seq, turn, seats } = patches.state;
    if (match === 0 || patches.state.match !== match) return;
    see(seat, {
      seq,
      turn,
      hands: seats.map(({ hand }) => hand ?? null),
      counts: seats.map(({ count }) => count),
      ranks: seats[0].rank ? seats.map(({ rank }) => rank) : null,
    });
  }

  let route = "create/domemo";
  for (const seat of SEATS) {
    const { room, sessionId, error } = await post(`http://127.0.0.1:${port}/matchmake/${route}`, {});
    if (error) throw new Error(error);
    route = `joinById/${room.roomId}`;
    const url = `ws://127.0.0.1:${port}/${room.processId}/${room.roomId}?sessionId=${sessionId}`;
    const socket = new WebSocket(url, { perMessageDeflate: false });
    const patches = new Patches();
    sockets.push(socket);
    socket.on("message", (frame) => {
      try {
        receive(seat, patches, frame);
      } catch (error) {
        fail(error.message);
      }
    });
    socket.on("error", (error) => fail(error.message));
    socket.on("close", (code) => fail(`A socket closed with code ${code}.`));
    await once(socket, "message");
  }
  return {
    start() {
      match += 1;
      for (const socket of sockets) socket.send(READY);
    },
    guess: (seat, _seq, number) => sockets[seat].send(GUESSES.get(number)),
  };
}
