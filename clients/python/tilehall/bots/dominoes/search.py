"""Hard, which tries each play against many guesses at the hidden tiles."""

from collections.abc import Iterator
from random import Random

from tilehall.bots.dominoes.heuristic import merit
from tilehall.bots.dominoes.knowledge import Knowledge, read
from tilehall.bots.dominoes.playout import payoff, play_out
from tilehall.bots.dominoes.sampling import plausibility, possible_hands
from tilehall.bots.dominoes.tiles import distinct_plays, ends_of, tiles_in
from tilehall_protocol.messages import View

_WORK = 24_000
_TRIES = 500
_BATCH = 24
_PRIOR = 0.003


def hard(view: View, chance: Random) -> str:
    assert view.state
    plays = distinct_plays(view.legal, ends_of(view.state["line"]))
    if len(plays) < 2:
        return view.legal[0]
    known = read(view)
    prior = {play: _PRIOR * merit(known, play) for play in plays}
    totals = dict.fromkeys(plays, 0.0)
    playouts = _WORK // (sum(view.state["counts"]) + 8)
    for dealt, (hands, boneyard) in enumerate(_deals(known, chance), start=1):
        for play in totals:
            totals[play] += prior[play] + payoff(known, play_out(known, hands, boneyard, play))
        playouts -= len(totals)
        if dealt % _BATCH == 0:
            bar = max(totals.values()) - 1.3 * dealt**0.5
            totals = {play: total for play, total in totals.items() if total >= bar}
        if playouts <= 0 or len(totals) == 1:
            break
    return plays[max(totals, key=lambda play: totals[play] + prior[play])]


def _deals(known: Knowledge, chance: Random) -> Iterator[tuple[list[int], list[int]]]:
    """Hands and boneyards without end, each as often as it is likely."""
    found = list(possible_hands(known, chance, _TRIES // (len(known.slots) - 1)))
    weights = [weight * plausibility(known, hands) for hands, weight in found]
    while found:
        for hands, _ in chance.choices(found, weights, k=100):
            boneyard = tiles_in(known.unseen & ~sum(hands)) if known.drawing else []
            boneyard.sort(key=lambda _: chance.random())
            yield hands, boneyard
