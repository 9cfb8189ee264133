"""Two ways to wait: for a condition, and before trying again."""

import asyncio
import random
from collections.abc import Callable, Iterator


class Changes:
    """Lets any number of tasks wait for a condition. Whoever changes what it depends on calls `announce`."""

    def __init__(self) -> None:
        self._next = asyncio.Event()

    def announce(self) -> None:
        self._next.set()
        self._next = asyncio.Event()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._next.wait()


def backoff(first: float = 0.1, longest: float = 5.0) -> Iterator[float]:
    """Pauses that double, without end. Jitter keeps the clients of a dead gateway from coming back all at once."""
    ceiling = first
    while True:
        yield random.uniform(ceiling / 2, ceiling)
        ceiling = min(ceiling * 2, longest)
