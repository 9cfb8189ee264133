"""The messages that the server sends."""

from typing import Any, Literal

from msgspec import Struct

from tilehall_protocol.requests import RequestId

Status = Literal["waiting", "playing", "over"]


class Message(Struct, frozen=True, tag_field="type", tag=str.lower):
    """Anything that the server sends."""


class Welcome(Message, frozen=True, omit_defaults=True):
    """The reply to `hello`. A `seated` and a `view` follow for each of `matches`."""

    player: str
    name: str
    token: str
    matches: list[str]
    re: RequestId | None = None


class Ok(Message, frozen=True, omit_defaults=True):
    """The request succeeded. For `create`, `join` and `watch`, `match` is the match's id in its standard spelling."""

    re: RequestId
    match: str | None = None


class Error(Message, frozen=True, omit_defaults=True):
    """The request was refused."""

    code: str
    message: str
    re: RequestId | None = None


class Seated(Message, frozen=True):
    """The player holds this seat, and `key` signs its moves. A later one replaces the key."""

    match: str
    game: str
    seat: int
    key: str


class Event(Struct, frozen=True, omit_defaults=True):
    """A move as one viewer may see it. `seq` is the number of moves made once it was."""

    seq: int
    seat: int
    move: str
    hit: bool | None = None
    tile: str | None = None


class Result(Struct, frozen=True):
    """Each seat's rank, where 1 wins, and why the match ended. An abandoned match has no ranks."""

    ranks: list[int] | None
    reason: str


class Player(Struct, frozen=True):
    """Who holds a seat. `player` is a public id, and `left` means resigned or out of time."""

    name: str
    left: bool = False
    player: str = ""
    bot: bool = False
    connected: bool = False


class Clocks(Struct, frozen=True):
    """The match's time control and what remains of it, in seconds from the moment that the view was sent.

    `left` is all the time that the seat to move has, reserve included, and is null unless playing.
    `reserves` holds what each seat had in reserve when this turn began.
    """

    turn: float
    reserve: float
    reserves: list[float]
    left: float | None


class View(Message, frozen=True, kw_only=True):
    """A match as one seat, or a spectator, may see it."""

    match: str
    game: str
    seat: int | None
    status: Status
    seq: int
    rev: int
    players: list[Player | None]
    turn: int | None
    legal: list[str]
    state: dict[str, Any] | None
    events: list[Event]
    events_from: int
    commitment: str | None
    result: Result | None
    open_hands: bool = False
    clock: Clocks | None = None
    watchers: int = 0


AnyMessage = Welcome | Ok | Error | Seated | View
