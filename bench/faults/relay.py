"""A TCP relay whose links can be cut, delayed and held back."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Relay:
    """Forwards each connection to whatever `dial` opens. Each read, in either direction, waits `delay` seconds."""

    def __init__(self, dial: Callable[[], Awaitable[Streams]]) -> None:
        self.port = 0
        self.delay = 0.0
        self.losing_replies = False
        self.caught = asyncio.Event()
        self._dial = dial
        self._marks: tuple[bytes, ...] = ()
        self._released = asyncio.Event()
        self._links: set[asyncio.Event] = set()

    async def open(self) -> None:
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]

    def close(self) -> None:
        self._server.close()
        self.cut()

    def cut(self) -> None:
        """Drops every link, with whatever was on its way. New ones work."""
        self.losing_replies = False
        for ended in self._links:
            ended.set()

    def hold(self, *marks: bytes) -> None:
        """Until `release`, a request that has all of these marks waits here, and sets `caught`."""
        self._marks = marks
        self._released.clear()
        self.caught.clear()

    def release(self) -> None:
        self._marks = ()
        self._released.set()

    async def _serve(self, near_reader: asyncio.StreamReader, near_writer: asyncio.StreamWriter) -> None:
        ended = asyncio.Event()
        self._links.add(ended)
        try:
            far_reader, far_writer = await self._dial()
            pumps = [
                asyncio.create_task(self._pump(near_reader, far_writer, ended, requests=True)),
                asyncio.create_task(self._pump(far_reader, near_writer, ended, requests=False)),
            ]
            await ended.wait()
            for pump in pumps:
                pump.cancel()
            far_writer.close()
        except OSError:
            pass  # The far end is down, which the near one learns from the close.
        finally:
            self._links.discard(ended)
            near_writer.close()

    async def _pump(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, ended: asyncio.Event, *, requests: bool
    ) -> None:
        with suppress(OSError):
            while data := await reader.read(1 << 20):
                if requests and self._marks and all(mark in data for mark in self._marks):
                    self.caught.set()
                    await self._released.wait()
                if self.delay:
                    await asyncio.sleep(self.delay)
                if writer.is_closing():
                    break
                if requests or not self.losing_replies:
                    writer.write(data)
                    await writer.drain()
        ended.set()
