"""The HTTP routes."""

import pytest


async def test_the_games_are_listed_with_their_player_counts(hall, http):
    games = (await http.get(f"{hall.url}/v1/games")).json()["games"]
    sizes = {game["name"]: game["players"] for game in games}
    assert (sizes["domemo"], sizes["domemo-hard"], sizes["dominoes"]) == ([2, 3, 4, 5], [2, 3, 4, 5], [2, 3, 4])
    assert all(game["title"] and game["summary"] for game in games)


async def test_a_match_in_play_is_served_as_the_spectator_sees_it(hall, connect, http, duel):
    match, mover, _ = duel
    await mover.act(match)
    watched = await (await connect(hall)).watch(match)
    response = await http.get(f"{hall.url}/v1/matches/{match[:4].lower()}-{match[4:]}")
    assert response.headers["content-type"].startswith("application/json")
    assert response.json() == watched
    assert response.json()["state"]["hands"] == [None, None]


async def test_an_abandoned_room_is_served_with_its_result(hall, http, ann):
    match = await ann.create()
    assert (await http.get(f"{hall.url}/v1/matches/{match}")).json()["status"] == "waiting"
    await ann.ok("leave", match=match)
    assert (await http.get(f"{hall.url}/v1/matches/{match}")).json()["result"]["reason"] == "abandoned"


@pytest.mark.parametrize("match", ["00000000", "short", "%7Ba%7D:*", "%00%FF", "x" * 1000], ids=lambda text: text[:9])
async def test_an_unknown_match_is_not_found(hall, http, match):
    response = await http.get(f"{hall.url}/v1/matches/{match}")
    assert (response.status_code, response.json()["code"]) == (404, "unknown_match")
    assert 0 < len(response.json()["message"]) < 200
