import pytest

from tests.support.commands import fresh_prefix
from tilehall_server.store import Store


@pytest.fixture(params=["fakeredis", "redis"])
async def store(request):
    """An empty installation. Every test that uses it runs on fakeredis and on real Redis."""
    url = None if request.param == "fakeredis" else request.getfixturevalue("redis_url")
    store = await Store.open(url, fresh_prefix(), partitions=4)
    yield store
    await store.close()
