"""What a gateway knows of the other processes, from its own beats on the roster, and of Redis's memory."""

import asyncio
import time

from tilehall_protocol.errors import Code, Refusal
from tilehall_server.store import Store
from tilehall_server.store.roster import Census, Role

# A worker that restarts within this time finds its commands waiting.
PATIENCE_SECONDS = 5.0
# The rest of Redis's memory is kept for the matches in play to finish in.
FULL_ENOUGH = 0.9
WEIGH_SECONDS = 1.0


class Neighbours:
    def __init__(self, store: Store, gateway: str) -> None:
        self.bots_seen = False
        self.fullness = 0.0
        self._health = store.health
        self._roster = store.roster
        self._gateway = gateway
        self._worker_seen = time.monotonic()

    async def beat(self) -> None:
        self._note(await self._roster.beat(Role.GATEWAY, self._gateway))

    async def look(self) -> Census:
        return self._note(await self._roster.census())

    async def bots_ready(self) -> bool:
        return bool((await self.look()).bots)

    async def require_worker(self) -> None:
        """Nothing trims an inbox but a worker, so with none running we stop filling them."""
        if time.monotonic() - self._worker_seen > PATIENCE_SECONDS and not (await self.look()).workers:
            raise Refusal(Code.UNAVAILABLE, "No worker is running just now. Try again in a moment.")

    async def weigh_store(self) -> None:
        self.fullness = await self._health.fullness()

    async def keep_weighing(self) -> None:
        while True:
            await self.weigh_store()
            await asyncio.sleep(WEIGH_SECONDS)

    def require_room(self) -> None:
        if self.fullness >= FULL_ENOUGH:
            raise Refusal(Code.SERVER_FULL, "The server is out of memory, and takes no new players or matches for now.")

    def _note(self, census: Census) -> Census:
        self.bots_seen = bool(census.bots)
        if census.workers:
            self._worker_seen = time.monotonic()
        return census
