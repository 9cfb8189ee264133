"""Signing in, and what a connection is told because of who it is."""

import pytest

from tests.support.playing import make_moves, start_match
from tests.support.waiting import eventually


async def test_the_same_name_twice_makes_two_players(hall, connect, ann):
    namesake = await connect(hall, "Ann")
    assert (namesake.welcome["name"], namesake.welcome["matches"]) == ("Ann", [])
    assert namesake.welcome["player"] != ann.welcome["player"]
    assert namesake.welcome["token"] != ann.welcome["token"]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  Ann Lee\n", "Ann Lee"),
        ("Zoe\u0308", "Zo\u00eb"),
        ("민수 🀄", "민수 🀄"),
        ("<b>{a}:*\"%s'", "<b>{a}:*\"%s'"),
        ("007", "007"),
        ("é" * 32, "é" * 32),
    ],
)
async def test_a_name_is_trimmed_and_otherwise_stays_text(hall, connect, typed, shown):
    first = await connect(hall, typed)
    again = await connect(hall, token=first.welcome["token"], codec="json")
    match = await again.create()
    assert first.welcome["name"] == again.welcome["name"] == again.views[match]["players"][0]["name"] == shown


@pytest.mark.parametrize("name", ["", "  ", "x" * 33, "a\nb", "a\0", "\x1b[31mAnn", "Ann\u202e", "a\u2066b", "\u3164"])
async def test_a_blank_long_or_unprintable_name_is_refused(hall, connect, name):
    reply = await (await connect(hall)).request("hello", name=name)
    assert reply["code"] == "bad_message"
    assert "name" in reply["message"]


async def test_only_watch_and_ping_need_no_hello(hall, connect, duel):
    match, mover, _ = duel
    stranger = await connect(hall)
    assert await stranger.refused("create", game="domemo", players=2) == "no_hello"
    assert await stranger.refused("join", match=match) == "no_hello"
    assert await stranger.refused("act", **mover.action(match)) == "no_hello"
    await stranger.ok("ping")
    assert (await stranger.watch(match))["seq"] == 0


async def test_requests_sent_right_behind_a_hello_wait_for_it(hall, connect):
    socket = await connect(hall)
    await socket.send("hello", name="Ann")
    match = await socket.create()
    assert socket.views[match]["players"][0]["player"] == socket.welcome["player"]


async def test_a_token_brings_back_each_unfinished_match_with_its_whole_history(hall, connect, ann, bob):
    finished, playing = await start_match([ann, bob]), await start_match([ann, bob])
    room, given_up = await ann.create(), await bob.create(players=3)
    await ann.join(given_up)
    await ann.ok("leave", match=given_up)
    await ann.act(finished, "resign")
    await make_moves([ann, bob], playing, 3)

    # A player's list of matches is brought up to date just after each match is.
    async def signed_in_to_both():
        socket = await connect(hall, token=ann.welcome["token"])
        return sorted(socket.welcome["matches"]) == sorted([playing, room]) and socket

    again = await eventually(signed_in_to_both)
    assert again.welcome["player"] == ann.welcome["player"]
    await again.view(room, status="waiting", seat=0)
    await again.view(playing, seq=3, seat=0)
    assert again.received[0]["type"] == "welcome"
    assert again.events[playing] == ann.events[playing]
    await again.act(playing, "resign")


async def test_a_token_with_any_part_changed_is_refused(hall, connect, ann):
    token, socket = ann.welcome["token"], await connect(hall)
    changed = [token[:at] + ("A" if token[at] != "A" else "B") + token[at + 1 :] for at in (0, len(token) // 2, -2)]
    for wrong in [*changed, token[:-1], token + "A", ann.welcome["player"], "", "*", "{é}.\n"]:
        assert await socket.refused("hello", token=wrong) == "bad_token", wrong


@pytest.mark.parametrize("hello", [{"token": "wrong"}, {"name": ""}, {"name": 5}, {}], ids=str)
async def test_a_failed_hello_leaves_no_identity_and_no_views(hall, connect, ann, bob, hello):
    seated, watched = await start_match([ann, bob]), await bob.create()
    await ann.watch(watched)
    await ann.refused("hello", **hello)
    heard = len(ann.received)

    await bob.act(seated, "resign")
    await (await connect(hall, "Cat")).join(watched)
    await (await connect(hall, token=ann.welcome["token"])).create()
    await bob.view(watched, status="playing")
    assert await ann.refused("create", game="domemo", players=2) == "no_hello"
    assert [message["type"] for message in ann.received[heard:]] == ["error"]


async def test_a_new_hello_drops_the_old_seats_and_keeps_watches(hall, connect, ann, bob):
    seated, watched = await start_match([ann, bob]), await bob.create()
    await ann.watch(watched)
    await ann.hello("Dan")
    heard = len(ann.received)

    await bob.act(seated, "resign")
    await (await connect(hall, "Cat")).join(watched)
    await ann.view(watched, status="playing", seat=None)
    assert {message["match"] for message in ann.received[heard:]} == {watched}


async def test_a_later_seat_is_announced_on_all_of_a_players_connections(hall, connect, ann, bob):
    other = await connect(hall, token=ann.welcome["token"], codec="json")
    created, joined = await ann.create(), await bob.create()
    await ann.join(joined)
    await other.view(created, seat=0)
    await other.view(joined, seat=1, status="playing")
    assert other.seats == ann.seats


async def test_a_table_sees_who_is_a_bot(hall, connect, ann):
    match = await start_match([ann, await connect(hall, "Robot", bot=True)])
    assert [player["bot"] for player in ann.views[match]["players"]] == [False, True]
