"""What is on the table in every game."""

from typing import Generic

from msgspec import Struct

from tilehall_protocol.games.deals import Tile


class Table(Struct, Generic[Tile], frozen=True, kw_only=True):
    """The full position, secrets included. Each game adds its own fields.

    `hands` are sorted, and `left` holds the seats that resigned or ran out of time, earliest first.
    """

    hands: tuple[tuple[Tile, ...], ...]
    turn: int
    left: tuple[int, ...] = ()

    def next_seat(self) -> int:
        """The next seat clockwise that is still in play."""
        seat = (self.turn + 1) % len(self.hands)
        while seat in self.left:
            seat = (seat + 1) % len(self.hands)
        return seat

    def hands_with(self, hand: tuple[Tile, ...]) -> tuple[tuple[Tile, ...], ...]:
        """The hands, with this one in place of that of the seat to move."""
        return tuple(hand if seat == self.turn else other for seat, other in enumerate(self.hands))
