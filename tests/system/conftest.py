"""Players and matches in the shared hall."""

import httpx
import pytest

from tests.support.playing import by_turn, start_match
from tests.support.waiting import PATIENCE


@pytest.fixture
async def http():
    async with httpx.AsyncClient(trust_env=False, timeout=PATIENCE) as client:
        yield client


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
