"""All that is stored of a match. It is immutable: a change gives a new one."""

from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tilehall_protocol.errors import Code, Refusal
from tilehall_protocol.games import Position
from tilehall_protocol.messages import Rating, Status
from tilehall_protocol.requests import Clock
from tilehall_server.commands import Entrant, Person

MATCH_FORMAT = 1


class Occupant(Struct, frozen=True, omit_defaults=True):
    """Who holds a seat. `level` is set for a house bot, and `key` belongs to that `epoch` of the player's token."""

    player: str
    name: str
    bot: bool
    key: str
    level: str | None = None
    rating: Rating | None = None
    epoch: int = 0

    @property
    def entrant(self) -> Entrant:
        return Entrant(Person(self.player, self.name, self.bot) if self.level is None else None, self.level)


class Move(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """`at` is in ms since the start. `typed` is the text that was signed, if it differs from `move`."""

    seat: int
    move: str
    at: int
    typed: str | None = None


class Audience(Struct, frozen=True, array_like=True):
    """Whose views one gateway wants."""

    players: tuple[str, ...] = ()
    watchers: int = 0


class Match(Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    """`started` and `ended` are Unix ms. `since` is the play time at which the present wait began: for the room to
    fill, for the seat to move, or for viewers to leave after the end. `reserves` are in ms, as of that moment.
    `again` holds the seats that have asked for a rematch, and `sequel` is that match once all have.
    """

    format: int
    id: str
    game: str
    origin: str
    host: str | None
    seats: tuple[Occupant | None, ...]
    seed: bytes
    since: int
    open_hands: bool = False
    listed: bool = False
    rated: bool = False
    clock: Clock | None = None
    target: int | None = None
    reserves: tuple[int, ...] = ()
    rev: int = 1
    started: int | None = None
    ended: int | None = None
    abandoned: bool = False
    moves: tuple[Move, ...] = ()
    audience: dict[str, Audience] = {}
    again: tuple[int, ...] = ()
    sequel: str | None = None

    @property
    def status(self) -> Status:
        return "over" if self.ended is not None else "waiting" if self.started is None else "playing"

    @cached_property
    def position(self) -> Position | None:
        """None until the deal. The table is not stored, since the seed and the moves give it."""
        if self.started is None:
            return None
        position = Position.deal(self.game, len(self.seats), self.seed, self.target)
        for made in self.moves:
            position = position.replay(made.seat, made.move)
        return position.abandon() if self.abandoned else position

    def seat_of(self, player: str) -> int | None:
        for seat, occupant in enumerate(self.seats):
            if occupant is not None and occupant.player == player:
                return seat
        return None

    def require_seat(self, player: str) -> int:
        seat = self.seat_of(player)
        if seat is None:
            raise Refusal(Code.NOT_SEATED, "You have no seat in this match.")
        return seat

    def changed(self, position: Position | None = None, *, seen: bool = True, **fields: Any) -> "Match":
        """With these fields, which lead to `position` if it is given. A change that is `seen` makes a new view."""
        match = replace(self, rev=self.rev + seen, **fields)
        match.__dict__["position"] = position or self.position
        return match


encode_match = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Match).decode


def decode_match(stored: bytes) -> Match:
    match = _decode(stored)
    if match.format > MATCH_FORMAT:
        raise ValueError(f"Match {match.id} has format {match.format}, and this version reads up to {MATCH_FORMAT}.")
    return match
