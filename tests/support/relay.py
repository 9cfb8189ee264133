"""A TCP link that fails on demand."""

import asyncio
import contextlib
from urllib.parse import urlsplit


class Relay:
    """`async with Relay(url) as relay` forwards `relay.url`, the same URL at another port, to `url`.

    It runs on the test's event loop, so a test that blocks the loop holds up the traffic too.
    """

    def __init__(self, url):
        self.target = urlsplit(url)
        self.accepted = 0
        self.refusing = False
        self.withheld = []
        self._withholds = lambda request: False
        self._links = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = self.target._replace(netloc=f"127.0.0.1:{self.port}").geturl()
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.refusing = True
        tasks = [link.task for link in self._links]
        self.cut()
        await asyncio.gather(*tasks)

    def cut(self):
        """Drops every open link, and whatever it held back. New ones work, unless `refusing` is set."""
        for link in self._links:
            link.ended.set()

    def freeze(self, *, requests=True, replies=True):
        """Open links stay open but carry nothing, not even a close, in these directions. New ones work."""
        for link in self._links:
            if requests:
                link.requests.clear()
            if replies:
                link.replies.clear()

    def withhold(self, condition):
        """From now on, bytes from a client that meet the condition go to `withheld`, and that link carries no more."""
        self._withholds = condition

    def thaw(self):
        """Delivers what was held back."""
        for link in self._links:
            link.requests.set()
            link.replies.set()

    def _passes(self, request):
        if stopped := self._withholds(request):
            self.withheld.append(request)
        return not stopped

    async def _serve(self, reader, writer):
        self.accepted += 1
        link = _Link(self._passes)
        self._links.add(link)
        try:
            if not self.refusing:
                with contextlib.suppress(OSError):
                    await link.carry(reader, writer, self.target)
        finally:
            self._links.discard(link)
            writer.close()


class _Link:
    def __init__(self, passes):
        self.passes = passes
        self.task = asyncio.current_task()
        self.requests, self.replies, self.ended = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self.requests.set()
        self.replies.set()

    async def carry(self, near_reader, near_writer, target):
        far_reader, far_writer = await asyncio.open_connection(target.hostname, target.port)
        pumps = [
            asyncio.create_task(self._pump(near_reader, far_writer, self.requests)),
            asyncio.create_task(self._pump(far_reader, near_writer, self.replies)),
        ]
        try:
            await self.ended.wait()
        finally:
            for pump in pumps:
                pump.cancel()
            far_writer.close()

    async def _pump(self, reader, writer, flowing):
        with contextlib.suppress(OSError):
            while data := await reader.read(65536):
                if flowing is self.requests and not self.passes(data):
                    return
                await flowing.wait()
                writer.write(data)
                await writer.drain()
        await flowing.wait()
        self.ended.set()
