from itertools import pairwise
from random import Random

import msgspec
import pytest
from hypothesis import given
from msgspec.structs import replace

from tests.protocol.games.playouts import chances, every_game_and_size, examples, playout, seed_of, seeds
from tilehall_protocol.games import commitment
from tilehall_protocol.messages import Result
from tilehall_protocol.records import BadRecord, Record, RecordedMove, RecordedPlayer, replay

# Stored as format 1 was first written. Every later version must read it.
STORED = """{
  "format": 1, "match": "7K3M9QXA", "game": "domemo-hard",
  "players": [
    {"name": "a", "player": "A", "bot": false},
    {"name": "b", "player": "B", "bot": false},
    {"name": "c", "player": "C", "bot": true}
  ],
  "seed": "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f",
  "commitment": "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd",
  "started": 1800000000.0, "ended": 1800000045.0,
  "moves": [
    {"seq": 1, "seat": 1, "move": "timeout", "at": 30.0},
    {"seq": 2, "seat": 2, "move": "guess 7x2", "at": 31.5},
    {"seq": 3, "seat": 0, "move": "guess 6x4 5x2 4x1", "at": 45.0}
  ],
  "result": {"ranks": [1, 3, 2], "reason": "out"},
  "open_hands": false, "clock": {"turn": 30.0, "reserve": 0.0}
}"""
RECORD = msgspec.json.decode(STORED, type=Record)


def record_of(positions, seed):
    end = positions[-1]
    return replace(
        RECORD,
        game=end.game.name,
        players=[RecordedPlayer("a", "A", False)] * len(end.table.hands),
        seed=seed.hex(),
        commitment=commitment(seed),
        moves=[
            RecordedMove(position.seq, position.events(None, earlier.event_count)[0].seat, position.last_move, 0)
            for earlier, position in pairwise(positions)
        ],
        result=end.result,
    )


def with_move(index, **changes):
    moves = list(RECORD.moves)
    moves[index] = replace(moves[index], **changes)
    return {"moves": moves}


@every_game_and_size
@examples(10)
@given(seeds, chances)
def test_a_record_replays_through_the_same_positions_to_the_same_result(game, players, seed, chance):
    positions = playout(game, players, seed, chance)
    stored = msgspec.json.encode(record_of(positions, seed))
    assert list(replay(msgspec.json.decode(stored, type=Record))) == positions


@every_game_and_size
def test_the_random_matches_include_resignations_timeouts_and_play_to_the_end(game, players):
    ends = [playout(game, players, seed_of(number), Random(number))[-1] for number in range(20)]
    assert {"resign", "timeout"} <= {event.move for end in ends for event in end.events(None)}
    assert any(not end.left for end in ends)


def test_a_record_of_format_1_still_replays():
    *_, end = replay(RECORD)
    assert (end.seq, end.left, end.result) == (3, (1,), Result([1, 3, 2], "out"))


def test_an_abandoned_match_replays_to_where_it_stopped():
    *_, end = replay(replace(RECORD, moves=RECORD.moves[:2], result=Result(None, "abandoned")))
    assert (end.seq, end.result.reason) == (2, "abandoned")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 2}, "has format 2"),
        ({"seed": "zz"}, "not hexadecimal"),
        ({"seed": "00" * 32}, "does not match the commitment"),
        ({"game": "chess"}, "no game 'chess'"),
        ({"players": RECORD.players[:1]}, "players, not 1"),
        ({"result": Result([2, 3, 1], "out")}, "its moves lead to"),
        ({"result": Result(None, "abandoned")}, "its moves lead to"),
        ({"moves": RECORD.moves[:2]}, "no result"),
        ({"moves": [*RECORD.moves, RecordedMove(4, 2, "resign", 46)]}, "Move 4 .* over"),
        (with_move(1, seq=3), "Move 2 is numbered 3"),
        (with_move(0, seat=2), "Move 1 .* seat 1's turn"),
        (with_move(1, seat=9), "Move 2 .* no seat 9"),
        (with_move(1, move="guess 9x9"), "Move 2 is against the rules"),
        (with_move(1, move="GUESS\r7*2"), "Move 2 is spelled .*, not `guess 7x2`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_record_that_was_tampered_with_is_refused_with_the_cause(changes, cause):
    with pytest.raises(BadRecord, match=cause):
        list(replay(replace(RECORD, **changes)))
