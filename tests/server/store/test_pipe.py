import asyncio

import pytest
from redis import exceptions

from tests.support.commands import fresh_prefix
from tilehall_server.store import pipe as module
from tilehall_server.store.address import settings_of
from tilehall_server.store.pipe import Pipe


@pytest.fixture
async def pipe(redis_url):
    pipe = Pipe(settings_of(redis_url), None)
    yield pipe
    pipe.close()


async def test_each_caller_gets_its_own_reply_whatever_becomes_of_the_others(pipe):
    key = fresh_prefix()
    calls = [pipe.call("ECHO", "a"), pipe.call("NONSENSE"), pipe.call("ECHO", "b"), pipe.call("GET", key)]
    calls += [pipe.call("EXISTS", key), pipe.call("EVALSHA", "0" * 40, 0), pipe.call("ECHO", b"\xff" * 300_000)]
    calls.pop(2).cancel()
    echo, nonsense, nothing, zero, script, large = await asyncio.gather(*calls, return_exceptions=True)
    assert (echo, nothing, zero, large) == (b"a", None, 0, b"\xff" * 300_000)
    assert (type(nonsense), type(script)) == (exceptions.ResponseError, exceptions.NoScriptError)


async def test_silence_fails_every_call_and_closes_the_pipe(redis_url, monkeypatch):
    monkeypatch.setattr(module, "TIMEOUT", 0.1)
    pipe = Pipe(settings_of(redis_url), None)
    failures = await asyncio.gather(pipe.call("BLPOP", fresh_prefix(), 0), pipe.call("PING"), return_exceptions=True)
    assert [type(each) for each in failures] == [exceptions.TimeoutError] * 2
    with pytest.raises(exceptions.TimeoutError):
        await pipe.call("PING")


@pytest.mark.parametrize("wrong", [{"db": 999}, {"username": "nobody", "password": "wrong"}])
async def test_nothing_runs_if_the_greeting_fails(pipe, redis_url, wrong):
    key = fresh_prefix()
    with pytest.raises(exceptions.RedisError):
        await Pipe(settings_of(redis_url) | wrong, None).call("SET", key, 1)
    assert await pipe.call("EXISTS", key) == 0
