"""House bots think in other processes. A thread would share the interpreter's lock with the gateway and the worker."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

import msgspec

from tilehall_protocol.messages import View

MOST_PROCESSES = 4


class Thinkers:
    """A process starts only when all the others are busy, and is replaced if it dies."""

    def __init__(self) -> None:
        self._free = asyncio.Semaphore(min(os.cpu_count() or 1, MOST_PROCESSES))
        self._idle: list[Process] = []

    async def choose(self, level: str, view: View) -> str:
        async with self._free:
            process = self._idle.pop() if self._idle else await _start()
            assert process.stdin is not None and process.stdout is not None
            try:
                process.stdin.write(msgspec.json.encode((level, view)) + b"\n")
                line = await process.stdout.readline()
                if not line:
                    raise ChildProcessError("The process that was thinking for it has ended.")
            except BaseException:  # its answer may yet come, and would be taken for the next view's
                await _stop(process)
                raise
            self._idle.append(process)
            return line.decode().strip()

    async def close(self) -> None:
        while self._idle:
            await _stop(self._idle.pop())


async def _start() -> Process:
    # In its own session, so that Ctrl-C reaches only its parent. -P keeps the working directory's files from shadowing
    # our modules.
    return await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", "tilehall.bots.thinker", stdin=PIPE, stdout=PIPE, start_new_session=True
    )


async def _stop(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.wait()
