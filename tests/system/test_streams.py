"""The event stream, the featured channel, and spectators who do not keep up."""

import asyncio
import http.client
import socket

from tests.support.playing import by_turn, is_counted, make_moves, queue_match, start_match
from tests.support.processes import Process
from tests.support.sockets import Socket
from tests.support.streams import parse_events
from tests.support.waiting import PATIENCE, eventually


def history(views):
    return [event for view in views for event in view["events"]]


async def test_curl_prints_each_view_as_it_happens_and_ends_with_the_ratings(hall, ann, bob):
    match = await queue_match([ann, bob])
    with Process("curl", "-sSfN", "--noproxy", "*", f"{hall.url}/v1/matches/{match}/stream") as curl:
        for seq in range(3):
            await asyncio.to_thread(curl.expect, f'"status":"playing","seq":{seq}')
            await make_moves([ann, bob], match, 1)
        await ann.act(match, "resign")
        assert await asyncio.to_thread(curl.wait) == 0
    views = [view for _, view in parse_events(curl.stdout)]
    assert history(views) == ann.events[match]
    assert is_counted(views[-1])


async def test_a_stream_is_kept_alive_and_tells_proxies_not_to_hold_it(hall, stream, duel):
    events = await stream(hall, f"{duel[0][:4]}-{duel[0][4:]}".lower(), headers={"Origin": "https://example.org"})
    headers = events.response.headers
    assert headers["content-type"].startswith("text/event-stream")
    assert (headers["x-accel-buffering"], headers["access-control-allow-origin"]) == ("no", "*")
    await events.told("view", match=duel[0])
    assert events.text.startswith(":")
    await eventually(lambda: "\n:" in events.text.partition("data:")[2])


async def test_a_stream_resumes_on_any_gateway_with_only_the_missed_events(deployment, connect, stream):
    (first, second), _ = await deployment.start(gateways=2)
    sockets = [await connect(second, "Ann"), await connect(second, "Bob")]
    match = await start_match(sockets)
    before = await stream(first, match)
    await make_moves(sockets, match, 2)
    await before.told("view", seq=2)
    first.kill()
    await make_moves(sockets, match, 2)

    for options in ({"headers": {"Last-Event-ID": before.last_id}}, {"params": {"last_event_id": before.last_id}}):
        view = await (await stream(second, match, **options)).told("view")
        assert (view["events_from"], view["events"]) == (2, sockets[0].events[match][2:])


async def test_a_stream_of_a_finished_match_ends_and_tells_a_browser_not_to_come_back(hall, stream, duel):
    match, mover, _ = duel
    early = await stream(hall, match)
    await early.told("view")
    in_play = early.last_id
    await mover.act(match, "resign")
    late, resumed = await stream(hall, match), await stream(hall, match, headers={"Last-Event-ID": in_play})
    for events in (early, late, resumed):
        await events.ended()
        assert history(events.messages("view")) == mover.events[match]
        assert (await stream(hall, match, headers={"Last-Event-ID": events.last_id})).response.status_code == 204


async def test_an_event_id_that_makes_no_sense_gets_the_whole_history(hall, stream, duel):
    match, mover, _ = duel
    await mover.act(match)
    for nonsense in ("", "x", "-1", "999999", "9" * 5000, "1.5.x"):
        view = await (await stream(hall, match, headers={"Last-Event-ID": nonsense})).told("view")
        assert (view["events_from"], len(view["events"])) == (0, 1)


async def test_watchers_are_counted_across_gateways_and_streams_until_they_go(deployment, connect, stream):
    (near, far), _ = await deployment.start(gateways=2)
    ann = await connect(near, "Ann")
    match = await ann.create()
    events = await stream(near, match)
    await stream(far, match)
    await (await connect(far)).watch(match)
    await ann.view(match, watchers=3)
    await events.close()
    await ann.view(match, watchers=2)
    far.kill()
    await ann.view(match, watchers=0)


