import asyncio
from types import SimpleNamespace

import pytest

from tests.clients.scripted import MATCH, error, ok, seated, soon, view
from tests.support.waiting import eventually
from tilehall import Refusal
from tilehall.bots.house import run_house_bots

DRAW = {"game": "dominoes", "legal": ["draw"]}


class Seats:
    """Each `claim` answers with the next thing that the test has put in `answers`."""

    def __init__(self, *answers):
        self.answers, self.released = asyncio.Queue(), 0
        for answer in answers:
            self.answers.put_nowait(answer)

    async def claim(self):
        answer = await self.answers.get()
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def release(self):
        self.released += 1


def reservation(player="P1"):
    return SimpleNamespace(player=player, match=MATCH, token=f"token-of-{player}", level="medium")


async def seat_bot(peer):
    hello = await peer.welcome(MATCH)
    await peer.send(ok(await peer.expect("join"), match=MATCH), seated(), view(**DRAW))
    return hello


async def test_a_seat_is_played_until_it_is_no_longer_held(script):
    seats = Seats([reservation()])
    script.start(run_house_bots(seats, script.url))
    peer = await script.accept()
    assert (await seat_bot(peer))["token"] == "token-of-P1"
    action = await peer.expect("act")
    seats.answers.put_nowait(Refusal("unavailable", "Redis is away."))
    seats.answers.put_nowait([reservation()])
    await eventually(seats.answers.empty)
    await peer.send(ok(action), view(1, **DRAW))
    assert (await peer.expect("act"))["seq"] == 1
    seats.answers.put_nowait([])
    await soon(peer.connection.wait_closed())


async def test_a_seat_that_fails_is_tried_again_and_stops_no_other_and_logs_no_token(script, caplog):
    seats = Seats([reservation()])
    script.start(run_house_bots(seats, script.url))
    sound = await script.accept()
    await seat_bot(sound)
    action = await sound.expect("act")
    seats.answers.put_nowait([reservation(), reservation("P2")])
    failing = await script.accept()
    await failing.send(error(await failing.expect("hello"), "bad_token", "Who is token-of-P2?"))
    assert (await seat_bot(await script.accept()))["token"] == "token-of-P2"
    await sound.send(ok(action), view(1, **DRAW))
    assert (await sound.expect("act"))["seq"] == 1
    assert "will try again" in caplog.text
    assert "token-of" not in caplog.text


async def test_cancelling_closes_the_links_and_releases_the_seats(script):
    seats = Seats([reservation()])
    running = script.start(run_house_bots(seats, script.url))
    peer = await script.accept()
    await seat_bot(peer)
    await peer.expect("act")
    running.cancel()
    await soon(asyncio.wait([running]))
    await soon(peer.connection.wait_closed())
    assert (running.cancelled(), seats.released) == (True, 1)


async def test_an_unexpected_error_from_claim_is_raised_as_it_is(script):
    seats = Seats(KeyError("broken"))
    with pytest.raises(KeyError, match="broken"):
        await run_house_bots(seats, script.url)
    assert seats.released == 1


async def test_a_move_takes_at_least_the_pace(script):
    script.start(run_house_bots(Seats([reservation()]), script.url, pace=0.2))
    peer, clock = await script.accept(), asyncio.get_running_loop().time
    before = clock()
    await seat_bot(peer)
    await peer.expect("act")
    assert clock() - before >= 0.19
