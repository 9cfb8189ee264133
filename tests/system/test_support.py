"""The other tests are only as good as the checks and faults that they rely on."""

import asyncio
import json
import os
import sys
from pathlib import Path

import psutil
import pytest
import redis
from websockets.asyncio.server import serve

from tests.support.processes import Process, has_ended
from tests.support.relay import Relay
from tests.support.sockets import Socket, sign
from tests.support.waiting import block_until, eventually

ROOT = Path(__file__).parents[2]


def view(seq, events, events_from, seat=None):
    events = [{"seq": each, "move": "pass"} for each in events]
    return {"type": "view", "match": "M", "seat": seat, "seq": seq, "events": events, "events_from": events_from}


@pytest.mark.parametrize(
    ("messages", "complaint"),
    [
        ([view(2, [1, 2], 0), view(1, [1], 0)], "seq went back"),
        ([view(1, [1], 0), view(3, [3], 2)], "1 events came before"),
        ([view(1, [1], 0), view(2, [1, 2], 1)], "do not lead"),
        ([view(0, [], 0, seat=1)], "before its `seated`"),
        ([{"type": "ok", "re": 1}] * 2, "second reply"),
    ],
)
async def test_the_raw_socket_catches_a_server_that_breaks_the_protocol(messages, complaint):
    async def misbehave(connection):
        for message in messages:
            await connection.send(json.dumps(message))

    async with serve(misbehave, "127.0.0.1", 0) as server:
        socket = await Socket.open(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", None)
        with pytest.raises(AssertionError, match=complaint):
            await socket.until(lambda: False)


def test_the_raw_socket_signs_as_the_reference_does():
    assert sign("k3y", "M1", 0, 4, "guess 5") == "0ee3c1a31dc9babe2bb24b1f8235cc93ea45cab8398b3be2df7d00108942fba9"


async def test_a_relay_holds_back_frozen_replies_and_drops_cut_links(redis_url, tmp_path):
    async with Relay(redis_url) as relay, redis.asyncio.from_url(redis_url) as direct:
        reader, writer = await asyncio.open_connection("127.0.0.1", relay.port)
        await eventually(lambda: relay.accepted)
        relay.freeze(requests=False)
        writer.write(f"SET {tmp_path.name} 1\r\n".encode())
        reply = asyncio.create_task(reader.readline())
        await eventually(lambda: direct.get(tmp_path.name))
        await direct.delete(tmp_path.name)
        assert not reply.done()
        relay.thaw()
        assert await reply == b"+OK\r\n"
        relay.cut()
        assert await reader.read() == b""
        writer.close()


def test_a_restarted_redis_has_what_it_acknowledged(own_redis):
    with redis.from_url(own_redis.url) as before, redis.from_url(own_redis.url) as after:
        before.set("tile", "6-6")
        own_redis.restart()
        assert after.get("tile") == b"6-6"


def test_a_child_ends_even_if_the_test_run_is_killed(tmp_path):
    script = "from tests.support.processes import *; p = Process('sleep', 600); print(p.pid, flush=True); p.wait()"
    with Process(sys.executable, "-c", script, cwd=ROOT, env=os.environ | {"TMPDIR": str(tmp_path)}) as run:
        child = psutil.Process(int(run.expect(r"^\d+\n")[0]))
        run.kill()
        block_until(lambda: has_ended(child))


def test_a_skip_is_a_failure_in_ci(tmp_path):
    (tmp_path / "test_one.py").write_text("import pytest\ndef test_one(): pytest.skip()")
    (tmp_path / "test_all.py").write_text("import pytest\npytest.importorskip('nothing_of_this_name')")
    env = os.environ | {"CI": "true", "PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    arguments = ["-p", "tests.conftest", "--continue-on-collection-errors"]
    with Process(sys.executable, "-m", "pytest", *arguments, cwd=tmp_path, env=env) as run:
        assert run.wait() == 1
        assert "1 failed, 1 error" in run.stdout
