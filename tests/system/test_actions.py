"""Which actions count. A refused one must leave the match exactly as it was."""

import asyncio

import pytest

from tests.support.playing import by_turn, make_moves, start_match
from tests.support.relay import Relay
from tests.support.sockets import sign


async def assert_untouched(match, mover):
    await mover.act(match, "guess 7")
    assert [event["move"] for event in mover.events[match]] == ["guess 7"]


async def test_a_forged_signature_is_refused(duel):
    match, mover, _ = duel
    action = mover.action(match)
    fields = (match, action["seat"], 0, action["move"])
    for sig in ["", "0" * 64, "é" * 64, action["sig"][:-1], sign("", *fields), sign(mover.welcome["token"], *fields)]:
        assert await mover.refused("act", **action | {"sig": sig}) == "bad_signature", sig
    await assert_untouched(match, mover)


async def test_an_action_with_any_field_altered_is_refused(duel):
    match, mover, _ = duel
    action = mover.action(match, "guess 1")
    seats = [{"seat": seat} for seat in (1 - action["seat"], action["seat"] - 2, 2, 2**63 - 1)]
    for change in [{"move": "guess 2"}, {"move": "GUESS 1"}, {"seq": 1}, {"match": f"{match} "}, *seats]:
        assert await mover.refused("act", **action | change) == "bad_signature", change
    await assert_untouched(match, mover)


async def test_one_seats_key_cannot_move_for_another(duel):
    match, mover, other = duel
    for move in ("guess 1", "resign"):
        action = other.action(match, move, seat=mover.seats[match]["seat"])
        assert await other.refused("act", **action) == await mover.refused("act", **action) == "bad_signature"
    await assert_untouched(match, mover)


async def test_neither_an_action_nor_a_key_is_good_in_another_match(ann, bob):
    first, second = await start_match([ann, bob]), await start_match([ann, bob])
    captured = ann.action(first, "resign") | {"match": second}
    signed_afresh = captured | {"sig": sign(ann.seats[first]["key"], second, 0, 0, "resign")}
    assert await ann.refused("act", **captured) == await ann.refused("act", **signed_afresh) == "bad_signature"
    await assert_untouched(second, (await by_turn([ann, bob], second))[0])


async def test_an_action_cannot_be_replayed_at_a_later_turn(ann, bob, duel):
    match, mover, _ = duel
    captured = await mover.act(match)
    while (await by_turn([ann, bob], match))[0] is not mover:
        await make_moves([ann, bob], match, 1)
    assert await mover.refused("act", **captured | {"seq": mover.views[match]["seq"]}) == "bad_signature"
    await mover.act(match)


async def test_the_signature_alone_decides_who_may_move(hall, connect, duel):
    match, mover, _ = duel
    courier = await connect(hall, "Cat")
    await courier.ok("act", **mover.action(match))
    await mover.view(match, seq=1)
    await courier.ok("ping")
    assert courier.seats == courier.views == {}


async def test_the_signature_covers_the_id_and_move_as_they_were_typed(duel):
    match, mover, _ = duel
    typed = {"match": f"{match[:4]}-{match[4:]}".lower(), "seat": mover.seats[match]["seat"], "seq": 0}
    typed["move"] = " GUESS  5"
    for _ in range(2):
        await mover.ok("act", **typed, sig=sign(mover.seats[match]["key"], **typed))
    await mover.view(match, seq=1)
    assert mover.events[match][0]["move"] == "guess 5"


async def test_a_duplicate_is_harmless_at_any_time(hall, connect, ann, bob):
    match = await start_match([ann, bob])
    actions = await make_moves([ann, bob], match, 3)
    for action in reversed(actions):
        await ann.ok("act", **action)
    actions.append(await ann.act(match, "resign"))
    for action in actions:
        await bob.ok("act", **action)
    view = await (await connect(hall)).watch(match)
    assert [event["move"] for event in view["events"]] == [action["move"] for action in actions]


async def test_a_duplicate_needs_its_signature_too(duel):
    match, mover, _ = duel
    assert await mover.refused("act", **await mover.act(match) | {"sig": "0" * 64}) == "bad_signature"


async def test_two_sockets_racing_for_one_turn_produce_one_move(hall, connect, duel):
    match, mover, other = duel
    twin = await connect(hall, token=mover.welcome["token"])
    await twin.view(match)
    actions = [mover.action(match, "guess 6"), twin.action(match, "guess 7")]
    replies = await asyncio.gather(mover.request("act", **actions[0]), twin.request("act", **actions[1]))
    codes = [reply.get("code", "ok") for reply in replies]
    assert sorted(codes) == ["ok", "stale"]
    await other.view(match, seq=1)
    await other.act(match, "resign")
    assert [event["move"] for event in other.events[match]] == [actions[codes.index("ok")]["move"], "resign"]


@pytest.mark.parametrize("seq", [-1, 1, 2**63 - 1])
async def test_a_wrong_seq_is_stale(duel, seq):
    match, mover, _ = duel
    assert await mover.refused("act", **mover.action(match, seq=seq)) == "stale"
    await assert_untouched(match, mover)


async def test_a_move_out_of_turn_is_refused(duel):
    match, mover, other = duel
    assert await other.refused("act", **other.action(match, "guess 1")) == "not_your_turn"
    await assert_untouched(match, mover)


async def test_after_an_illegal_move_the_seat_chooses_again(duel):
    match, mover, _ = duel
    for move in ["guess 8", "pass", "play 6-6 left", "", "timeout", "guess 1\nguess 2", "🀄" * 200]:
        assert await mover.refused("act", **mover.action(match, move)) == "illegal_move", move
    await assert_untouched(match, mover)


async def test_a_seat_may_resign_out_of_turn_and_then_the_match_is_over(duel):
    match, mover, other = duel
    await other.act(match, "resign")
    view = await mover.view(match, status="over", turn=None, legal=[])
    assert view["result"] == {"ranks": [1, 2] if view["seat"] == 0 else [2, 1], "reason": "last_seat"}
    assert [player["left"] for player in view["players"]] == [seat != view["seat"] for seat in (0, 1)]
    for seq in (0, 1):
        assert await mover.refused("act", **mover.action(match, "guess 1", seq=seq)) == "match_over"


async def test_no_move_is_taken_before_play_starts(ann):
    assert await ann.refused("act", **ann.action(await ann.create(), "resign")) == "not_started"


async def test_an_action_for_an_unknown_match_is_refused(ann):
    assert await ann.refused("act", match="00000000", seat=0, seq=0, move="pass", sig="0") == "unknown_match"


async def test_a_player_whose_link_drops_on_the_winning_move_can_learn_the_result(hall, connect, bob):
    async with Relay(hall.ws) as relay:
        ann = await connect(relay.url, "Ann")
        match = await start_match([ann, bob])
        while True:
            mover, _ = await by_turn([ann, bob], match)
            hand = bob.views[match]["state"]["hands"][0]
            if mover is ann and len(hand) == 1:
                break
            await mover.act(match, f"guess {hand[0] if mover is ann else 1}")
        winning = ann.action(match, f"guess {hand[0]}")
        relay.freeze(requests=False)
        await ann.send("act", **winning)
        await bob.view(match, status="over")
        relay.cut()
    assert ann.views[match]["status"] == "playing"

    back = await connect(hall, token=ann.welcome["token"])
    await back.ok("act", **winning)
    assert (await back.join(match))["result"] == {"ranks": [1, 2], "reason": "out"}
