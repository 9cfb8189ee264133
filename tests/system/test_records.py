"""Exports and replays, and what is left when a record's time is up."""

import asyncio
import contextlib

import pytest
from redis.asyncio import Redis

from tests.support.playing import play_out, rated_win, start_match
from tests.support.waiting import eventually


async def export_of(get, server, path, count, **options):
    async def export():
        records = await get(server, path, **options)
        return len(records) >= count and records

    return await eventually(export)


async def test_exports_hold_listed_records_oldest_first_and_unlisted_ones_for_their_player(deployment, connect, get):
    server = await deployment.serve()
    sockets = ann, bob = [await connect(server, "Änn\u00a0名"), await connect(server, 'Bob "\\n"')]
    path, played = f"/v1/players/{ann.welcome['player']}/records", []
    assert await get(server, path) == []
    for options in ({}, {"listed": True}, {"listed": True, "game": "dominoes"}):
        played.append(await start_match(sockets, **options))
        await play_out(sockets, played[-1])
    played.append(await rated_win(ann, bob))
    records = [await get(server, f"/v1/matches/{match}") for match in played]
    for record in records:
        del record["status"]

    assert [record["rated"] for record in records] == [False, False, False, True]
    assert await export_of(get, server, path, 4, token=ann.welcome["token"]) == records
    assert await export_of(get, server, path, 3) == records[1:]
    assert await get(server, path, token=bob.welcome["token"]) == records[1:]
    assert await export_of(get, server, "/v1/games/domemo/records", 2) == [records[1], records[3]]
    between = (records[1]["ended"] + records[2]["ended"]) / 2
    assert await get(server, path, since=between) == records[2:]
    assert await get(server, "/v1/games/domemo/records", since=between) == records[3:]


async def test_a_long_export_misses_and_repeats_nothing(hall, get, ann, bob):
    async def resigned():
        match = await start_match([ann, bob], listed=True)
        await bob.act(match, "resign")
        return match

    matches = [match for _ in range(11) for match in await asyncio.gather(*(resigned() for _ in range(20)))]
    records = await export_of(get, hall, f"/v1/players/{ann.welcome['player']}/records", len(matches))
    assert sorted(record["match"] for record in records) == sorted(matches)


@pytest.mark.parametrize("game", ["domemo", "dominoes"])
async def test_a_replay_shows_what_each_viewer_saw_or_every_tile(hall, connect, get, http, ann, bob, game):
    spectator, match = await connect(hall), await start_match([ann, bob], game)
    await spectator.watch(match)
    await play_out([ann, bob], match)
    await spectator.view(match, status="over")
    path = f"/v1/matches/{match}/replay"

    for socket, query in [(ann, {"seat": 0}), (bob, {"seat": 1}), (spectator, {"seat": "spectator"}), (spectator, {})]:
        views = (await get(hall, path, **query))["views"]
        assert [event for view in views for event in view["events"]] == socket.events[match]
        for live in socket.messages("view"):
            if live["state"]:
                assert all(views[live["seq"]][name] == live[name] for name in ("state", "legal", "turn", "result"))
    assert all(None not in view["state"]["hands"] for view in (await get(hall, path, seat="all"))["views"])
    for seat in ("2", "-1", "ann", "1.0", "²", "9" * 5000):
        response = await http.get(hall.url + path, params={"seat": seat})
        assert (response.status_code, response.json()["code"]) == (400, "bad_message")


_READS = {
    b"string": ["GET"],
    b"hash": ["HGETALL"],
    b"set": ["SMEMBERS"],
    b"list": ["LRANGE", 0, -1],
    b"zset": ["ZRANGE", 0, -1],
    b"stream": ["XRANGE", "-", "+"],
}


async def keys_that_name(redis, prefix, matches):
    found = []
    async for key in redis.scan_iter(f"{prefix}:*", count=1000):
        if (kind := await redis.type(key)) != b"none":
            command, *arguments = _READS[kind]
            held = repr([key, await redis.execute_command(command, key, *arguments)])
            found += [key for match in matches if match in held]
    return found


async def test_after_retention_redis_holds_nothing_of_the_matches(deployment, connect, http, get, stream):
    server = await deployment.serve(env={"TILEHALL_RETENTION": 4, "TILEHALL_ROOM_TIME": 2})
    sockets = ann, bob = [await connect(server, "Ann"), await connect(server, "Bob")]
    featured = await stream(server, "featured")
    await ann.create(players=3, bots=1, listed=True, nonce="never starts")
    await play_out([ann], await start_match([ann], "dominoes", bots=1))
    await rated_win(ann, bob, nonce="queued")
    match = await start_match(sockets, listed=True)
    await featured.told("featured", match=match)

    async with Redis.from_url(deployment.redis_url) as redis:
        assert await keys_that_name(redis, deployment.prefix, [match])
        await bob.act(match, "resign")
        for socket in sockets:
            await socket.ok("rematch", match=match)
        again = (await bob.view(match, lambda view: view["rematch"] and view["rematch"]["match"]))["rematch"]["match"]
        await bob.view(again, status="playing")
        await bob.act(again, "resign")
        assert len(ann.seats | bob.seats) == 5

        async def forgotten():
            left[:] = await keys_that_name(redis, deployment.prefix, ann.seats | bob.seats)
            return not left

        left = []
        with contextlib.suppress(AssertionError):
            await eventually(forgotten)
        assert left == []

    for match in ann.seats:
        assert (await http.get(f"{server.url}/v1/matches/{match}")).status_code == 404
    page = await get(server, f"/v1/players/{ann.welcome['player']}", token=ann.welcome["token"])
    assert (page["matches"], page["ratings"]["domemo"]["matches"]) == ([], 1)
    assert await get(server, "/v1/games/domemo/records") == []
