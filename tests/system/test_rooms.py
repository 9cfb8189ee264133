"""`create`, `join` and `leave`."""

import asyncio

import pytest

from tests.support.playing import make_moves, play_out, start_match


def names(view):
    return [player and player["name"] for player in view["players"]]


async def test_a_new_room_seats_its_host_and_shows_no_table(ann):
    match = await ann.create("dominoes", 3)
    view = await ann.view(match, game="dominoes", seat=0, status="waiting", seq=0)
    assert names(view) == ["Ann", None, None]
    assert (view["turn"], view["state"], view["commitment"], view["result"]) == (None, None, None, None)
    assert view["legal"] == view["events"] == []


async def test_play_starts_when_the_last_seat_is_taken(hall, connect, ann, bob):
    match = await ann.create(players=3)
    waiting = await bob.join(match)
    await (await connect(hall, "Cat")).join(match)
    playing = await bob.view(match, status="playing")
    assert (waiting["status"], names(waiting)) == ("waiting", ["Ann", "Bob", None])
    assert names(playing) == ["Ann", "Bob", "Cat"]
    assert playing["rev"] > waiting["rev"]
    assert len(bytes.fromhex(playing["commitment"])) == 32


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"game": "chess", "players": 2}, "unknown_game"),
        ({"game": "domemo", "players": 0}, "bad_message"),
        ({"game": "domemo", "players": 1}, "bad_message"),
        ({"game": "domemo", "players": 6}, "bad_message"),
        ({"game": "dominoes", "players": 5}, "bad_message"),
        ({"game": "domemo", "players": 2, "bots": 2}, "bad_message"),
        ({"game": "domemo", "players": 2, "bots": -1}, "bad_message"),
    ],
    ids=str,
)
async def test_a_room_that_cannot_be_played_is_refused(ann, fields, code):
    assert await ann.refused("create", **fields) == code
    assert (await ann.hello(token=ann.welcome["token"]))["matches"] == []


async def test_a_player_who_repeats_a_nonce_gets_the_same_match(hall, connect, ann, bob):
    other = await connect(hall, token=ann.welcome["token"])
    match, same = await asyncio.gather(ann.create(nonce="n"), other.create(nonce="n"))
    assert match == same
    await bob.join(match)
    await make_moves([ann, bob], match, 2)
    assert await ann.create(nonce="n") == match
    assert (await (await connect(hall)).watch(match))["seq"] == 2


async def test_another_nonce_another_player_or_no_nonce_gets_a_new_match(ann, bob):
    matches = [await ann.create(nonce="n"), await ann.create(nonce=7), await bob.create(nonce="n")]
    assert len({*matches, await ann.create(), await ann.create()}) == 5


@pytest.mark.parametrize("kind", ["join", "watch"])
@pytest.mark.parametrize("match", ["00000000", "", "nonsense!", "{a}:*"])
async def test_an_unknown_match_is_refused(ann, kind, match):
    assert await ann.refused(kind, match=match) == "unknown_match"


@pytest.mark.parametrize("kind", ["join", "watch"])
async def test_a_match_id_may_be_typed_in_any_case_with_spaces_and_dashes(ann, bob, kind):
    match = await ann.create()
    assert (await bob.ok(kind, match=f" {match[:4].lower()} - {match[4:]} "))["match"] == match
    await bob.view(match)


async def test_a_full_match_turns_a_latecomer_away_with_nothing(hall, connect, duel):
    late = await connect(hall, "Cat")
    assert await late.refused("join", match=duel[0]) == "match_full"
    await late.ok("ping")
    assert late.seats == late.views == {}


async def test_ten_racing_for_one_seat_produce_one_winner(hall, connect, ann):
    match = await ann.create()
    racers = [await connect(hall, f"Racer {number}") for number in range(10)]
    replies = await asyncio.gather(*(racer.request("join", match=match) for racer in racers))
    assert sorted(reply.get("code", "ok") for reply in replies) == ["match_full"] * 9 + ["ok"]
    (winner,) = (racer for racer, reply in zip(racers, replies, strict=True) if reply["type"] == "ok")
    assert names(await winner.view(match, status="playing")) == ["Ann", winner.welcome["name"]]
    assert [racer for racer in racers if racer.seats] == [winner]


async def test_a_player_who_joins_twice_at_once_holds_one_seat(hall, connect, ann, bob):
    match = await ann.create(players=3)
    other = await connect(hall, token=bob.welcome["token"])
    for view in await asyncio.gather(bob.join(match), other.join(match)):
        assert names(view) == ["Ann", "Bob", None]


@pytest.mark.parametrize("finished", [False, True])
async def test_joining_your_own_match_sends_the_seat_and_whole_history_again(ann, bob, finished):
    match = await start_match([ann, bob])
    await make_moves([ann, bob], match, 2)
    if finished:
        await ann.act(match, "resign")
    history, heard = ann.events[match], len(ann.received)
    await ann.ok("join", match=match)
    await ann.until(lambda: any(m.get("events_from") == 0 and m["events"] == history for m in ann.received[heard:]))
    assert ann.seats[match] in ann.received[heard:]


async def test_a_seat_that_is_given_up_goes_to_another_player_with_another_key(hall, connect, ann, bob):
    match = await ann.create(players=3)
    await bob.join(match)
    await bob.ok("leave", match=match)
    cat, dan = await connect(hall, "Cat"), await connect(hall, "Dan")
    await cat.join(match)
    await dan.join(match)
    assert names(await ann.view(match, status="playing")) == ["Ann", "Cat", "Dan"]
    assert await bob.refused("act", **bob.action(match, "resign")) == "bad_signature"
    assert all(view["state"] is None for view in bob.messages("view"))


async def test_a_seat_given_up_on_one_connection_is_lost_on_all(hall, connect, ann, bob):
    other = await connect(hall, token=bob.welcome["token"])
    match = await ann.create(players=3)
    await bob.join(match)
    await other.view(match, seat=1)
    await bob.ok("leave", match=match)
    for name in ("Cat", "Dan"):
        await (await connect(hall, name)).join(match)
    await ann.view(match, status="playing")
    await ann.act(match, "resign")
    await other.create()
    assert all(view["state"] is None for view in other.messages("view"))


async def test_a_player_who_left_a_room_may_join_it_again(ann, bob):
    match = await ann.create(players=3)
    first = await bob.join(match)
    await bob.ok("leave", match=match)
    await bob.ok("join", match=match)
    assert names(await bob.view(match, lambda view: view["rev"] >= first["rev"] + 2)) == ["Ann", "Bob", None]


async def test_a_room_is_abandoned_when_its_last_person_leaves(ann, bob):
    match = await ann.create(players=3, bots=1)
    await bob.watch(match)
    await ann.ok("leave", match=match)
    view = await bob.view(match, status="over")
    assert (view["result"], view["state"]) == ({"ranks": None, "reason": "abandoned"}, None)
    assert await bob.refused("join", match=match) == "match_over"


async def test_a_seat_cannot_be_given_up_in_play(duel):
    match, mover, _ = duel
    assert await mover.refused("leave", match=match) == "already_started"
    await mover.act(match)


async def test_leaving_needs_a_role_in_the_match(ann, bob):
    assert await bob.refused("leave", match=await ann.create()) == "not_seated"


async def test_house_bots_pause_only_for_people(deployment, connect):
    bot = await connect(await deployment.serve(env={"TILEHALL_PACE": 3600}), "Program", bot=True)
    assert 1 in (await play_out([bot], await start_match([bot], "dominoes", bots=1)))["ranks"]
