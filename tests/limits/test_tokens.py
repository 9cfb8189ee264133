"""Swapping a token, banning a player and ending a match, across two gateways."""

import asyncio
import contextlib

import httpx
import pytest

from tests.limits.conftest import closed_with
from tests.support.commands import Deployment, Tilehall
from tests.support.playing import by_turn, play_out, rated_win, start_match
from tests.support.relay import Relay
from tests.support.sockets import sign
from tests.support.waiting import eventually
from tilehall import Client


@pytest.fixture(scope="module")
def site(redis_url):
    with contextlib.closing(Deployment(redis_url)) as deployment:
        (deployment.east, deployment.west), _ = asyncio.run(deployment.start(gateways=2))
        yield deployment
        assert not any("Traceback" in process.stderr for process in deployment.processes)


async def operate(site, *arguments, status=0):
    with Tilehall(*arguments, "--redis", site.redis_url, "--prefix", site.prefix) as command:
        assert await asyncio.to_thread(command.wait) == status and "Traceback" not in command.stderr, command.report()
    return command.stdout + command.stderr


def keys_of(socket):
    return {seated["key"] for seated in socket.messages("seated")}


def resignation(seated, seq=0):
    action = {"match": seated["match"], "seat": seated["seat"], "seq": seq, "move": "resign"}
    return action | {"sig": sign(seated["key"], **action)}


async def test_a_swap_closes_the_old_sockets_everywhere_and_replaces_the_keys(site, connect):
    ann, bob = await connect(site.east, "Ann"), await connect(site.west, "Bob")
    old, match, room = ann.welcome["token"], await start_match([ann, bob]), await ann.create()
    thief = await connect(site.west, token=old)
    await thief.view(match)

    new = (await ann.ok("renew"))["token"]
    renewed = await connect(site.east, token=new)
    assert renewed.welcome["player"] == ann.welcome["player"] and renewed.welcome["token"] == new != old
    assert await closed_with(ann) == await closed_with(thief) == 4002
    assert await (await connect(site.west)).refused("hello", token=old) == "bad_token"
    await renewed.until(lambda: all(renewed.seats.get(m, ann.seats[m]) != ann.seats[m] for m in (match, room)))
    assert keys_of(thief) <= keys_of(ann) and len(keys_of(ann)) == 2
    assert await bob.refused("act", **resignation(thief.seats[match])) == "bad_signature"
    await play_out([renewed, bob], match)


async def test_the_socket_that_swaps_stays_open(site, connect):
    ann, bob = await connect(site.east, "Ann"), await connect(site.west, "Bob")
    match = await start_match([ann, bob])
    before = ann.seats[match]
    await ann.hello(token=(await ann.ok("renew"))["token"])
    await ann.until(lambda: ann.seats.get(match, before) != before)
    await play_out([ann, bob], match)


async def test_a_lost_reply_to_renew_locks_nobody_out(site, connect):
    ann = await connect(site.east, "Ann")
    await ann.ok("renew")
    await ann.close()
    again = await connect(site.west, token=ann.welcome["token"])
    await again.hello(token=(await again.ok("renew"))["token"])
    assert again.welcome["player"] == ann.welcome["player"]


async def test_a_token_that_a_thief_had_ready_dies_with_the_swap(site, connect):
    ann = await connect(site.east, "Ann")
    spare = (await (await connect(site.west, token=ann.welcome["token"])).ok("renew"))["token"]
    new = (await ann.ok("renew"))["token"]
    await ann.hello(token=new)
    assert await (await connect(site.west)).refused("hello", token=spare) == "bad_token"


async def test_renew_needs_a_hello(site, connect):
    assert await (await connect(site.east)).refused("renew") == "no_hello"


async def test_a_gateway_that_missed_the_news_sends_no_new_key_to_an_old_socket(site, connect):
    ann, bob = await connect(site.east, "Ann"), await connect(site.east, "Bob")
    match = await start_match([ann, bob])
    async with Relay(site.redis_url) as relay:
        cut_off = await site.gateway(redis_url=relay.url)
        thief = await connect(cut_off, token=ann.welcome["token"])
        await thief.view(match)
        before = ann.seats[match]

        relay.refusing = True
        relay.cut()
        await ann.hello(token=(await ann.ok("renew"))["token"])
        await ann.until(lambda: ann.seats.get(match, before) != before)
        await (await by_turn([ann, bob], match))[0].act(match)
        await ann.create()
        relay.refusing = False

        assert await closed_with(thief) == 4002
        assert keys_of(thief) == {before["key"]} and thief.views[match]["seq"] == 0
        cut_off.close()


async def test_the_sdk_swaps_its_token_in_mid_match(site, connect):
    async with Client(site.east.url, name="Ann") as client:
        old, bob = client.token, await connect(site.west, "Bob")
        match = await client.create("domemo")
        await bob.join(match.id)
        thief = await connect(site.west, token=old)
        assert await client.renew_token() == client.token != old
        assert await closed_with(thief) == 4002
        await match.resign()
        await bob.view(match.id, status="over")


async def test_a_ban_closes_sockets_frees_seats_and_hides_the_player_until_it_is_lifted(site, connect):
    eve, bob = await connect(site.east, "Eve"), await connect(site.west, "Bob")
    player, token = eve.welcome["player"], eve.welcome["token"]
    await rated_win(eve, bob)
    match, room = await start_match([eve, bob]), await bob.create(players=3)
    await eve.join(room)
    await bob.view(room, lambda view: sum(who is not None for who in view["players"]) == 2)
    elsewhere = await connect(site.west, token=token)

    async def is_ranked():
        async with httpx.AsyncClient(trust_env=False, verify=False) as http:
            return player in (await http.get(f"{site.west.url}/v1/leaderboard/domemo?provisional=true")).text

    await eventually(is_ranked)
    await operate(site, "ban", player)
    assert await closed_with(eve) == await closed_with(elsewhere) == 4002
    assert await (await connect(site.east)).refused("hello", token=token) == "banned"
    assert (await bob.view(match, status="over"))["players"][eve.seats[match]["seat"]]["left"]
    await bob.view(room, lambda view: sum(who is not None for who in view["players"]) == 1)
    assert not await is_ranked()

    await operate(site, "unban", player)
    await (await connect(site.west, token=token)).create()
    assert await is_ranked()


async def test_an_operator_ends_a_match(site, connect):
    players = [await connect(site.east, "Ann"), await connect(site.west, "Bob")]
    match = await start_match(players)
    await operate(site, "end", match.lower())
    for socket in players:
        assert (await socket.view(match, status="over"))["result"] == {"ranks": None, "reason": "abandoned"}


@pytest.mark.parametrize(("command", "nobody"), [("ban", "0" * 16), ("end", "0" * 8)])
async def test_an_operator_is_told_of_an_id_that_names_nothing(site, command, nobody):
    assert "There is no" in await operate(site, command, nobody, status=1)
