"""What a match's change means outside its partition.

Effects wait in the partition's outbox, so their shapes are a stored format. A crash may repeat any of them.
"""

from msgspec import Struct


class Effect(Struct, frozen=True, tag=True, omit_defaults=True):
    match: str


class SeatTaken(Effect, frozen=True):
    player: str


class SeatFreed(Effect, frozen=True):
    """The player left the room, or the match is over."""

    player: str


class HouseSeatTaken(Effect, frozen=True):
    """The seat waits for a house bot, which signs in as a player that exists for this match alone."""

    player: str
    name: str
    level: str


class HouseSeatFreed(Effect, frozen=True):
    player: str


AnyEffect = SeatTaken | SeatFreed | HouseSeatTaken | HouseSeatFreed
