"""Tests wait on conditions. A deadline only stops one that would hang, so it is generous."""

import asyncio
import inspect
import time

PATIENCE = 30
_INTERVAL = 0.02


async def eventually(condition, timeout=PATIENCE):
    """The first true value of `condition()`, which may be a coroutine."""
    deadline = time.monotonic() + timeout
    while True:
        value = condition()
        if inspect.isawaitable(value):
            value = await value
        if value:
            return value
        assert time.monotonic() < deadline, _gave_up(condition, timeout)
        await asyncio.sleep(_INTERVAL)


def block_until(condition, timeout=PATIENCE):
    """`eventually`, for code with no event loop."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, _gave_up(condition, timeout)
        time.sleep(_INTERVAL)
    return value


def _gave_up(condition, timeout):
    return f"{getattr(condition, '__qualname__', condition)} was still false after {timeout} s."
