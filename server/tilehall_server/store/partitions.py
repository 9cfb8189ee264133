"""One partition's keys: its inbox, its lease, what it stores, and its outbox."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from tilehall_server.commands import Batch
from tilehall_server.effects import AnyEffect
from tilehall_server.notices import AnyNotice
from tilehall_server.store.client import Argument, Client
from tilehall_server.store.keys import PartitionKeys

logger = logging.getLogger(__name__)

LEASE_MS = 2000
# A stream entry's one field is named after the format of its value.
ENTRY_FORMAT = "1"
ENTRIES_AT_ONCE = 32

_encode = msgspec.msgpack.Encoder().encode
_decode_batch = msgspec.msgpack.Decoder(Batch).decode
_decode_effects = msgspec.msgpack.Decoder(list[AnyEffect]).decode


class Fenced(Exception):
    """The lease is another worker's, or Redis went back in time. Nothing was written."""


class Lease(NamedTuple):
    """What Redis said as it granted a lease. Times are Unix milliseconds; `worker.playtime` explains them."""

    now: int
    paused: int
    resumed: int
    horizon: int
    serial: int
    cursor: str


class Entry(NamedTuple):
    id: str
    time: int
    batch: Batch


class Stamped(NamedTuple):
    """An effect, with a stamp that sorts after those of all the partition's earlier effects."""

    stamp: str
    effect: AnyEffect


class Backlog(NamedTuple):
    """Who holds a lease and until when, and what waits for them. `oldest` is the first waiting entry's time."""

    worker: str | None
    until: int
    inbox: int
    oldest: int | None
    outbox: int


class Item(NamedTuple):
    """A value to store, or None to delete it. A worker loads the `live` ones when it takes the partition over."""

    value: bytes | None
    live: bool
    expires: int = 0


@dataclass
class Changes:
    """What one commit writes and publishes."""

    items: dict[str, Item] = field(default_factory=dict)
    records: dict[str, Item] = field(default_factory=dict)
    effects: list[AnyEffect] = field(default_factory=list)
    notices: defaultdict[str, list[AnyNotice]] = field(default_factory=lambda: defaultdict(list))


class Partition:
    def __init__(self, client: Client, name: str, keys: PartitionKeys) -> None:
        self.name = name
        self.inbox_key = keys.inbox
        self._client = client
        self._keys = keys

    async def post(self, batch: Batch) -> None:
        await self._client.call("XADD", self._keys.inbox, "*", ENTRY_FORMAT, _encode(batch))

    async def records(self, matches: Sequence[str]) -> list[bytes | None]:
        """The JSON record of each match that is finished and has not expired."""
        records: list[bytes | None] = await self._client.call("MGET", *map(self._keys.record, matches))
        return records

    async def lease(self, token: str, *, take: bool, horizon: int, refund: int) -> Lease | None:
        """Renews the lease that `token` holds, or with `take` gets one that is free. None if it is another's."""
        reply = await self._client.run("lease", [self._keys.lease], token, int(take), LEASE_MS, horizon, refund)
        return None if reply is None else Lease._make((*reply[:-1], reply[-1].decode()))

    async def release(self, token: str) -> None:
        await self._client.run("release", [self._keys.lease], token)

    async def backlog(self) -> Backlog:
        call, keys = self._client.call, self._keys
        token, until = await call("HMGET", keys.lease, "token", "until")
        first = await call("XRANGE", keys.inbox, "-", "+", "COUNT", 1)
        return Backlog(
            token.decode().partition("/")[0] if token else None,
            int(until or 0),
            await call("XLEN", keys.inbox),
            int(first[0][0].partition(b"-")[0]) if first else None,
            await call("XLEN", keys.outbox),
        )

    async def live_names(self) -> list[str]:
        return [name.decode() for name in await self._client.call("SMEMBERS", self._keys.live)]

    async def load(self, names: Sequence[str]) -> dict[str, bytes | None]:
        values: list[bytes | None] = []
        for start in range(0, len(names), 500):
            values += await self._client.call("MGET", *map(self._keys.item, names[start : start + 500]))
        return dict(zip(names, values, strict=True))

    async def commit(self, token: str, serial: int, cursor: str, changes: Changes) -> None:
        """Applies the changes that the entries up to `cursor` made. Raises `Fenced`."""
        names = self._keys
        keys = [names.lease, names.inbox, names.outbox, names.live]
        effects = _encode(changes.effects) if changes.effects else b""
        arguments: list[Argument] = [token, serial, cursor, _after(cursor), effects]
        for name, item in changes.items.items():
            keys.append(names.item(name))
            arguments += (item.value or b"", item.expires, name, int(item.live))
        for match, item in changes.records.items():
            keys.append(names.record(match))
            arguments += (item.value or b"", item.expires, b"", 0)
        for gateway, notices in changes.notices.items():
            arguments += (names.channel(gateway), _encode(notices))
        if not await self._client.run("commit", keys, *arguments):
            raise Fenced

    async def waiting_effects(self) -> tuple[str, list[Stamped]]:
        """The oldest effects in the outbox, and the mark to give `effects_done` once they are applied."""
        reply: list[Any] = await self._client.call("XRANGE", self._keys.outbox, "-", "+", "COUNT", ENTRIES_AT_ONCE)
        effects = [
            Stamped("".join(f"{int(number):015}" for number in (*name.split(b"-"), index)), effect)
            for name, fields in reply
            for index, effect in enumerate(_decode_effects(fields[1]))
        ]
        return reply[-1][0].decode() if reply else "", effects

    async def effects_done(self, mark: str) -> None:
        await self._client.call("XTRIM", self._keys.outbox, "MINID", _after(mark))


def entry_of(name: bytes, value: bytes) -> Entry:
    try:
        batch = _decode_batch(value)
    except msgspec.DecodeError as error:
        # Skipping it is safe, since nothing in it was acknowledged. Stopping would halt the whole partition.
        logger.error("Skipped an inbox entry that this version cannot read: %s", error)
        batch = Batch("", [])
    return Entry(name.decode(), int(name.partition(b"-")[0]), batch)


def _after(entry: str) -> str:
    time, _, count = entry.partition("-")
    return f"{time}-{int(count) + 1}"
