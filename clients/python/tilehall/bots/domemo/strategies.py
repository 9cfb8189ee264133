"""The levels. None declines a second guess, since a miss costs nothing that a pass would keep."""

from random import Random

from tilehall.bots.domemo.counting import Counter
from tilehall.bots.domemo.sight import sight_of
from tilehall_protocol.messages import View

BLUFFS = 0.3


def easy(view: View, chance: Random) -> str:
    """Any single claim that can hit, the likelier the more often."""
    sight = sight_of(view)
    ways = Counter.of(sight).ways(sight.own.found)
    return sight.spell(tuple(chance.choices(list(ways), list(ways.values()))))


def medium(view: View, chance: Random) -> str:
    """The likeliest claim by exact counting, with all that follows from it."""
    sight = sight_of(view)
    counter, found = Counter.of(sight), sight.own.found
    lead = chance.choice(counter.leads(counter.ways(found)))
    return sight.spell(counter.completed((lead,), found))


def bluffer(view: View, chance: Random) -> str:
    """Medium, but it often names what it believes less than its best guess, and has not tried, to mislead a reader."""
    if chance.random() < BLUFFS:
        sight = sight_of(view)
        counter, found = Counter.of(sight), sight.own.found
        ways = counter.ways(found)
        tried = {attempt.guess for attempt in sight.own.attempts}
        lies = [
            (number, amount)
            for number in range(1, 8)
            for amount in ((1, 2, 3) if sight.exact else (found[number] + 1,))
            if found[number] < amount <= number
            and not (sight.exact and found[number])
            and ((number, amount),) not in tried
            and 2 * ways.get((number, amount), 0) <= max(ways.values())
        ]
        if lies and len(ways) > 1:
            return sight.spell((chance.choice(lies),))
    return medium(view, chance)


def hard(view: View, chance: Random) -> str:
    return medium(view, chance)
