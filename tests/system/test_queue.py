"""Matchmaking: tickets, who meets whom, and the ways that a ticket ends."""

import asyncio
import signal

import pytest

from tests.support.playing import play_out, queue_match, rated_win
from tests.support.relay import Relay


def seated_at(socket, match):
    return {player["player"] for player in socket.views[match]["players"]}


def ids(*sockets):
    return {socket.welcome["player"] for socket in sockets}


def endings(socket):
    return [message["reason"] for message in socket.messages("unqueued")]


@pytest.mark.parametrize(("game", "size"), [("domemo", 5), ("domemo-hard", 2), ("dominoes", 3), ("dominoes-block", 2)])
async def test_strangers_meet_in_a_rated_listed_match_with_a_clock(hall, connect, game, size):
    sockets = [await connect(hall, "Same name", codec=("msgpack", "json")[place % 2]) for place in range(size)]
    match = await queue_match(sockets, game)
    view = sockets[0].views[match]
    assert seated_at(sockets[0], match) == ids(*sockets)
    assert (view["game"], view["rated"], view["listed"], view["host"]) == (game, True, True, None)
    assert (view["clock"]["turn"], view["clock"]["reserve"], view["open_hands"]) == (30, 60, False)
    assert 1 in (await play_out(sockets, match))["ranks"]


async def test_a_ticket_counts_those_waiting_for_its_own_game_and_size(hall, connect, ann, bob):
    cat, dan = await connect(hall, "Cat"), await connect(hall, "Dan")
    await cat.queue("domemo", 3)
    await dan.queue("dominoes", 4)
    await ann.queue("domemo", 4)
    await ann.told("queued", game="domemo", players=4, waiting=1)
    await bob.queue("domemo", 4)
    await ann.told("queued", waiting=2)
    await bob.ok("unqueue")
    await bob.told("unqueued", reason="cancelled")
    await ann.told("queued", waiting=1)
    assert {message["waiting"] for socket in (cat, dan) for message in socket.messages("queued")} == {1}


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"game": "chess"}, "unknown_game"),
        ({"game": "domemo:{2}*"}, "unknown_game"),
        ({"players": 1}, "bad_message"),
        ({"game": "dominoes", "players": 5}, "bad_message"),
        ({"bots_after": -1}, "bad_message"),
        ({"bots_after": float("nan")}, "bad_message"),
        ({"nonce": "x" * 129}, "bad_message"),
    ],
)
async def test_a_refused_ticket_leaves_the_earlier_one_in_place(ann, bob, fields, code):
    await ann.queue()
    assert await ann.refused("queue", **{"game": "domemo", "players": 2} | fields) == code
    await bob.queue()
    assert await ann.matched() == await bob.matched()


async def test_queueing_needs_a_hello_and_unqueueing_needs_no_ticket(hall, connect, ann):
    assert await (await connect(hall)).refused("queue", game="domemo", players=2) == "no_hello"
    await ann.ok("unqueue")
    assert endings(ann) == []


async def test_a_new_ticket_on_one_connection_replaces_the_old_without_a_word(hall, connect, ann, bob):
    cat = await connect(hall, "Cat")
    await ann.queue("domemo")
    await ann.queue("dominoes")
    await bob.queue("domemo")
    await cat.queue("dominoes")
    assert await ann.matched() == await cat.matched()
    await bob.told("queued", waiting=1)
    assert (endings(ann), len(ann.seats), bob.seats) == (["matched"], 1, {})


@pytest.mark.parametrize("first_game", ["domemo", "dominoes"])
async def test_a_second_tab_takes_over_the_ticket_and_both_get_the_seat(hall, connect, ann, bob, first_game):
    tab = await connect(hall, token=ann.welcome["token"])
    await ann.queue(first_game)
    await tab.queue()
    await ann.told("unqueued", reason="replaced")
    await tab.told("queued", waiting=1)
    await bob.queue()
    match = await tab.matched()
    await ann.view(match, status="playing")
    assert (seated_at(tab, match), endings(ann)) == (ids(ann, bob), ["replaced"])


async def test_any_tab_cancels_the_ticket_but_closing_one_that_lost_it_does_not(hall, connect, ann, bob):
    tab = await connect(hall, token=ann.welcome["token"])
    await ann.queue()
    await tab.ok("unqueue")
    await ann.told("unqueued", reason="cancelled")
    await tab.queue()
    await ann.queue()
    await tab.close()
    await bob.queue()
    assert await ann.matched() == await bob.matched()


