"""What a gateway knows of the other processes, from its own beats on the roster."""

import time

from tilehall_protocol.errors import Code, Refusal
from tilehall_server.store.roster import Census, Role, Roster

# A worker that restarts within this time finds its commands waiting.
PATIENCE_SECONDS = 5.0


class Neighbours:
    def __init__(self, roster: Roster, gateway: str) -> None:
        self.bots_seen = False
        self._roster = roster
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

    def _note(self, census: Census) -> Census:
        self.bots_seen = bool(census.bots)
        if census.workers:
            self._worker_seen = time.monotonic()
        return census
