import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deal, guess, ranks, SEATS, view } from "../../bench/peers/domemo.js";
import { Referee } from "../../bench/peers/load/referee.js";

// Played by Tilehall's rules in test_peers.py.
const matches = JSON.parse(readFileSync(process.env.DOMEMO_MATCHES, "utf8"));

test("a deal has the tiles and the shares of Tilehall's", () => {
  const piles = (table) => [...table.hands, table.hidden, table.public];
  const shape = (table) => [piles(table).map((pile) => pile.length), piles(table).flat().sort()];
  assert.deepEqual(shape(deal()), shape(matches[0].deal));
});

test("the same guesses give Tilehall's hits, turns, views and ranks", () => {
  for (const match of matches) {
    const table = structuredClone(match.deal);
    for (const { number, hit, views } of match.moves) {
      assert.equal(guess(table, number), hit);
      assert.deepEqual(ranks(table), views[0].ranks);
      if (ranks(table)) continue;
      for (const seat of SEATS) {
        const { hands, counts, revealed, hidden, turn } = views[seat];
        assert.deepEqual(view(table, seat), { hands, counts, revealed, hidden, public: views[seat].public });
        assert.equal(table.turn, turn);
      }
    }
    assert.ok(ranks(table));
  }
});

test("a spectator sees no hand", () => assert.deepEqual(view(deal(), null).hands, [null, null, null, null]));

function refereeAfter(match, moves) {
  const referee = new Referee();
  for (const seat of SEATS) referee.see(seat, match.views[seat]);
  for (const { number } of match.moves.slice(0, moves)) referee.play(number);
  return referee;
}

test("the referee accepts Tilehall's matches, and counts each seat's view once", () => {
  for (const match of matches) {
    const referee = refereeAfter(match, 0);
    for (const { number, views } of match.moves) {
      referee.play(number);
      for (const seat of SEATS) {
        assert.equal(referee.settled, false);
        assert.deepEqual([referee.see(seat, views[seat]), referee.see(seat, views[seat])], [true, false]);
      }
      assert.equal(referee.settled, true);
    }
  }
});

test("the referee refuses a seat's own hand, and any view that breaks the rules", () => {
  const [match] = matches;
  const [mine, theirs] = match.moves[0].views;
  const see = (change) => () => refereeAfter(match, 1).see(0, { ...mine, ...change });
  assert.throws(see({ hands: mine.hands.with(0, theirs.hands[0]) }), /its own hand/);
  assert.throws(see({ seq: 0, hands: mine.hands.with(0, theirs.hands[0]) }), /its own hand/);
  const changes = [
    { seq: 2 },
    { turn: (mine.turn + 1) % 4 },
    { counts: [1, 1, 1, 1] },
    { ranks: [1, 2, 3, 4] },
    { hands: mine.hands.with(1, null) },
  ];
  for (const change of changes) assert.throws(see(change), /the rules give/);
  const last = { ...match.moves.at(-1).views[0], ranks: [1, 1, 1, 1] };
  assert.throws(() => refereeAfter(match, match.moves.length).see(0, last), /the rules give/);
});
