"""A finished match: all that anyone needs to play it through again and check it."""

from collections.abc import Iterator

from msgspec import Struct

from tilehall_protocol.errors import Refusal, quoted
from tilehall_protocol.games import Position, commitment
from tilehall_protocol.games.results import ABANDONED
from tilehall_protocol.messages import Result
from tilehall_protocol.requests import Clock

RECORD_FORMAT = 1


class RecordedPlayer(Struct, frozen=True):
    """Who held a seat. `player` is their public id, and a house bot has a `level`."""

    name: str
    player: str
    bot: bool
    level: str | None = None


class RecordedMove(Struct, frozen=True):
    """`seq` is the number of moves made once this one was, and `at` is in seconds since the start."""

    seq: int
    seat: int
    move: str
    at: float


class Record(Struct, frozen=True, kw_only=True):
    """`players` are in seat order, `seed` is hex, and `started` and `ended` are Unix times in seconds."""

    format: int = RECORD_FORMAT
    match: str
    game: str
    players: list[RecordedPlayer]
    seed: str
    commitment: str
    started: float
    ended: float
    moves: list[RecordedMove]
    result: Result
    open_hands: bool = False
    clock: Clock | None = None
    rated: bool = False


class BadRecord(ValueError):
    """A record that is not of a match played by the rules from its committed seed."""


def replay(record: Record) -> Iterator[Position]:
    """The dealt position and each later one, ending with the one that has the result.

    Raises `BadRecord` at the first fault, so a record is checked only once the iterator is exhausted.
    """
    position = _deal(record)
    yield position
    for made in record.moves:
        if made.seq != position.seq + 1:
            raise BadRecord(f"Move {position.seq + 1} is numbered {made.seq}.")
        try:
            position = position.replay(made.seat, made.move)
        except Refusal as refusal:
            raise BadRecord(f"Move {made.seq} is against the rules. {refusal}") from None
        if made.move != position.last_move:
            raise BadRecord(f"Move {made.seq} is spelled {quoted(made.move)}, not `{position.last_move}`.")
        yield position
    if position.result is None and record.result == ABANDONED:
        position = position.abandon()
        yield position
    if position.result != record.result:
        raise BadRecord(f"The record says {record.result}, but its moves lead to {position.result or 'no result'}.")


def _deal(record: Record) -> Position:
    if record.format != RECORD_FORMAT:
        raise BadRecord(f"The record has format {record.format}, and this version reads format {RECORD_FORMAT}.")
    try:
        seed = bytes.fromhex(record.seed)
    except ValueError:
        raise BadRecord("The seed is not hexadecimal.") from None
    if commitment(seed) != record.commitment:
        raise BadRecord("The seed does not match the commitment.")
    try:
        return Position.deal(record.game, len(record.players), seed)
    except Refusal as refusal:
        raise BadRecord(refusal.message) from None
