"""Play on a cluster while its slots move and its masters change."""

import asyncio
import json

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.playing import make_moves, play_out, rated_win, start_match
from tests.support.waiting import PATIENCE, eventually
from tilehall_server.store.keys import HallKeys, PartitionKeys, PlayerKeys, partition_of
from tilehall_server.store.store import DEFAULT_PARTITIONS


async def get(server, path):
    async with httpx.AsyncClient(trust_env=False, timeout=PATIENCE) as client:
        return await client.get(server.url + path)


async def shows(server, path, *texts):
    """Waits for a page to hold all these texts, and returns it."""

    async def page():
        response = await get(server, path)
        return response.is_success and all(text in response.text for text in texts) and response.text

    return await eventually(page)


def inbox(deployment, match):
    return PartitionKeys(deployment.prefix, partition_of(match, DEFAULT_PARTITIONS)).inbox


async def pair(connect, server):
    return [await connect(server, "Ann"), await connect(server, "Bob")]


async def play_through(sockets, matches, *upsets):
    """Plays matches to their ends, with each upset beginning as a few more moves are let through."""
    allowed = asyncio.Semaphore(0)
    acknowledged = {match: [] for match in matches}

    class Paced:
        def __init__(self, socket):
            self.socket = socket

        def __getattr__(self, name):
            return getattr(self.socket, name)

        async def insist(self, kind, **fields):
            await allowed.acquire()
            await self.socket.insist(kind, **fields)

    paced = [Paced(socket) for socket in sockets]
    play = asyncio.gather(*(play_out(paced, match, acknowledged[match]) for match in matches))
    try:
        for upset in upsets:
            assert not play.done()
            upsetting = asyncio.create_task(asyncio.to_thread(upset))
            for _ in range(4):
                allowed.release()
                await asyncio.wait([upsetting], timeout=0.005)
            await upsetting
        for _ in range(10_000):
            allowed.release()
        await play
    finally:
        play.cancel()
    return acknowledged


async def assert_recorded(server, acknowledged):
    for match, actions in acknowledged.items():
        record = json.loads(await shows(server, f"/v1/matches/{match}", '"digest"'))
        assert [each["move"] for each in record["moves"]] == [
            action["move"] for action in sorted(actions, key=lambda action: action["seq"])
        ]


async def test_every_feature_works_and_two_prefixes_do_not_see_each_other(cluster, deployment, tilehall, connect):
    other = tilehall("serve", "--port", 0, "--redis", cluster.nodes[-1].url, "--prefix", f"{deployment.prefix}.2")
    serve, _ = await asyncio.gather(deployment.serve(), asyncio.to_thread(other.ready))
    ann, bob = await pair(connect, serve)
    stranger = await connect(other, "Cy")
    await stranger.queue()

    match = await start_match([ann], "dominoes", bots=3, listed=True)
    await shows(serve, "/v1/matches", match)
    assert match not in await shows(other, "/v1/matches")
    assert await stranger.refused("watch", match=match) == "unknown_match"
    assert await (await connect(other)).refused("hello", token=ann.welcome["token"]) == "bad_token"
    await play_out([ann], await start_match([ann], bots=1))

    rated = await rated_win(ann, bob)
    await shows(serve, f"/v1/players/{ann.welcome['player']}", rated, '"wins":1')
    await shows(serve, f"/v1/matches/{rated}", '"digest"')
    assert (await get(other, f"/v1/matches/{rated}")).status_code == 404
    assert not stranger.seats
    assert not cluster.errors() & {"CROSSSLOT", "NOPERM"}


async def test_no_move_is_lost_as_slots_move_and_masters_hand_over(cluster, deployment, connect):
    serve = await deployment.serve()
    sockets = await pair(connect, serve)
    matches = [await start_match(sockets, "dominoes") for _ in range(4)]
    keys = [*(inbox(deployment, match) for match in matches), HallKeys(deployment.prefix).meta]
    moves = [lambda key=key: cluster.move_slot(key) for key in keys]

    def hand_over():
        cluster.settle()
        cluster.hand_over(cluster.owner(keys[0]))

    await assert_recorded(serve, await play_through(sockets, matches, *moves, hand_over))


async def test_a_killed_master_costs_only_what_its_replica_lacked(cluster, deployment, connect):
    serve = await deployment.serve()
    master = cluster.owner(HallKeys(deployment.prefix).meta)
    rewound, whole = await pair(connect, serve), await pair(connect, serve)

    async def match_on_master(sockets):
        while cluster.owner(inbox(deployment, match := await start_match(sockets, "dominoes"))) is not master:
            await sockets[0].act(match, "resign")
        await make_moves(sockets, match, 1)
        return match

    match, intact = await match_on_master(rewound), await match_on_master(whole)
    for socket in (*rewound, *whole):  # a seat reaches its player's list a moment after it is taken
        key = PlayerKeys(deployment.prefix, socket.welcome["player"]).matches
        await eventually(lambda key=key: cluster.owner(key).admin.smembers(key) & {match.encode(), intact.encode()})
    await asyncio.to_thread(cluster.stop_replicating, master)
    await make_moves(rewound, match, 2)
    killing = asyncio.create_task(asyncio.to_thread(cluster.kill, master))
    await eventually(lambda: not master.process.running)
    await asyncio.gather(killing, play_out(whole, intact))

    for socket in rewound:
        with pytest.raises(ConnectionClosed):
            await socket.until(lambda: False)
        assert socket.connection.close_code == 4001
    await eventually(serve.is_healthy)
    back = [await connect(serve, token=socket.welcome["token"]) for socket in rewound]
    for socket in back:
        await socket.view(match, seq=1)
    await play_out(back, match)
