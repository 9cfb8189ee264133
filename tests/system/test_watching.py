"""Spectators, and who is shown which hands."""

import json

import pytest

from tests.support.playing import make_moves, play_out, start_match


def hands_shown(socket, match):
    """The seats whose hands were in any view before the end."""
    views = [view for view in socket.messages("view", match) if view["status"] == "playing"]
    return {seat for view in views for seat, hand in enumerate(view["state"]["hands"]) if hand is not None}


@pytest.mark.parametrize("game", ["domemo", "domemo-hard", "dominoes", "dominoes-block"])
async def test_each_viewer_is_sent_only_the_hands_that_the_rules_allow(hall, connect, ann, bob, game):
    spectator, match = await connect(hall), await start_match([ann, bob], game)
    await spectator.watch(match)
    result = await play_out([ann, bob], match)
    assert (await spectator.view(match, status="over"))["result"] == result

    seen = [hands_shown(socket, match) for socket in (ann, bob, spectator)]
    assert seen == ([{0}, {1}, set()] if "dominoes" in game else [{1}, {0}, set()])
    for socket, seat in [(ann, 0), (bob, 1), (spectator, None)]:
        assert None not in socket.views[match]["state"]["hands"]
        for view in socket.messages("view"):
            assert bool(view["legal"]) == (seat is not None and view["turn"] == seat)
            if view["status"] == "playing":
                assert all(event["seat"] == seat for event in view["events"] if "tile" in event)


async def test_partners_are_shown_each_finished_hand_but_no_live_one_and_no_seed(hall, connect, http):
    sockets, spectator = [await connect(hall, f"Seat {seat}") for seat in range(4)], await connect(hall)
    # The first hand cannot reach this: its 6-6 is laid, which leaves 156 pips.
    match = await start_match(sockets, "dominoes-partners", target=157)
    await spectator.watch(match)
    while sockets[0].views[match]["state"]["deal"] == 1:
        await make_moves(sockets, match, 1)
    await spectator.view(match, seq=sockets[0].views[match]["seq"])

    viewers, address = [*sockets, spectator], f"{hall.url}/v1/matches/{match}"
    assert [hands_shown(socket, match) for socket in viewers] == [{0}, {1}, {2}, {3}, set()]
    score, *others = (socket.events[match][-1] for socket in viewers)
    assert others == [score] * 4 and score["move"] == "score" and any(score["hands"])
    sent = json.dumps([socket.received for socket in viewers]) + (await http.get(address)).text

    await sockets[2].act(match, "resign")
    assert (await spectator.view(match, status="over"))["result"] == {"ranks": [3, 1, 3, 1], "reason": "last_seat"}
    assert (await http.get(address)).json()["seed"] not in sent


async def test_no_seed_and_no_other_players_key_or_token_is_sent_in_play(hall, connect, http, ann, bob):
    spectator, match = await connect(hall), await start_match([ann, bob])
    await spectator.watch(match)
    await make_moves([ann, bob], match, 3)
    address = f"{hall.url}/v1/matches/{match}"
    sent = json.dumps([bob.received, spectator.received]) + (await http.get(address)).text
    await ann.act(match, "resign")
    record = await http.get(address)
    assert record.json()["seed"] not in sent
    for secret in (ann.seats[match]["key"], ann.welcome["token"]):
        assert secret not in sent + record.text + hall.stdout + hall.stderr


async def test_open_hands_shows_spectators_every_hand_and_tells_the_seats(hall, connect, ann, bob):
    spectator, match = await connect(hall), await start_match([ann, bob], open_hands=True)
    await spectator.watch(match)
    assert (hands_shown(spectator, match), hands_shown(ann, match)) == ({0, 1}, {1})
    assert ann.views[match]["open_hands"] and bob.views[match]["open_hands"]


async def test_a_late_spectator_gets_the_whole_history_and_then_each_event_once(hall, connect, ann, bob):
    spectator, match = await connect(hall), await start_match([ann, bob])
    await make_moves([ann, bob], match, 3)
    assert len((await spectator.watch(match))["events"]) == 3
    await make_moves([ann, bob], match, 2)
    await spectator.view(match, seq=5)
    assert [event for view in spectator.messages("view") for event in view["events"]] == ann.events[match]


async def test_leaving_stops_a_watch_and_needs_no_hello(hall, connect, duel):
    match, mover, _ = duel
    leaver, stayer = await connect(hall), await connect(hall)
    await leaver.watch(match)
    await stayer.watch(match)
    await leaver.ok("leave", match=match)
    await mover.act(match)
    await stayer.view(match, seq=1)
    await leaver.ok("ping")
    assert leaver.views[match]["seq"] == 0


async def test_a_seat_replaces_a_watch(ann, bob):
    match = await ann.create()
    await bob.watch(match)
    await bob.join(match)
    await ann.view(match, status="playing")
    await make_moves([ann, bob], match, 3)
    roles = [view["seat"] for view in bob.messages("view")]
    assert set(roles[roles.index(1) :]) == {1}


async def test_a_refused_join_leaves_the_watch_in_place(hall, connect, duel):
    match, mover, _ = duel
    late = await connect(hall, "Cat")
    await late.watch(match)
    assert await late.refused("join", match=match) == "match_full"
    await mover.act(match)
    await late.view(match, seq=1, seat=None)


async def test_watching_your_own_match_changes_nothing(ann, bob):
    match = await start_match([ann, bob], open_hands=True)
    await ann.ok("watch", match=match)
    await make_moves([ann, bob], match, 2)
    assert {view["seat"] for view in ann.messages("view")} == {0}


async def test_a_table_sees_who_is_connected_and_how_many_watch(hall, connect, ann, bob):
    spectator, match = await connect(hall), await start_match([ann, bob])
    await spectator.watch(match)
    await ann.view(match, lambda view: view["players"][1]["connected"], watchers=1)
    await spectator.close()
    await bob.close()
    await ann.view(match, lambda view: not view["players"][1]["connected"], watchers=0, seq=0)
