"""What a match's audience is told when it changes. Each notice comes with the gateway that wants it."""

from collections.abc import Iterator

from tilehall_protocol.messages import Reaction
from tilehall_server.commands import Gesture
from tilehall_server.notices import AnyNotice, Ended, Reacted
from tilehall_server.worker.match import Audience, Match
from tilehall_server.worker.playtime import Now
from tilehall_server.worker.views import Updates


def updates(before: Match, after: Match, now: Now) -> Iterator[tuple[str, AnyNotice]]:
    """The next view for each viewer that was following and still is."""
    if after.rev == before.rev or not after.audience:
        return
    views = Updates(before, after, now)
    for gateway, wanted in after.audience.items():
        had = before.audience.get(gateway) or Audience()
        for player in wanted.players:
            if player in had.players:
                yield gateway, views.of(player)
        if wanted.watchers and had.watchers:
            yield gateway, views.of(None)


def dismissals(before: Match, after: Match, reason: tuple[str, str]) -> Iterator[tuple[str, AnyNotice]]:
    """Word for each viewer that the match itself has stopped serving."""
    if after.audience is before.audience:
        return
    for gateway, had in before.audience.items():
        wanted = after.audience.get(gateway, Audience())
        for player in set(had.players) - set(wanted.players):
            yield gateway, Ended(after.id, player, *reason)
        if had.watchers and not wanted.watchers:
            yield gateway, Ended(after.id, None, *reason)


def reactions(match: Match, command: Gesture) -> Iterator[tuple[str, AnyNotice]]:
    reaction = Reaction(match.id, match.require_seat(command.player), command.reaction)
    for gateway, wanted in match.audience.items():
        for player in wanted.players:
            yield gateway, Reacted(player, reaction)
        if wanted.watchers:
            yield gateway, Reacted(None, reaction)