async def test_tabs_that_queue_at_once_on_two_gateways_hold_one_ticket(deployment, connect):
    gateways, _ = await deployment.start(gateways=2)
    ann = await connect(gateways[0], "Ann")
    tabs = [await connect(gateways[place % 2], token=ann.welcome["token"]) for place in range(8)]
    await asyncio.gather(*(tab.queue() for tab in tabs))
    bob = await connect(gateways[1], "Bob")
    await bob.queue()
    match = await bob.matched()
    outcomes = [(await tab.told("unqueued"))["reason"] for tab in tabs]
    assert sorted(outcomes) == ["matched"] + ["replaced"] * 7
    assert seated_at(bob, match) == ids(ann, bob)


async def test_cancelling_as_a_table_forms_has_one_outcome(hall, connect):
    for attempt in range(16):
        ann, bob = await connect(hall, "Ann"), await connect(hall, "Bob")
        await ann.queue()
        arrival = asyncio.create_task(bob.queue())
        await asyncio.sleep(attempt**2 / 2000)
        await ann.ok("unqueue")
        heard_before_ok = endings(ann)
        await arrival
        if heard_before_ok != ["matched"]:
            await ann.told("unqueued", reason="cancelled")
            await ann.queue()
        match = await ann.matched()
        assert match == await bob.matched()
        assert endings(ann) in (["matched"], ["cancelled", "matched"])
        assert (await connect(hall, token=ann.welcome["token"])).welcome["matches"] == [match]


async def test_cancelling_and_queueing_without_pause_never_seats_a_player_against_themselves(hall, connect):
    sockets = [await connect(hall, f"Player {place}") for place in range(6)]

    async def dither(socket):
        for _ in range(10):
            await socket.send("unqueue")
            await socket.send("queue", game="dominoes", players=3)
        await socket.ok("ping")
        await socket.ok("unqueue")

    await asyncio.gather(*map(dither, sockets))
    await queue_match(sockets[:3], "dominoes")
    await queue_match(sockets[3:], "dominoes")
    told = [(each["match"], socket) for socket in sockets for each in socket.messages("unqueued") if each.get("match")]
    for match, socket in told:
        await socket.view(match, status="playing")
        table = [other for named, other in told if named == match]
        assert len(table) == len(ids(*table)) == 3
        assert seated_at(socket, match) == ids(*table)


@pytest.mark.parametrize("departure", ["close", "abort", "hello", "failed hello"])
async def test_a_ticket_ends_with_its_socket_or_its_sign_in(hall, connect, ann, bob, departure):
    ghost = await connect(hall, "Ghost")
    token = ghost.welcome["token"]
    await ghost.queue(players=3)
    await ann.queue(players=3)
    await ann.told("queued", waiting=2)
    match departure:
        case "close":
            await ghost.close()
        case "abort":
            ghost.connection.transport.abort()
        case "hello":
            await ghost.hello(token=token)
        case "failed hello":
            await ghost.refused("hello", token="wrong")
    await ann.told("queued", waiting=1)
    cat = await connect(hall, "Cat")
    await bob.queue(players=3)
    await cat.queue(players=3)
    assert seated_at(ann, await ann.matched()) == ids(ann, bob, cat)
    assert (endings(ghost), (await connect(hall, token=token)).welcome["matches"]) == ([], [])


@pytest.mark.parametrize("stop", ["kill", "terminate"])
async def test_a_ticket_ends_with_its_gateway(deployment, connect, stop):
    (doomed, gateway), _ = await deployment.start(gateways=2)
    ghost, ann = await connect(doomed, "Ghost"), await connect(gateway, "Ann")
    await ghost.queue(players=3)
    await ann.queue(players=3)
    await ann.told("queued", waiting=2)
    await asyncio.to_thread(getattr(doomed, stop))
    # At once, so that a table would form before the gateway's silence could be noticed.
    bob, cat = await connect(gateway, "Bob"), await connect(gateway, "Cat")
    await bob.queue(players=3)
    await cat.queue(players=3)
    assert seated_at(ann, await ann.matched()) == ids(ann, bob, cat)


async def test_a_ticket_outlives_the_worker(deployment, connect):
    (gateway,), (worker,) = await deployment.start()
    ann, bob = await connect(gateway, "Ann"), await connect(gateway, "Bob")
    await ann.queue()
    worker.kill()
    await deployment.worker()
    await bob.queue(nonce=1)
    assert await ann.matched() == await bob.matched()


async def test_a_ticket_outlives_redis(own_redis, deployment_on_own_redis, connect):
    (gateway,), _ = await deployment_on_own_redis.start()
    ann, bob = await connect(gateway, "Ann"), await connect(gateway, "Bob")
    await ann.queue()
    await asyncio.to_thread(own_redis.restart)
    await bob.queue(nonce=1)
    assert await ann.matched() == await bob.matched()


