"""Players and matches in the shared hall."""

import asyncio
import contextlib
import json

import httpx
import pytest

from tests.support.commands import Deployment
from tests.support.playing import by_turn, start_match
from tests.support.streams import Stream
from tests.support.waiting import PATIENCE


@pytest.fixture
async def http():
    async with httpx.AsyncClient(trust_env=False, timeout=PATIENCE) as client:
        yield client


@pytest.fixture
async def get(http):
    """`await get(server, path, **query)` is the JSON of an answer that must be 200. A `token` signs it in."""

    async def get(server, path, *, token=None, **query):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        response = await http.get(f"{server.url}{path}", params=query, headers=headers)
        assert response.status_code == 200, response.text
        if "ndjson" in response.headers["content-type"]:
            return [json.loads(line) for line in response.content.splitlines()]
        return response.json()

    return get


@pytest.fixture
async def stream(http):
    """`await stream(server, match)` opens a `Stream` that ends with the test."""
    streams = []

    async def stream(server, match, **options):
        streams.append(await Stream.open(http, f"{server.url}/v1/matches/{match}/stream", **options))
        return streams[-1]

    yield stream
    await asyncio.gather(*(each.close() for each in streams))


@pytest.fixture
def deployment_on_own_redis(own_redis):
    with contextlib.closing(Deployment(own_redis.url)) as deployment:
        yield deployment


@pytest.fixture
async def ann(hall, connect):
    return await connect(hall, "Ann")


@pytest.fixture
async def bob(hall, connect):
    return await connect(hall, "Bob", codec="json")


@pytest.fixture
async def duel(ann, bob):
    """A Domemo match that has just begun: its id, the socket to move, and the other."""
    match = await start_match([ann, bob])
    return match, *await by_turn([ann, bob], match)
