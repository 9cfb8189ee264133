"""The games that can be played. A new game is added here and nowhere else."""

from typing import Any

from tilehall_protocol.errors import Code, Refusal, quoted
from tilehall_protocol.games.domemo import Domemo
from tilehall_protocol.games.domemo_hard import HardTarget
from tilehall_protocol.games.dominoes import Dominoes
from tilehall_protocol.games.game import Game
from tilehall_protocol.games.spelling import one_of

GAMES: dict[str, Game[Any]] = {game.name: game for game in (Domemo(), HardTarget(), Dominoes())}


def find_game(name: str, players: int) -> Game[Any]:
    """The game with this name. Raises `Refusal` if there is none, or if it is not for that many players."""
    game = GAMES.get(name)
    if game is None:
        raise Refusal(Code.UNKNOWN_GAME, f"There is no game {quoted(name)}. Choose {one_of(list(GAMES))}.")
    if players not in game.sizes:
        raise Refusal(Code.BAD_MESSAGE, f"{game.title} is for {one_of(game.sizes)} players, not {players}.")
    return game
