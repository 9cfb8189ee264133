"""Gateways with their limits on, and visitors who each come from a loopback address of their own."""

import asyncio
import contextlib
import itertools

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.commands import Tilehall, fresh_prefix
from tests.support.sockets import Socket
from tests.support.waiting import PATIENCE, block_until

PROXY = "127.0.9.1"
COUNTS = {"max-watches": 3, "max-matches": 4, "max-address-sockets": 12, "trusted-proxies": "127.0.9.0/24,10.0.0.0/8"}
BURSTS = {"message": 40, "reaction": 2, "connection": 20, "identity": 4, "room": 6, "guess": 3, "request": 55}
_addresses = (f"127.1.{number // 250}.{number % 250 + 1}" for number in itertools.count())


class Address:
    """Opens sockets and makes HTTP requests from one address, with these headers."""

    def __init__(self, server, host, headers):
        self.server, self.host, self.headers = server, host, headers
        self.sockets, self.writers = [], []
        transport = httpx.AsyncHTTPTransport(local_address=host, verify=False)
        self.http = httpx.AsyncClient(base_url=server.url, transport=transport, headers=headers, timeout=PATIENCE)

    async def connect(self, name=None, **hello):
        socket = await Socket.open(self.server.ws, local_addr=(self.host, 0), additional_headers=self.headers)
        self.sockets.append(socket)
        if name is not None or hello:
            await socket.hello(name, **hello)
        return socket

    async def handshake(self):
        """The status that a websocket gets. One that opens is closed again."""
        try:
            await (await self.connect()).close()
        except InvalidStatus as refused:
            assert b'"code":' in refused.response.body and b'"message":' in refused.response.body
            return refused.response.status_code
        return 101

    async def tcp(self):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port, local_addr=(self.host, 0))
        self.writers.append(writer)
        return reader, writer

    async def close(self):
        for writer in self.writers:
            writer.close()
        await asyncio.gather(self.http.aclose(), *(socket.close() for socket in self.sockets))


async def closed_with(socket):
    with pytest.raises(ConnectionClosed):
        await socket.until(lambda: False)
    return socket.connection.close_code


@pytest.fixture
async def address():
    """`address(server)` is one that no test has used. `forwarded` is the X-Forwarded-For of a `host`, or the proxy."""
    made = []

    def address(server, host=None, forwarded=None):
        headers = {"X-Forwarded-For": forwarded} if forwarded else {}
        made.append(Address(server, host or (PROXY if forwarded else next(_addresses)), headers))
        return made[-1]

    yield address
    await asyncio.gather(*(each.close() for each in made))


@pytest.fixture(scope="session")
def storage(redis_url):
    return "--redis", redis_url, "--prefix", fresh_prefix()


@contextlib.contextmanager
def limited(*arguments, **variables):
    with Tilehall(*arguments, "--port", 0, env={"TILEHALL_RATE_LIMITS": None} | variables) as server:
        block_until(server.ready().is_healthy)
        yield server
        assert server.running and "Traceback" not in server.stderr, server.report()


@pytest.fixture(scope="session")
def usual(storage):
    """Everything, with the default limits. Its worker and house bots serve the other gateways too."""
    with limited("serve", *storage) as server:
        yield server


@pytest.fixture(scope="session")
def strict(storage, usual):
    """Small limits, set by flags. An allowance does not grow back within a test."""
    settings = COUNTS | {f"{name}-rate": f"0.001/{burst}" for name, burst in BURSTS.items()}
    with limited("gateway", *storage, *(f"--{name}={value}" for name, value in settings.items())) as server:
        yield server


@pytest.fixture(scope="session")
def brisk(storage, usual):
    """The same limits, set by variables. Each allowance grows back by two a second."""
    settings = COUNTS | {f"{name}-rate": f"2/{burst}" for name, burst in BURSTS.items()}
    variables = {f"TILEHALL_{name.upper().replace('-', '_')}": value for name, value in settings.items()}
    with limited("gateway", *storage, **variables) as server:
        yield server


@pytest.fixture(params=["strict", "brisk"])
def either(request):
    return request.getfixturevalue(request.param)