async def test_a_stalled_gateways_ticket_is_passed_over_and_counts_again_when_it_wakes(deployment, connect):
    (stalled, gateway), _ = await deployment.start(gateways=2)
    sleeper, ann, bob = await connect(stalled, "Cat"), await connect(gateway, "Ann"), await connect(gateway, "Bob")
    await sleeper.queue()
    stalled.signal(signal.SIGSTOP)
    await queue_match([ann, bob])
    ann.received.clear()
    await ann.queue()
    await ann.told("queued", waiting=1)
    stalled.signal(signal.SIGCONT)
    assert await sleeper.matched() == await ann.matched()


async def test_a_gateway_that_missed_word_of_a_table_gets_no_second_seat(deployment, connect):
    async with Relay(deployment.redis_url) as relay:
        far, ((near,), _) = await asyncio.gather(deployment.gateway(redis_url=relay.url), deployment.start())
        ann, bob, cat = await connect(far, "Ann"), await connect(near, "Bob"), await connect(near, "Cat")
        await ann.queue()
        # The answer to the roll call still gets out, but nothing comes back after it.
        relay.withhold(lambda request: b"Here" in request and relay.freeze(requests=False))
        await bob.queue()
        match = await bob.matched()
        assert not ann.messages("unqueued")
        await cat.queue()
        relay.withhold(lambda request: False)
        relay.cut()
        assert await ann.matched() == match
        await bob.queue()
        assert await cat.matched() == await bob.matched(2)
        assert list(ann.seats) == [match]


async def test_a_nonce_that_led_to_a_seat_leads_to_no_other(hall, connect, ann, bob):
    match = await queue_match([ann, bob], nonce="same for both")
    await ann.close()
    again, cat = await connect(hall, token=ann.welcome["token"]), await connect(hall, "Cat")
    await cat.queue()
    await again.queue(nonce="same for both")
    assert await again.matched() == match
    await again.queue(nonce="another")
    assert await again.matched(2) == await cat.matched() != match


async def test_a_nonce_that_led_nowhere_may_be_used_again(ann, bob):
    await ann.queue(nonce=7)
    await ann.ok("unqueue")
    assert seated_at(ann, await queue_match([ann, bob], nonce=7)) == ids(ann, bob)


async def test_seat_order_does_not_follow_arrival(ann, bob):
    matches = [await queue_match([ann, bob])]
    while len({ann.seats[match]["seat"] for match in matches}) == 1:
        assert len(matches) < 30
        matches.append(await queue_match([ann, bob]))


async def test_people_meet_declared_bots_only_if_they_allow_it(hall, connect, ann, bob):
    robot, cat = await connect(hall, "Robot", bot=True), await connect(hall, "Cat")
    await robot.queue()
    assert seated_at(ann, await queue_match([ann, bob])) == ids(ann, bob)
    await cat.queue(allow_bots=True)
    assert await cat.matched() == await robot.matched()


async def test_one_person_who_allows_bots_brings_none_to_a_table_of_others(hall, connect, ann, bob):
    robot, cat = await connect(hall, "Robot", bot=True), await connect(hall, "Cat")
    await ann.queue(players=3, allow_bots=True)
    await robot.queue(players=3)
    await bob.queue(players=3)
    await cat.queue(players=3)
    assert seated_at(ann, await ann.matched()) == ids(ann, bob, cat)


async def test_declared_bots_meet_each_other(hall, connect):
    robots = [await connect(hall, "Robot", bot=True) for _ in range(2)]
    assert seated_at(robots[0], await queue_match(robots)) == ids(*robots)


async def test_house_bots_fill_a_table_for_those_who_asked_for_them(hall, connect, ann, bob):
    purist = await connect(hall, "Cat")
    await purist.queue("dominoes", 4)
    await bob.queue("dominoes", 4, bots_after=600)
    began = asyncio.get_running_loop().time()
    await ann.queue("dominoes", 4, bots_after=0.5)
    match = await ann.matched()
    assert asyncio.get_running_loop().time() - began > 0.49
    assert await bob.matched() == match
    assert sum(player["bot"] for player in ann.views[match]["players"]) == 2
    await play_out([ann, bob], match)
    await purist.told("queued", waiting=1)


async def test_bots_after_needs_house_bots(deployment, connect):
    (gateway,), _ = await deployment.start()
    ann = await connect(gateway, "Ann")
    assert await ann.refused("queue", game="domemo", players=2, bots_after=1) == "no_bots"


async def test_a_wide_gap_in_rating_is_bridged_only_by_waiting(hall, connect, get, ann, bob):
    async def rating(socket):
        return (await get(hall, f"/v1/players/{socket.welcome['player']}"))["ratings"]["domemo"]["rating"]

    await rated_win(ann, bob)
    gap = await rating(ann) - await rating(bob)
    assert gap > 125
    began = asyncio.get_running_loop().time()
    await queue_match([ann, bob])
    assert asyncio.get_running_loop().time() - began > (gap - 102) / 50
