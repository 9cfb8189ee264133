"""What gateways ask of workers. Commands wait in a partition's inbox, so their shapes are a stored format."""

from msgspec import Struct

from tilehall_protocol.requests import Act, Create


class Person(Struct, frozen=True):
    """A player whose token the gateway has checked."""

    id: str
    name: str
    bot: bool


class Command(Struct, frozen=True, tag=True, omit_defaults=True):
    match: str


class Open(Command, frozen=True):
    """Makes a room. `origin` tells a repeat of this command from another room that has the same id."""

    origin: str
    host: Person
    options: Create
    bots_ready: bool


class Sit(Command, frozen=True):
    person: Person


class Stand(Command, frozen=True):
    player: str


class Play(Command, frozen=True):
    action: Act


class Follow(Command, frozen=True):
    """Says how many of the gateway's sockets show a player's views, or the spectator's if `player` is None.

    With `snapshot`, the worker also sends that viewer's whole view.
    """

    player: str | None
    sockets: int
    snapshot: bool = False


class Peek(Command, frozen=True):
    """Asks for the spectator's view, once."""


class Gone(Struct, frozen=True, tag=True):
    """The gateway that this batch names has stopped, and its sockets with it."""


MatchCommand = Open | Sit | Stand | Play | Follow | Peek
AnyCommand = MatchCommand | Gone


class Batch(Struct, frozen=True, array_like=True):
    """One entry of an inbox. Each command has a number that its reply carries back, or 0 for no reply.

    An empty batch only marks a moment of Redis's time in the order of the inbox.
    """

    gateway: str
    commands: list[tuple[int, AnyCommand]]
