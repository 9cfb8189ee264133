"""Spectators, in a process of their own at the lowest priority, so that reading for them delays no player.

    python -m tilehall.bench.spectators CODEC COUNT SERVER...

Each line of its input names the match to watch, and the end of its input stops it. It prints one line once every
spectator has a view, and one for a failure. After the first view it decodes nothing.
"""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress

from tilehall.bench.heard import DECODERS, ENCODERS
from tilehall.bench.load import BenchFailed, Load
from tilehall.bench.wire import Wire, open_all
from tilehall_protocol.requests import Leave, Watch

_READY = "ready"


@asynccontextmanager
async def spectating(
    load: Load, servers: Sequence[str], match: str, fail: Callable[[str], None]
) -> AsyncIterator[Callable[[str], None]]:
    """Enters once all are watching, and gives a function that moves them to another match."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", __name__, load.codec, str(load.spectators), *servers),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        start_new_session=True,
    )
    orders, reports = process.stdin, process.stdout
    assert orders is not None and reports is not None

    def watch(match: str) -> None:
        if not orders.is_closing():
            orders.write(f"{match}\n".encode())

    async def report() -> str:
        return (await reports.readline()).decode().strip() or "Their process ended."

    async def pass_on_failure() -> None:
        fail(f"The spectators failed. {await report()}")

    listening = None
    try:
        watch(match)
        if (line := await report()) != _READY:
            raise BenchFailed(f"The spectators failed. {line}")
        listening = asyncio.create_task(pass_on_failure())
        yield watch
    finally:
        if listening is not None:
            listening.cancel()
        orders.close()
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


class _Crowd:
    def __init__(self, codec: str, count: int, match: str) -> None:
        self.codec, self.match, self.blind = codec, match, count
        self.failed = False

    def fail(self, sentence: str) -> None:
        if not self.failed:
            self.failed = True
            print(sentence, flush=True)


class _Spectator(Wire):
    def __init__(self, crowd: _Crowd) -> None:
        super().__init__(crowd.codec, crowd.fail)
        self._crowd, self._watching = crowd, False

    def opened(self) -> None:
        self.send(ENCODERS[self._crowd.codec](Watch(self._crowd.match)))

    def received(self, message: bytes) -> None:
        if self._watching:
            return
        heard = DECODERS[self._crowd.codec](message)
        if heard.type == "error":
            self.fail(heard.refusal())
        elif heard.type == "view":
            self._watching = True
            self._crowd.blind -= 1
            if not self._crowd.blind:
                os.nice(19)
                print(_READY, flush=True)


async def _drain(codec: str, count: int, servers: Sequence[str]) -> None:
    orders = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(orders), sys.stdin)
    crowd = _Crowd(codec, count, (await orders.readline()).decode().strip())
    spectators = [_Spectator(crowd) for _ in range(count)]
    try:
        await open_all(spectators, servers)
    except BenchFailed as failure:
        crowd.fail(str(failure))
    async for line in orders:
        leave, crowd.match = ENCODERS[codec](Leave(crowd.match)), line.decode().strip()
        for spectator in spectators:
            spectator.send(leave)
            spectator.opened()


if __name__ == "__main__":
    import uvloop

    uvloop.run(_drain(sys.argv[1], int(sys.argv[2]), sys.argv[3:]))
