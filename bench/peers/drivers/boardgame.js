// boardgame.io's lobby API and socket messages, as its client sends them, without that client's Redux store.

import { once } from "node:events";
import { io } from "socket.io-client";
import { SEATS } from "../domemo.js";
import { post } from "./post.js";

export async function connect(port, { see, fail }) {
  const lobby = `http://127.0.0.1:${port}/games/domemo`;
  const credentials = [];
  let match = null;
  let synced = 0;

  function move(seat, stateID, type, args) {
    const payload = { type, args, playerID: String(seat), credentials: credentials[seat] };
    sockets[seat].emit("update", { type: "MAKE_MOVE", payload }, stateID, match, String(seat));
  }

  async function open(seat) {
    const options = { transports: ["websocket"], forceNew: true, reconnection: false };
    const socket = io(`http://127.0.0.1:${port}/domemo`, options);
    socket.on("connect_error", (error) => fail(error.message));
    socket.on("disconnect", (reason) => fail(`A socket closed: ${reason}.`));
    socket.on("sync", (_, { initialState }) => {
      if (initialState.G.table) fail(`Seat ${seat} was sent its own hand in the initial state.`);
      if (++synced === SEATS.length) move(0, 0, "deal", []);
    });
    socket.on("update", (id, { G, ctx, _stateID }) => {
      if (id !== match) return;
      const { hands, counts } = G.table;
      // The deal is its first move.
      see(seat, {
        seq: _stateID - 1,
        turn: Number(ctx.currentPlayer),
        hands,
        counts,
        ranks: ctx.gameover?.ranks ?? null,
      });
    });
    await once(socket, "connect");
    return socket;
  }

  async function join(seat) {
    const playerID = String(seat);
    const joined = await post(`${lobby}/${match}/join`, { playerID, playerName: `Player ${seat}` });
    credentials[seat] = joined.playerCredentials;
    sockets[seat].emit("sync", match, playerID, credentials[seat], SEATS.length);
  }

  const sockets = await Promise.all(SEATS.map(open));
  return {
    async start() {
      synced = 0;
      match = (await post(`${lobby}/create`, { numPlayers: SEATS.length })).matchID;
      await Promise.all(SEATS.map(join));
    },
    guess: (seat, seq, number) => move(seat, seq + 1, "guess", [number]),
  };
}
