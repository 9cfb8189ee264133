"""The rules of every game, as pure functions of immutable values. `Position` is the way in.
It imports only the protocol's messages and errors, and reads no clock and no source of chance."""

from tilehall_protocol.games.deals import commitment
from tilehall_protocol.games.game import Game
from tilehall_protocol.games.position import Position
from tilehall_protocol.games.registry import GAMES, find_game, find_target

__all__ = ["GAMES", "Game", "Position", "commitment", "find_game", "find_target"]
