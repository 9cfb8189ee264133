import pytest

from tilehall import View
from tilehall.bots.simple import simple_move
from tilehall_protocol.games.position import Position
from tilehall_protocol.games.registry import GAMES

# A seat hits each of its tiles and misses each guess at most once; a domino is drawn once and laid once.
MOST_MOVES_A_SEAT = {"domemo": 7 + 7, "domemo-hard": 28, "dominoes": 28}


def view_of_mover(position):
    seat = position.turn
    return View(
        match="M1",
        game=position.game.name,
        seat=seat,
        status="playing",
        seq=position.seq,
        rev=position.seq,
        players=[],
        turn=seat,
        legal=position.legal(seat),
        state=position.state(seat),
        events=position.events(seat),
        events_from=0,
        commitment=None,
        result=None,
    )


@pytest.mark.parametrize(("game", "players"), [(name, size) for name, game in GAMES.items() for size in game.sizes])
def test_the_simple_bot_finishes_every_game_without_wasting_moves(game, players):
    for deal in range(30):
        position = Position.deal(game, players, bytes([deal]) * 32)
        while not position.result:
            position = position.play(position.turn, simple_move(view_of_mover(position)))
        assert position.result.reason in ("out", "blocked")
        assert position.seq <= MOST_MOVES_A_SEAT[game] * players
