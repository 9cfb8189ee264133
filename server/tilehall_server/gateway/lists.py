"""The routes that list things: live matches, leaderboards, a player's page, and exports of records."""

import re
from collections.abc import AsyncIterator

import msgspec
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from tilehall_protocol.errors import Code, Refusal, quoted
from tilehall_protocol.messages import Player, Result
from tilehall_protocol.pages import Leaderboard, MatchList, PastMatch, PlayerPage
from tilehall_server.commands import Person
from tilehall_server.gateway.answers import (
    HEADERS,
    bad_cursor,
    bad_parameter,
    choice,
    hub_of,
    json_response,
    limit,
    offset,
)
from tilehall_server.store.archive import History, is_mark, mark_at

EXPORTED_AT_ONCE = 100


class _Move(msgspec.Struct):
    seat: int
    move: str


class _Record(msgspec.Struct):
    """The part of a record that a player's page shows."""

    match: str
    game: str
    players: list[Player]
    moves: list[_Move]
    result: Result
    rated: bool
    ended: float


async def matches(request: Request) -> Response:
    hub, start, count = hub_of(request), offset(request), limit(request)
    status, game = choice(request, "status", "playing", "waiting"), request.query_params.get("game")
    best = await hub.store.listings.best(status, await hub.catalogue.require(game) if game else None, start, count + 1)
    listings = [listing for listing in await hub.store.listings.find(best[:count]) if listing.status == status]
    return json_response(MatchList(listings, str(start + count) if len(best) > count else None))


async def leaderboard(request: Request) -> Response:
    hub, start, count = hub_of(request), offset(request), limit(request)
    provisional = choice(request, "provisional", "false", "true") == "true"
    game = await hub.catalogue.require(request.path_params["game"])
    best = await hub.store.ratings.best(game, provisional, start, count + 1)
    return json_response(Leaderboard(game, best[:count], str(start + count) if len(best) > count else None))


async def player(request: Request) -> Response:
    hub, count, cursor = hub_of(request), limit(request), request.query_params.get("cursor") or None
    if cursor is not None and not is_mark(cursor):
        raise bad_cursor(cursor)
    person, history = await _player(request)
    ratings = {}
    for game in await hub.catalogue.names():
        skill = (await hub.store.ratings.skills(game, [person.id]))[person.id]
        if skill.matches:
            ratings[game] = skill.standing(person.id)
    page = await history.before(cursor, count)
    past = [_past_match(msgspec.json.decode(record, type=_Record), person.id) for record in page.records]
    return json_response(PlayerPage(person.id, person.name, person.bot, ratings, past, page.next))


async def player_records(request: Request) -> Response:
    return await _export(request, (await _player(request))[1])


async def game_records(request: Request) -> Response:
    hub = hub_of(request)
    return await _export(request, hub.store.archive.of_game(await hub.catalogue.require(request.path_params["game"])))


async def _player(request: Request) -> tuple[Person, History]:
    """The player that the path names. Their history has unlisted matches only if they themselves ask."""
    store, text = hub_of(request).store, request.path_params["player"]
    person = await store.players.find(text.upper())
    if person is None:
        raise Refusal(Code.UNKNOWN_PLAYER, f"There is no player with the id {quoted(text)}.")
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    # Other schemes are for a proxy that asks for a password.
    asker = (await store.players.identify(token.strip())).person.id if scheme.lower() == "bearer" else None
    return person, store.archive.of_player(person.id, unlisted=asker == person.id)


def _past_match(record: _Record, player: str) -> PastMatch:
    left = {made.seat for made in record.moves if made.move in ("resign", "timeout")}
    players = [msgspec.structs.replace(who, left=seat in left) for seat, who in enumerate(record.players)]
    seat = [who.player for who in players].index(player)
    return PastMatch(record.match, record.game, players, seat, record.result, record.rated, record.ended)


async def _export(request: Request, history: History) -> Response:
    since = request.query_params.get("since") or "0"
    if not re.fullmatch(r"[0-9]{1,11}(\.[0-9]{0,20})?", since):
        raise bad_parameter("since", since, "a Unix time in seconds")
    first = await history.after(mark_at(round(float(since) * 1000)), EXPORTED_AT_ONCE)

    async def lines() -> AsyncIterator[bytes]:
        page = first
        while True:
            yield b"".join(record + b"\n" for record in page.records)
            if page.next is None:
                return
            page = await history.after(page.next, EXPORTED_AT_ONCE)

    return StreamingResponse(lines(), headers=HEADERS, media_type="application/x-ndjson")
