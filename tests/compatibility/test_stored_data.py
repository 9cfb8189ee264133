"""What format 1 stored opens whole, and play goes on."""

import asyncio
import shutil

import httpx

from tests.compatibility.samples import FOLDER, lasting, lost, page_of, sample
from tests.support.playing import is_counted, play_out, rated_win
from tilehall.identities import Identities, server_key

EXPECTED = sample("expected.json")
TOKENS = EXPECTED["tokens"]


async def test_players_find_everything_as_they_left_it_and_play_on(old_hall, connect):
    async with httpx.AsyncClient(base_url=old_hall.url, trust_env=False, timeout=30) as http:
        for path, page in EXPECTED["pages"].items():
            assert lost(page, page_of(await http.get(path)), path=path) == []
        for path, page in EXPECTED["shapes"].items():
            assert lost(page, page_of(await http.get(path)), values=False, path=path) == []
        listed = {each["match"] for each in page_of(await http.get("/v1/matches"))["matches"]}
        assert listed >= set(EXPECTED["playing"].values())

    sockets = {name: await connect(old_hall, token=TOKENS[name]) for name in ("Ann", "Bob", "Cy", "Di")}
    for whose, old in EXPECTED["views"].items():
        socket = sockets[whose.split()[0]]
        assert lost(lasting(old), lasting(await socket.view(old["match"]))) == []
        assert lost(old["events"], socket.events[old["match"]]) == []
    for match in EXPECTED["playing"].values():
        result = await play_out([socket for socket in sockets.values() if match in socket.seats], match)
        assert result["ranks"] and result["reason"] != "last_seat"
    for room in EXPECTED["waiting"].values():
        assert (await sockets["Bob"].join(room))["players"][0]["name"] == "Ann"

    (was,) = [each for each in EXPECTED["pages"]["/v1/leaderboard/domemo"]["players"] if each["name"] == "Ann"]
    view = sockets["Ann"].views[await rated_win(sockets["Ann"], sockets["Bob"])]
    rating = view["players"][view["seat"]]["rating"]
    assert not rating["provisional"]
    assert rating["value"] == was["rating"]
    assert await (await connect(old_hall)).refused("hello", token=TOKENS["Mal"]) == "banned"


async def test_what_waited_in_inboxes_and_outboxes_is_carried_out(old_hall, connect):
    waited = EXPECTED["unsettled"]
    fay, hal = [await connect(old_hall, token=TOKENS[name]) for name in ("Fay", "Hal")]
    await fay.view(waited["moving"], seq=1)
    await fay.view(waited["formed"], status="playing")
    await fay.join(waited["rated"])
    assert (await fay.view(waited["rated"], is_counted))["status"] == "over"
    await hal.view(waited["reserved"], status="playing")
    assert (await play_out([hal], waited["reserved"]))["ranks"]

    zoe = await connect(old_hall, token=EXPECTED["renewed"])
    assert [view["players"][0]["name"] for view in await zoe.until(lambda: list(zoe.views.values()))] == ["Zoë"]
    assert await (await connect(old_hall)).refused("hello", token=TOKENS["Zoë"]) == "bad_token"

    # The stored ticket's gateway is dead, so nobody may be seated with it.
    await fay.queue("domemo", 5)
    await fay.told("queued", players=5, waiting=1)


async def test_a_record_verifies(tilehall):
    verify = tilehall("verify", FOLDER / "record.json")
    assert await asyncio.to_thread(verify.wait) == 0


def test_an_identities_file_opens(tmp_path):
    shutil.copy(FOLDER / "identities.json", tmp_path)
    assert Identities(tmp_path, print).get(server_key("localhost:8000"), "Ann").token == TOKENS["Ann"]


def test_a_comparison_allows_additions_and_nothing_else():
    old = {"a": [{"b": 1}], "c": None}
    assert lost(old, {"a": [{"b": 1, "new": 2}], "c": None, "d": 3}) == []
    assert lost(old, {"a": [{"b": 2.5}, {}], "c": "x"}, values=False) == []
    assert lost(old, {"a": [{"b": 2}], "c": None}) == [".a[0].b was 1, and is 2"]
    assert lost(old, {"a": [{"b": "1"}]}, values=False) == [".c is gone", ".a[0].b was 1, and is '1'"]
