"""What a game must say about itself. `Position` adds the rules that all games share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypedDict, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tilehall_protocol.errors import Code, Refusal
from tilehall_protocol.games.table import Table
from tilehall_protocol.messages import Event

T = TypeVar("T", bound=Table[Any])


class Details(TypedDict, total=False):
    """The fields that a game may add to an `Event`."""

    hit: bool
    tile: str
    hands: list[list[str]]
    points: list[int]


class Note(Struct, frozen=True):
    """Something that a seat did. Everyone is told `public`, and only that seat is told `private`."""

    seat: int
    move: str
    public: Details = Details()
    private: Details = Details()

    def event(self, seq: int, viewer: int | None) -> Event:
        details = self.public | self.private if viewer == self.seat else self.public
        if "hands" in details:
            # Whoever gets the event may change its lists, which must not change the history.
            details = details | {"hands": [list(hand) for hand in details["hands"]], "points": list(details["points"])}
        return Event(seq, self.seat, self.move, **details)


class Game(ABC, Generic[T]):
    """A set of rules. It keeps no state: every method is a pure function of a table."""

    name: str
    title: str
    summary: str
    sizes: tuple[int, ...]
    # The score that wins, in a game that is played to one. Its table then has a `target`.
    default_target: int | None = None

    @abstractmethod
    def deal(self, players: int, seed: bytes) -> tuple[T, Sequence[Note]]:
        """The table before the first move, and anything that the rules did to set it up."""

    @abstractmethod
    def legal(self, table: T) -> list[str]:
        """The moves to offer the seat to move. They may depend only on what that seat sees."""

    @abstractmethod
    def read(self, table: T, text: str) -> str:
        """The standard spelling of what the seat to move typed.

        Raises `IllegalMove` unless the rules allow it. The reason may depend only on what that seat sees.
        """

    @abstractmethod
    def apply(self, table: T, move: str) -> tuple[T, Sequence[Note]]:
        """The table after a move, and what happened. It does not check `move`: take it from `legal` or `read`."""

    @abstractmethod
    def view(self, table: T, viewer: int | None, *, all_hands: bool, over: bool) -> Mapping[str, object]:
        """What a seat, or the spectator, sees. Build it from new lists, by adding what may be seen."""

    @abstractmethod
    def ending(self, table: T) -> str | None:
        """The reason that this game's own rules end the match here, if they do."""

    @abstractmethod
    def scores(self, table: T) -> list[int]:
        """What ranks the seats if the match ends here: lower is better. Partners have the same score."""

    def side(self, seat: int) -> int:
        """Whom a seat plays for. Seats on one side share a rank, and forfeit together when one of them leaves."""
        return seat

    def skip_turn(self, table: T) -> T:
        """The table once the seat to move has left, whatever part of its turn it had reached."""
        return replace(table, turn=table.next_seat())


class IllegalMove(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__(Code.ILLEGAL_MOVE, message)
