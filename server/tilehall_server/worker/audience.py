"""Which gateways want which views of a match. Who is connected, and how many watch, follow from it."""

from tilehall_server.worker.match import Audience, Match
from tilehall_server.worker.rematches import withdraw


def connected(audience: dict[str, Audience]) -> set[str]:
    return {player for wanted in audience.values() for player in wanted.players}


def watchers(audience: dict[str, Audience]) -> int:
    return sum(wanted.watchers for wanted in audience.values())


def follow(match: Match, gateway: str, player: str | None, sockets: int) -> Match:
    """Notes how many of a gateway's sockets show one viewer's views."""
    old = match.audience.get(gateway, Audience())
    if player is None:
        return _with(match, gateway, Audience(old.players, sockets))
    if sockets:
        match.require_seat(player)
    players = {*old.players, player} if sockets else set(old.players) - {player}
    return _with(match, gateway, Audience(tuple(sorted(players)), old.watchers))


def forget_gateway(match: Match, gateway: str) -> Match:
    return _with(match, gateway, Audience())


def without_player(match: Match, player: str) -> dict[str, Audience]:
    rest = {
        gateway: Audience(tuple(other for other in wanted.players if other != player), wanted.watchers)
        for gateway, wanted in match.audience.items()
    }
    return {gateway: wanted for gateway, wanted in rest.items() if wanted != Audience()}


def _with(match: Match, gateway: str, wanted: Audience) -> Match:
    before = match.audience
    if wanted == before.get(gateway, Audience()):
        return match
    after = {name: audience for name, audience in (before | {gateway: wanted}).items() if audience != Audience()}
    was, is_now = connected(before), connected(after)
    seen = (was, watchers(before)) != (is_now, watchers(after))
    return match.changed(seen=seen, audience=after, again=withdraw(match, was - is_now))
