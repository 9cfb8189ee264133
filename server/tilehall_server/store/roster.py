"""Which processes are alive. Each says so every `BEAT` seconds, and counts as dead once it falls silent."""

import os
import secrets
import socket
from enum import IntEnum
from typing import NamedTuple

from tilehall_server.store.client import Client
from tilehall_server.store.keys import HallKeys

BEAT = 0.5


class Role(IntEnum):
    WORKER = 1
    GATEWAY = 2
    BOTS = 3


# Longer for the kinds whose loss players notice only if it is mistaken.
SILENCE_MS = {Role.WORKER: 2000, Role.GATEWAY: 3000, Role.BOTS: 3000}


class Census(NamedTuple):
    """The living processes of each kind with the time of their last beat, and the time now, in Unix ms."""

    now: int
    workers: dict[str, int]
    gateways: dict[str, int]
    bots: dict[str, int]


def process_name() -> str:
    """Tells a host which process this is, and is never used again by a later one."""
    return f"{socket.gethostname()[:24]}-{os.getpid()}-{secrets.token_hex(3)}"


class Roster:
    def __init__(self, client: Client, keys: HallKeys) -> None:
        self._client = client
        self._keys = keys
        self._lists = [keys.workers, keys.gateways, keys.bots]

    async def beat(self, role: Role, name: str) -> Census:
        return await self._census(role.value, name, SILENCE_MS[role])

    async def census(self) -> Census:
        return await self._census(0, "", 0)

    async def leave(self, role: Role, name: str) -> None:
        await self._client.call("ZREM", self._lists[role - 1], name)

    async def offer_games(self, games: bytes) -> None:
        """Workers say what can be played, because gateways know no rules."""
        await self._client.call("SET", self._keys.games, games)

    async def games(self) -> bytes | None:
        games: bytes | None = await self._client.call("GET", self._keys.games)
        return games

    async def _census(self, kind: int, name: str, silence: int) -> Census:
        now, *lists = await self._client.run("roster", self._lists, kind, name, silence)
        beats = (
            {name.decode(): int(float(end)) - SILENCE_MS[role] for name, end in zip(flat[::2], flat[1::2], strict=True)}
            for role, flat in zip(Role, lists, strict=True)
        )
        return Census(now, *beats)
