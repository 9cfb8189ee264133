// Domemo on Colyseus, with its in-memory presence and driver. Usage: node colyseus.js PORT

import { Room, Server } from "@colyseus/core";
import { StateView } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { deal, guess, NUMBERS, ranks, SEATS } from "../domemo.js";
import { Seat, State } from "./colyseus-state.js";

class Domemo extends Room {
  maxClients = SEATS.length;
  ready = new Set();
  table = null;

  onCreate() {
    this.state = new State({ match: 0 });
    // Each move is sent at once. On the default tick a view would wait for up to 50 ms.
    this.patchRate = null;
    this.onMessage("ready", (client) => this.onReady(client));
    this.onMessage("guess", (client, number) => this.onGuess(client, number));
  }

  onJoin(client) {
    client.userData = { seat: this.state.seats.length };
    client.view = new StateView();
    this.state.seats.push(new Seat());
  }

  onLeave() {
    this.disconnect();
  }

  onReady(client) {
    if (this.table) return;
    this.ready.add(client.userData.seat);
    if (this.ready.size < SEATS.length) return;
    this.ready.clear();
    this.table = deal();
    const { hands, turn, hidden } = this.table;
    this.state.assign({ match: this.state.match + 1, seq: 0, turn, public: this.table.public, hidden: hidden.length });
    this.state.seats = hands.map((hand) => new Seat({ hand: [...hand], count: hand.length, rank: 0 }));
    for (const viewer of this.clients) {
      for (const seat of SEATS) if (seat !== viewer.userData.seat) viewer.view.add(this.state.seats[seat]);
    }
    this.broadcastPatch();
  }

  onGuess(client, number) {
    const { table, state } = this;
    if (table?.turn !== client.userData.seat || !NUMBERS.includes(number)) {
      client.send("refused", "It is not your turn, or that is no number from 1 to 7.");
      return;
    }
    const seat = state.seats[table.turn];
    if (guess(table, number)) {
      seat.hand.splice(seat.hand.indexOf(number), 1);
      seat.revealed.push(number);
      seat.count -= 1;
    }
    state.seq += 1;
    state.turn = table.turn;
    state.guess = number;
    const result = ranks(table);
    if (result) {
      for (const place of SEATS) state.seats[place].rank = result[place];
      this.table = null;
    }
    this.broadcastPatch();
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("domemo", Domemo);
await server.listen(Number(process.argv[2]), "127.0.0.1");
