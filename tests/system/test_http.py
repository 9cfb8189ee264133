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


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("/v1/matches/00000000/stream", "unknown_match"),
        ("/v1/matches/%00%FF/stream", "unknown_match"),
        ("/v1/matches/00000000/replay", "unknown_match"),
        ("/v1/matches?game=chess", "unknown_game"),
        ("/v1/leaderboard/chess", "unknown_game"),
        ("/v1/leaderboard/%7Bdomemo%7D:*", "unknown_game"),
        ("/v1/games/chess/records", "unknown_game"),
        ("/v1/players/nobody", "unknown_player"),
        ("/v1/players/%7D%00%FF*", "unknown_player"),
        (f"/v1/players/{'x' * 1000}/records", "unknown_player"),
    ],
    ids=lambda text: text[:30],
)
async def test_what_does_not_exist_is_not_found(hall, http, path, code):
    response = await http.get(hall.url + path)
    assert (response.status_code, response.json()["code"]) == (404, code)
    assert 0 < len(response.json()["message"]) < 200


async def test_a_bad_parameter_is_refused_by_name(hall, http, ann):
    player = f"/v1/players/{ann.welcome['player']}"
    paging = {
        "limit": ["0", "101", "-1", "ten", "1.5", "²", "9" * 5000],
        "cursor": ["?", "-1", "nan", "\0", "9" * 5000],
    }
    since = {"since": ["yesterday", "nan", "(1", "\0"]}
    routes = {
        "/v1/matches": paging | {"status": ["over", "<b>"]},
        "/v1/leaderboard/domemo": paging | {"provisional": ["maybe"]},
        player: paging,
        f"{player}/records": since,
        "/v1/games/domemo/records": since,
    }
    for path, parameters in routes.items():
        for name, values in parameters.items():
            for value in values:
                response = await http.get(hall.url + path, params={name: value})
                assert response.status_code == 400, (path, name, value[:20], response.text)
                error = response.json()
                assert error["code"] == "bad_message" and name in error["message"] and len(error["message"]) < 200


@pytest.mark.parametrize("route", ["", "/records"])
async def test_a_page_of_any_origin_may_send_a_token_and_a_wrong_one_is_refused(hall, http, ann, route):
    url = f"{hall.url}/v1/players/{ann.welcome['player']}{route}"
    for token in (ann.welcome["token"][:-1], "x"):
        response = await http.get(url, headers={"Authorization": f"Bearer {token}"})
        assert (response.status_code, response.json()["code"]) == (401, "bad_token")
    asking = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "authorization"}
    assert (await http.options(url, headers={"Origin": "https://example.org"} | asking)).status_code == 200
