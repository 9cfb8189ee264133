"""Guests who keep a number of matches going: in rooms and from the queue, in every game, with spectators."""

import asyncio
import itertools
import random
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from bench.faults.evidence import Log
from bench.faults.guest import Guest
from bench.faults.service import Broken
from tilehall_protocol.games import GAMES


class Crowd:
    """A move comes `pace` seconds after its view, on average, and waits for as long as `go` is clear."""

    def __init__(self, port: Callable[[], int], seed: int, pace: float) -> None:
        self.log = Log()
        self.players: list[Guest] = []
        self.spectators: list[Guest] = []
        self.go = asyncio.Event()
        self.go.set()
        self._port = port
        self._chance = random.Random(seed)
        self._pace = pace
        self._closing = False
        self._games = itertools.cycle(GAMES.values())
        self._nonces = itertools.count()
        self._tables: list[asyncio.Task[None]] = []

    @property
    def guests(self) -> list[Guest]:
        return [*self.players, *self.spectators]

    @asynccontextmanager
    async def playing(self, rooms: int, queuers: int) -> AsyncIterator[None]:
        """Keeps `rooms` rooms in play, and `queuers` players either in the queue or in a match from it."""
        try:
            async with asyncio.TaskGroup() as tasks:
                for number in range(max(6, rooms // 4, queuers)):
                    self.players.append(
                        Guest(f"Guest {number}", self._port, self.log, tasks, self._chance, self._think)
                    )
                for _ in range(max(2, rooms // 20)):
                    self.spectators.append(Guest(None, self._port, self.log, tasks, self._chance, self._think))
                for guest in self.guests:
                    tasks.create_task(guest.client.run())
                self._tables += [tasks.create_task(self._keep_room()) for _ in range(rooms)]
                self._tables += [tasks.create_task(self._keep_queueing(guest)) for guest in self.players[:queuers]]
                yield
                raise _Dismissed
        except* _Dismissed:
            pass

    async def finish(self, patience: float) -> None:
        """Starts no more matches, and plays the rest at full speed. It gives up on those that outlast `patience`."""
        self._closing, self._pace = True, 0
        await asyncio.wait(self._tables, timeout=patience)

    async def _think(self) -> None:
        await asyncio.sleep(self._chance.uniform(0, 2 * self._pace))
        await self.go.wait()

    async def _keep_room(self) -> None:
        chance = self._chance
        while not self._closing:
            game = next(self._games)
            size, bots = chance.choice(game.sizes), int(chance.random() < 0.2)
            seated = chance.sample(self.players, size - bots)
            reply = await seated[0].client.insist(
                "create",
                game=game.name,
                players=size,
                bots=bots,
                level="easy",
                target=30 if game.default_target else None,
                open_hands=chance.random() < 0.1,
                nonce=next(self._nonces),
            )
            if reply["type"] != "ok":
                raise Broken(f"A room was refused: {reply}")
            # The host joins too, in case its socket has closed since the `ok`.
            await self._see_out(reply["match"], seated)

    async def _keep_queueing(self, guest: Guest) -> None:
        while not self._closing:
            game = self._chance.choice(list(GAMES.values()))
            size = self._chance.choice(game.sizes[:2])
            match = await guest.queue(
                game=game.name, players=size, bots_after=2, level="easy", nonce=next(self._nonces)
            )
            await self._see_out(match, [guest])

    async def _see_out(self, match: str, seated: list[Guest]) -> None:
        if self._chance.random() < 0.3:
            seated = [*seated, self._chance.choice(self.spectators)]
        for guest in seated:
            await guest.follow(match)
        for guest in seated:
            await guest.ended[match].wait()


class _Dismissed(Exception):
    """Ends the crowd's tasks."""
