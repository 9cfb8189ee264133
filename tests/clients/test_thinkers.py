import asyncio

import msgspec
import psutil
import pytest

from tests.support.processes import has_ended
from tests.support.waiting import eventually
from tilehall import Client
from tilehall.bots.thinkers import Thinkers
from tilehall_protocol.games import GAMES


def thinkers_of(process):
    return [child for child in process.children() if "tilehall.bots.thinker" in child.cmdline()]


async def first_turn(client, level="medium"):
    match = await client.create("domemo-hard", bots=1, level=level)
    return match, await match.turn()


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
async def test_each_level_plays_each_game_on_a_server(hall, level):
    async with Client(hall.url, name="Tester", bot=True) as client:
        for name, game in GAMES.items():
            match = await client.create(name, game.sizes[0], bots=game.sizes[0] - 1, level=level)
            while (view := await match.turn()) and not any(event.seq and event.seat for event in view.events):
                await match.act(view.legal[0])
            assert {who.level for who in match.view.players} == {None, level}
            assert any(event.seq and event.seat for event in match.view.events)


async def test_an_answer_that_nobody_waits_for_is_not_given_to_the_next_view(hall):
    async with Client(hall.url, name="Tester", bot=True) as client:
        _, view = await first_turn(client)
    thinkers = Thinkers()
    await thinkers.choose("random", view)
    abandoned = asyncio.create_task(thinkers.choose("random", msgspec.structs.replace(view, legal=["old"])))
    await asyncio.sleep(0)
    abandoned.cancel()
    await asyncio.wait([abandoned])
    assert await thinkers.choose("random", msgspec.structs.replace(view, legal=["new"])) == "new"
    await thinkers.close()


async def test_a_thinker_that_dies_is_replaced_and_none_outlives_its_server(deployment):
    serve = await deployment.serve()
    async with Client(serve.url, name="Tester", bot=True) as client:
        for kill in (True, False):
            match, _ = await first_turn(client, "easy")
            await match.act("guess 7x7")
            await match.turn()
            [thinker] = thinkers_of(psutil.Process(serve.pid))
            if kill:
                thinker.kill()
    serve.kill()
    await eventually(lambda: has_ended(thinker))
