"""What each viewer is told of a match. Every field is added here by name, and the table comes from the rules' view."""

from collections.abc import Container

from tilehall_protocol.games import commitment
from tilehall_protocol.games.results import ABANDONED
from tilehall_protocol.messages import Clocks, Player, RematchOffer, View
from tilehall_server.worker.audience import connected, watchers
from tilehall_server.worker.match import Match
from tilehall_server.worker.play import time_left
from tilehall_server.worker.playtime import Now


class Views:
    """The views of one match at one moment. What is the same for all viewers is worked out once."""

    def __init__(self, match: Match, now: Now) -> None:
        self._match = match
        self._players = players_of(match, connected(match.audience))
        self._host = None if match.host is None else match.seat_of(match.host)
        self._commitment = commitment(match.seed) if match.position else None
        self._clock = _clocks(match, now)
        self._watchers = watchers(match.audience)

    def of(self, seat: int | None, events_from: int = 0) -> View:
        match, position = self._match, self._match.position
        return View(
            match=match.id,
            game=match.game,
            seat=seat,
            status=match.status,
            seq=len(match.moves),
            rev=match.rev,
            players=self._players,
            turn=position.turn if position else None,
            legal=position.legal(seat) if position else [],
            state=position.state(seat, match.open_hands) if position else None,
            events=position.events(seat, events_from) if position else [],
            events_from=events_from,
            commitment=self._commitment,
            result=position.result if position else ABANDONED if match.abandoned else None,
            open_hands=match.open_hands,
            clock=self._clock,
            watchers=self._watchers,
            host=self._host,
            listed=match.listed,
            rated=match.rated,
            target=match.target,
            rematch=_rematch(match, seat) if match.again else None,
        )


def players_of(match: Match, present: Container[str]) -> list[Player | None]:
    left = match.position.left if match.position else ()
    return [
        Player(who.name, seat in left, who.player, who.bot, who.player in present, who.level, who.rating)
        if who
        else None
        for seat, who in enumerate(match.seats)
    ]


def _rematch(match: Match, seat: int | None) -> RematchOffer:
    return RematchOffer(list(match.again), match.sequel if seat is not None or match.listed else None)


def _clocks(match: Match, now: Now) -> Clocks | None:
    if match.clock is None:
        return None
    reserves = [reserve / 1000 for reserve in match.reserves] or [match.clock.reserve] * len(match.seats)
    left = time_left(match, now.play)
    return Clocks(match.clock.turn, match.clock.reserve, reserves, None if left is None else max(0, left) / 1000)
