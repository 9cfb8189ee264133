"""What follows from a change to a match: views for gateways, effects for the outbox, and at last a record."""

from collections.abc import Iterator

from tilehall_protocol.errors import Code
from tilehall_protocol.games import commitment
from tilehall_protocol.records import Record, RecordedMove, RecordedPlayer
from tilehall_server.effects import AnyEffect, HouseSeatFreed, HouseSeatTaken, SeatFreed, SeatTaken
from tilehall_server.notices import AnyNotice, Ended, Update
from tilehall_server.worker.match import Audience, Match, Occupant
from tilehall_server.worker.playtime import Now
from tilehall_server.worker.views import Views


def updates(before: Match, after: Match, now: Now) -> Iterator[tuple[str, AnyNotice]]:
    """The next view for each viewer that was following and still is, with the gateway that wants it."""
    if after.rev == before.rev or not after.audience:
        return
    views, seen = Views(after, now), before.position.event_count if before.position else 0
    for gateway, wanted in after.audience.items():
        had = before.audience.get(gateway, Audience())
        for player in wanted.players:
            if player in had.players:
                yield gateway, Update(player, views.of(after.seat_of(player), seen))
        if wanted.watchers and had.watchers:
            yield gateway, Update(None, views.of(None, seen))


def dismissals(before: Match, after: Match) -> Iterator[tuple[str, AnyNotice]]:
    """Word for each viewer that the match itself has stopped serving."""
    if after.audience is before.audience:
        return
    reason = (Code.MATCH_OVER, "This match is over.") if before.ended else (Code.NOT_SEATED, "You left this room.")
    for gateway, had in before.audience.items():
        wanted = after.audience.get(gateway, Audience())
        for player in set(had.players) - set(wanted.players):
            yield gateway, Ended(after.id, player, *reason)
        if had.watchers and not wanted.watchers:
            yield gateway, Ended(after.id, None, *reason)


def effects(before: Match | None, after: Match) -> Iterator[AnyEffect]:
    if before is not None and before.seats is after.seats and before.ended == after.ended:
        return
    old, new = _active(before), _active(after)
    for player, who in old.items():
        if player not in new:
            yield SeatFreed(after.id, player) if who.level is None else HouseSeatFreed(after.id, player)
    for player, who in new.items():
        if player not in old:
            yield (
                SeatTaken(after.id, player)
                if who.level is None
                else HouseSeatTaken(after.id, player, who.name, who.level)
            )


def record_of(match: Match) -> Record | None:
    """None unless the match was dealt and is over."""
    if match.started is None or match.ended is None or match.position is None or match.position.result is None:
        return None
    return Record(
        match=match.id,
        game=match.game,
        players=[RecordedPlayer(who.name, who.player, who.bot) for who in match.seats if who],
        seed=match.seed.hex(),
        commitment=commitment(match.seed),
        started=match.started / 1000,
        ended=match.ended / 1000,
        moves=[RecordedMove(seq, made.seat, made.move, made.at / 1000) for seq, made in enumerate(match.moves, 1)],
        result=match.position.result,
        open_hands=match.open_hands,
        clock=match.clock,
    )


def _active(match: Match | None) -> dict[str, Occupant]:
    return {} if match is None or match.ended is not None else {who.player: who for who in match.seats if who}
