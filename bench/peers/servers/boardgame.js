// Domemo on boardgame.io, with its in-memory store. Usage: node boardgame.js PORT

import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { Origins, Server } from "boardgame.io/dist/cjs/server.js";
import { deal, guess, NUMBERS, ranks, view } from "../domemo.js";

const domemo = {
  name: "domemo",
  minPlayers: 4,
  maxPlayers: 4,
  disableUndo: true,
  // The deal is a move, because `sync` sends every client the state that `setup` made without `playerView`.
  setup: () => ({ table: null }),
  moves: {
    deal: {
      client: false,
      move: ({ G, events }) => {
        if (G.table) return INVALID_MOVE;
        G.table = deal();
        events.endTurn({ next: String(G.table.turn) });
      },
    },
    guess: {
      client: false,
      move: ({ G, events }, number) => {
        if (!G.table || !NUMBERS.includes(number)) return INVALID_MOVE;
        guess(G.table, number);
        events.endTurn();
      },
    },
  },
  endIf: ({ G }) => {
    const result = G.table && ranks(G.table);
    return result ? { ranks: result } : undefined;
  },
  playerView: ({ G, playerID }) => ({ table: G.table && view(G.table, playerID ? Number(playerID) : null) }),
};

// `port` goes straight to Node's `listen`, which is the only way to name a host.
const port = { host: "127.0.0.1", port: Number(process.argv[2]) };
await Server({ games: [domemo], origins: [Origins.LOCALHOST] }).run({ port });
