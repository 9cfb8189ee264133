"""Codecs, replies, and frames that are not requests."""

import asyncio
import json

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed

CODECS = ["msgpack", "json"]

# Each frame, and a word that its error must hold.
BAD_FRAMES = {
    "json": [
        ("", "JSON"),
        ('{"type": "ping"', "JSON"),
        ('{"type": "ping"} {}', "JSON"),
        ('{"type": "join", "match": "\\ud800"}', "JSON"),
        ('{"type": "ping", "id": 1e999}', "range"),
        ("[" * 2000 + "]" * 2000, "nested"),
        ("[" * 4000, "nested"),
        (b'{"type": "ping"}', "text"),
        (msgpack.packb({"type": "ping"}), "tilehall.v1.msgpack"),
    ],
    "msgpack": [
        (b"", "MessagePack"),
        (b"\xc1", "MessagePack"),
        (msgpack.packb({"type": "ping"})[:-1], "MessagePack"),
        (b"\xdd\xff\xff\xff\xff", "MessagePack"),
        (b"\x81\xa4type\xa2\xff\xfe", "MessagePack"),
        (b"\x91" * 4000 + b"\xc0", "nested"),
        (msgpack.packb({"type": "join", "match": b"00000000"}), "match"),
        ('{"type": "ping"}', "tilehall.v1.json"),
    ],
}
BAD_MESSAGES = [
    (None, "map"),
    (["ping"], "map"),
    ({}, "type"),
    ({"type": ["ping"]}, "type"),
    ({"type": "dance"}, "dance"),
    ({"type": "view"}, "view"),
    ({"type": "ping", "id": 1.5}, "id"),
    ({"type": "ping", "extra": json.loads("[" * 20 + "]" * 20)}, "nested"),
    ({"type": "join"}, "match"),
    ({"type": "watch", "match": 5}, "match"),
    ({"type": "create", "game": "domemo"}, "players"),
    ({"type": "create", "game": "domemo", "players": "2"}, "players"),
    ({"type": "create", "game": "domemo", "players": 2**64 - 1}, "players"),
    ({"type": "act", "match": "M", "seat": 0, "seq": 0, "move": "pass"}, "sig"),
    ({"type": "act", "match": "M", "seat": True, "seq": 0, "move": "pass", "sig": ""}, "seat"),
]


def ping_of_size(socket, size):
    frames = (socket.encode({"type": "ping", "id": "big", "pad": "x" * pad}) for pad in range(size - 50, size))
    return next(frame for frame in frames if len(frame) == size)


@pytest.mark.parametrize("codec", [*CODECS, None])
async def test_the_subprotocol_chooses_the_codec(hall, connect, codec):
    socket = await connect(hall, codec=codec)
    assert socket.connection.subprotocol == (codec and f"tilehall.v1.{codec}")
    assert await socket.request("ping", id=1) == {"type": "ok", "re": 1}


@pytest.mark.parametrize("codec", CODECS)
async def test_a_reply_carries_back_any_integer_or_string_id(hall, connect, codec):
    socket = await connect(hall, "Ann", codec=codec)
    for request_id in [0, -1, 2**63 - 1, "", "0", "é\n"]:
        assert (await socket.ok("create", id=request_id, game="domemo", players=2))["re"] == request_id


async def test_without_an_id_only_welcome_and_error_are_sent(hall, connect):
    socket = await connect(hall)
    await socket.send("hello", name="Ann")
    await socket.send("ping")
    await socket.send("create", game="domemo", players=2)
    await socket.send("join", match="00000000")
    await socket.until(lambda: socket.views and socket.messages("error"))
    last = await socket.ok("ping")
    assert [message for message in socket.received if "re" in message or message["type"] == "ok"] == [last]
    assert socket.welcome["name"] == "Ann"


async def test_unknown_fields_are_ignored(ann):
    await ann.ok("create", game="domemo", players=2, colour={"of": ["the", "felt"]})


@pytest.mark.parametrize("codec", CODECS)
async def test_a_bad_frame_is_told_its_fault_and_disturbs_nothing(hall, connect, duel, codec):
    match, mover, other = duel
    socket = await connect(hall, token=mover.welcome["token"], codec=codec)
    await socket.view(match)
    cases = BAD_FRAMES[codec] + [(socket.encode(message), cause) for message, cause in BAD_MESSAGES]
    for count, (frame, cause) in enumerate(cases):
        await socket.connection.send(frame)
        (error,) = await socket.until(lambda count=count: socket.messages("error")[count:])
        assert error["code"] == "bad_message" and cause in error["message"], (frame[:80], error)
    await socket.act(match)
    await other.view(match, seq=1)
    assert mover.messages("error") == other.messages("error") == []


async def test_an_invalid_request_still_gets_its_id_back(ann):
    assert await ann.refused("join") == await ann.refused("dance") == "bad_message"


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("fragmented", [False, True])
async def test_a_frame_over_4_kib_closes_only_its_own_socket(hall, connect, duel, codec, fragmented):
    match, mover, other = duel
    socket = await connect(hall, token=mover.welcome["token"], codec=codec)
    await socket.connection.send(ping_of_size(socket, 4096))
    await socket.until(lambda: {"type": "ok", "re": "big"} in socket.received)

    frame = ping_of_size(socket, 4097)
    with pytest.raises(ConnectionClosed):
        await socket.connection.send([frame[:3000], frame[3000:]] if fragmented else frame)
        await socket.until(lambda: False)
    assert socket.connection.close_code == 1009
    await mover.act(match)
    await other.view(match, seq=1)


async def test_text_that_is_not_utf_8_closes_the_socket_as_websockets_require(hall, connect):
    socket = await connect(hall, codec="json")
    await socket.connection.send(b'{"type": "\xff"}', text=True)
    with pytest.raises(ConnectionClosed):
        await socket.until(lambda: False)
    assert socket.connection.close_code == 1007


async def test_every_request_of_a_long_burst_gets_its_reply(ann):
    replies = await asyncio.gather(*(ann.ok("create", game="domemo", players=2) for _ in range(100)))
    assert len({reply["match"] for reply in replies}) == 100
