"""The finished matches of each player and each game, in the order of their ends.

A history is a sorted set of *marks*, `ENDED:MATCH`, all with one score, so that a mark is also a place to resume from.
"""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tilehall_server.effects import Recorded
from tilehall_server.store.client import Client
from tilehall_server.store.keys import GameKeys, PlayerKeys
from tilehall_server.store.partitions import Partition


class Page(NamedTuple):
    """JSON records, and the mark to go on from if there may be more."""

    records: list[bytes]
    next: str | None


def mark_at(unix_ms: int) -> str:
    """A mark just before those of the matches that ended at this time."""
    return f"{unix_ms:015}:"


def is_mark(text: str) -> bool:
    return re.fullmatch(r"[0-9]{15}:[0-9A-Z]{0,16}", text) is not None


class Archive:
    def __init__(self, client: Client, prefix: str, partition_of: Callable[[str], Partition]) -> None:
        self._client = client
        self._prefix = prefix
        self._partition_of = partition_of

    async def add(self, match: Recorded) -> None:
        histories = [[GameKeys(self._prefix, match.game).history]] if match.listed else []
        for player in match.players:
            keys = PlayerKeys(self._prefix, player)
            histories.append([keys.history, keys.listed_history] if match.listed else [keys.history])
        mark, expired = mark_at(match.ended) + match.match, mark_at(max(0, 2 * match.ended - match.expires))
        for together in histories:
            await self._client.run("remember", together, mark, expired, match.expires)

    def of_game(self, game: str) -> "History":
        return History(self._client, GameKeys(self._prefix, game).history, self)

    def of_player(self, player: str, *, unlisted: bool) -> "History":
        keys = PlayerKeys(self._prefix, player)
        return History(self._client, keys.history if unlisted else keys.listed_history, self)

    async def record(self, match: str) -> bytes | None:
        return (await self._partition_of(match).records([match]))[0]

    async def records(self, matches: Sequence[str]) -> list[bytes]:
        """In the same order, without those that have expired."""
        groups: defaultdict[Partition, list[str]] = defaultdict(list)
        for match in matches:
            groups[self._partition_of(match)].append(match)
        replies = await asyncio.gather(*(partition.records(group) for partition, group in groups.items()))
        found: dict[str, bytes | None] = {}
        for group, records in zip(groups.values(), replies, strict=True):
            found.update(zip(group, records, strict=True))
        return [record for match in matches if (record := found[match]) is not None]


class History:
    def __init__(self, client: Client, key: str, archive: Archive) -> None:
        self._client = client
        self._key = key
        self._archive = archive

    async def after(self, mark: str, count: int) -> Page:
        return await self._page("ZRANGEBYLEX", f"({mark}", "+", count)

    async def before(self, mark: str | None, count: int) -> Page:
        """Latest first."""
        return await self._page("ZREVRANGEBYLEX", "+" if mark is None else f"({mark}", "-", count)

    async def _page(self, command: str, start: str, end: str, count: int) -> Page:
        marks = [
            each.decode() for each in await self._client.call(command, self._key, start, end, "LIMIT", 0, count + 1)
        ]
        records = await self._archive.records([mark.partition(":")[2] for mark in marks[:count]])
        return Page(records, marks[count - 1] if len(marks) > count else None)
