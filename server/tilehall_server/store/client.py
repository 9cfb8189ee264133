"""The one path to Redis: every command and script goes through `Client`."""

import logging
from functools import cache
from hashlib import sha1
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.client import PubSub
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import NoScriptError, OutOfMemoryError, RedisError

from tilehall_protocol.errors import Code, Refusal

logger = logging.getLogger(__name__)

Argument = bytes | str | int | float

TIMEOUT = 3.0
FAILURES = (RedisError, OSError, TimeoutError)


class StoreDown(Refusal):
    """Redis did not confirm a call, which may or may not have taken effect."""

    def __init__(self, cause: object) -> None:
        super().__init__(Code.UNAVAILABLE, "The server cannot reach its store just now. Try again in a moment.")
        self.cause = str(cause) or type(cause).__name__


class StoreFull(StoreDown):
    """Redis is out of memory, and wrote nothing."""

    def __init__(self, cause: object) -> None:
        super().__init__(cause)
        self.message = "The server's store is out of memory. Nothing is lost, and play goes on once there is room."


class UnusableStore(Exception):
    """Why Tilehall cannot start on this Redis, in a sentence for its host."""


class Client:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    @classmethod
    def at(cls, url: str) -> "Client":
        try:
            # No retries: a repeat that the caller does not know of could reorder its writes.
            pool = BlockingConnectionPool.from_url(
                url,
                protocol=2,
                retry=Retry(NoBackoff(), 0),
                socket_timeout=TIMEOUT,
                socket_connect_timeout=TIMEOUT,
                max_connections=512,
                timeout=TIMEOUT,
            )
        except ValueError:
            raise UnusableStore(
                "The Redis address is not valid. Write it like redis://host:6379, rediss://host or unix:///path."
            ) from None
        return cls(Redis.from_pool(pool))

    @classmethod
    def in_memory(cls) -> "Client":
        from fakeredis import FakeAsyncRedis, FakeServer  # slow to import, and most runs never need it

        return cls(FakeAsyncRedis(server=FakeServer(), protocol=2, max_connections=10_000))

    async def call(self, *words: Argument) -> Any:
        try:
            return await self._redis.execute_command(*words)  # type: ignore[no-untyped-call]
        except OutOfMemoryError as error:
            raise StoreFull(error) from error
        except FAILURES as error:
            raise StoreDown(error) from error

    async def run(self, script: str, keys: list[str], *arguments: Argument) -> Any:
        """Runs the file of this name in `lua/`."""
        source, digest = _script(script)
        try:
            return await self.call("EVALSHA", digest, len(keys), *keys, *arguments)
        except StoreDown as down:
            if not isinstance(down.__cause__, NoScriptError):
                raise
        return await self.call("EVAL", source, len(keys), *keys, *arguments)

    async def info(self, section: str) -> list[dict[str, Any]]:
        """A section of INFO from each master that will give it. Some hosted services, and fakeredis, will not."""
        try:
            return [await self._redis.info(section)]
        except FAILURES:
            return []

    def pubsub(self) -> PubSub:
        return self._redis.pubsub()

    async def close(self) -> None:
        await self._redis.aclose()


def without_secrets(url: str) -> str:
    """A Redis URL that is safe to print: a password may be in its user part or in its query."""
    parts = urlsplit(url)
    if "@" in parts.path + parts.query + parts.fragment:  # a password with an unescaped / ? or # spills past the host
        return f"{parts.scheme}://{url.rpartition('@')[2].partition('?')[0]}"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


@cache
def _script(name: str) -> tuple[str, str]:
    folder = files(__package__) / "lua"
    source = (folder / f"{name}.lua").read_text()
    if "now_ms()" in source:
        source = (folder / "now.lua").read_text() + source
    return source, sha1(source.encode(), usedforsecurity=False).hexdigest()
