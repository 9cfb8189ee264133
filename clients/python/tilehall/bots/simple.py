"""A bot that counts the tiles it can see, and remembers its own misses."""

from collections import Counter
from itertools import chain
from math import comb

from tilehall.bot import Bot
from tilehall_protocol.games.domemo import TILES
from tilehall_protocol.games.dominoes import PIPS
from tilehall_protocol.messages import View


class SimpleBot(Bot):
    """Plays every game. It keeps nothing between moves, so it can take over a seat at any point."""

    async def choose(self, view: View) -> str:
        return simple_move(view)


def simple_move(view: View) -> str:
    strategy = _STRATEGIES.get(view.game)
    return strategy(view) if strategy else view.legal[0]


def _likeliest_number(view: View) -> str:
    """A hand never gains a tile, so a number that has missed once will always miss."""
    missed = _misses(view)
    return next(f"guess {number}" for number, _ in _unseen(view).most_common() if f"guess {number}" not in missed)


def _likeliest_claim(view: View) -> str:
    """A hit turns up all of a number, so no claim is worth making twice, nor a number worth naming after its hit."""
    assert view.state and view.seat is not None
    unseen, held = _unseen(view), view.state["counts"][view.seat]
    missed, found = _misses(view), view.state["revealed"][view.seat]
    hands_that_fit = {
        f"guess {number}x{amount}": comb(copies, amount) * comb(unseen.total() - copies, held - amount)
        for number, copies in unseen.items()
        if number not in found
        for amount in range(1, min(copies, held) + 1)
    }
    return max((claim for claim in hands_that_fit if claim not in missed), key=hands_that_fit.__getitem__)


def _heaviest_tile(view: View) -> str:
    """Pips left in hand decide a blocked match and the lower ranks."""
    return max(view.legal, key=lambda move: PIPS[move.split()[1]] if move.startswith("play") else 0)


def _unseen(view: View) -> Counter[int]:
    """The Domemo tiles that are either in the seat's own hand or hidden."""
    assert view.state
    in_sight = chain(view.state["public"], *view.state["revealed"], *filter(None, view.state["hands"]))
    return Counter(TILES) - Counter(in_sight)


def _misses(view: View) -> set[str]:
    return {event.move for event in view.events if event.seat == view.seat and event.hit is False}


_STRATEGIES = {"domemo": _likeliest_number, "domemo-hard": _likeliest_claim, "dominoes": _heaviest_tile}
