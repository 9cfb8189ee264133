"""Server-sent events, read as a browser reads them."""

import asyncio
import contextlib
import json

import httpx

from tests.support.waiting import eventually


def parse_events(text):
    """`(id, message)` for each complete event that has data. The id is the last one sent, which a browser would use."""
    events, last_id = [], None
    for block in text.split("\n\n")[:-1]:
        fields = {name: value.removeprefix(" ") for name, _, value in (row.partition(":") for row in block.split("\n"))}
        assert "event" not in fields, f"A named event never reaches `onmessage`: {block}"
        last_id = fields.get("id", last_id)
        if "data" in fields:
            events.append((last_id, json.loads(fields["data"])))
    return events


class Stream:
    """An open event stream. `text` is all that it has sent."""

    def __init__(self, response):
        self.response = response
        self.text = ""
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, http, url, **options):
        return cls(await http.send(http.build_request("GET", url, **options), stream=True))

    @property
    def last_id(self):
        return parse_events(self.text)[-1][0]

    def messages(self, kind):
        return [message for _, message in parse_events(self.text) if message["type"] == kind]

    async def told(self, kind, **fields):
        """The first message of this type that has these fields."""
        found = await eventually(lambda: [each for each in self.messages(kind) if fields.items() <= each.items()])
        return found[0]

    async def ended(self):
        await eventually(self._reader.done)
        await self._reader

    async def close(self):
        self._reader.cancel()
        with contextlib.suppress(asyncio.CancelledError, httpx.TransportError):
            await self._reader
        await self.response.aclose()

    async def _read(self):
        async for text in self.response.aiter_text():
            self.text += text