async def test_a_stream_shows_open_hands(hall, stream, ann, bob):
    match = await start_match([ann, bob], "dominoes", open_hands=True)
    hands = (await (await stream(hall, match)).told("view"))["state"]["hands"]
    assert hands == [ann.views[match]["state"]["hands"][0], bob.views[match]["state"]["hands"][1]]


async def test_a_gateway_with_open_streams_stops_cleanly(deployment, connect, stream):
    (gateway,), _ = await deployment.start()
    await (await stream(gateway, await (await connect(gateway, "Ann")).create())).told("view")
    await (await stream(gateway, "featured")).told("featured")
    assert await asyncio.to_thread(gateway.terminate) == 0
    assert "Traceback" not in gateway.stderr


async def test_the_featured_channel_follows_the_best_listed_match_and_moves_on(deployment, connect, stream, get):
    (near, far), _ = await deployment.start(gateways=2)
    sockets = ann, _ = [await connect(near, "Ann"), await connect(near, "Bob")]
    unlisted = await start_match(sockets, clock={"turn": 600})
    spectator, events = await connect(near), await stream(far, "featured")
    await spectator.ok("watch", match="featured")
    for viewer in (spectator, events):
        await viewer.told("featured", match=None)

    first = await start_match(sockets, listed=True)
    for viewer in (spectator, events):
        await viewer.told("featured", match=first)
    plain = await start_match(sockets, listed=True)
    timed = await start_match(sockets, listed=True, clock={"turn": 600})
    await make_moves(sockets, first, 1)
    await spectator.view(first, seq=1, seat=None)
    await ann.act(first, "resign")
    for viewer in (spectator, events):
        await viewer.told("featured", match=timed)
        await viewer.told("view", match=timed)
        assert [each["match"] for each in viewer.messages("featured")] == [None, first, timed]
        assert any(view["match"] == first and view["result"] for view in viewer.messages("view"))
    assert [each["match"] for each in (await get(far, "/v1/matches"))["matches"]] == [timed, plain]

    await spectator.ok("leave", match="featured")
    await make_moves(sockets, timed, 1)
    await events.told("view", match=timed, seq=1)
    await spectator.ok("ping")
    assert spectator.views[timed]["seq"] == 0
    assert unlisted not in events.text + str(spectator.received)


async def test_a_player_whose_match_is_featured_keeps_one_role_in_it(deployment, connect):
    server = await deployment.serve()
    sockets = ann, _ = [await connect(server, "Ann"), await connect(server, "Bob")]
    match = await start_match(sockets, listed=True)
    await ann.ok("watch", match="featured")
    await ann.told("featured", match=match)
    await make_moves(sockets, match, 1)
    await ann.ok("leave", match="featured")
    await make_moves(sockets, match, 1)
    assert {view["seat"] for view in ann.messages("view")} == {0}


def narrow_link(server):
    """A link for which the system buffers little, so that a reader who stops is soon felt by the server."""
    link = socket.socket()
    link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    link.settimeout(PATIENCE)
    link.connect(("127.0.0.1", server.port))
    return link


async def test_spectators_who_stop_reading_delay_nobody_and_skip_to_the_latest_view(hall, ann, bob):
    moves, match = 600, await start_match([ann, bob], "domemo-hard")
    spectator = await Socket.open(hall.ws, "json", sock=narrow_link(hall))
    await spectator.watch(match)
    spectator.connection.transport.pause_reading()
    reader = http.client.HTTPConnection("127.0.0.1", hall.port)
    reader.sock = narrow_link(hall)
    reader.request("GET", f"/v1/matches/{match}/stream")
    await ann.view(match, watchers=2)

    for _ in range(moves):
        await (await by_turn([ann, bob], match))[0].act(match, "guess 7x7 6x6")
    await by_turn([ann, bob], match)
    await ann.act(match, "resign")

    spectator.connection.transport.resume_reading()
    await spectator.view(match, status="over")
    await spectator.close()
    text = await asyncio.to_thread(lambda: reader.getresponse().read().decode())
    reader.close()
    for views in (spectator.messages("view"), [view for _, view in parse_events(text)]):
        assert history(views) == ann.events[match]
        assert len(views) < moves * 0.75
