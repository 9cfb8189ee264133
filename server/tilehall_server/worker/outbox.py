"""Carries a partition's effects to the rest of the store, in order and at least once."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from functools import partial

from tilehall_server.commands import Batch, MatchCommand, Rate
from tilehall_server.effects import (
    AnyEffect,
    HouseSeatFreed,
    HouseSeatTaken,
    Listed,
    Ranked,
    Recorded,
    SeatFreed,
    SeatTaken,
    TableFormed,
    Unlisted,
)
from tilehall_server.notices import SeatNews
from tilehall_server.store import Store, StoreDown
from tilehall_server.store.partitions import ENTRIES_AT_ONCE, Partition, Stamped
from tilehall_server.worker.rating import rate

logger = logging.getLogger(__name__)

RETRY_SECONDS = 0.25


class Outbox:
    def __init__(self, store: Store, partition: Partition, leased: Callable[[], bool]) -> None:
        self._store = store
        self._partition = partition
        self._leased = leased
        self._filled = asyncio.Event()

    def wake(self) -> None:
        self._filled.set()

    async def run(self) -> None:
        while True:
            self._filled.clear()
            try:
                mark, effects = await self._partition.waiting_effects()
                if mark:
                    await self._apply_all(effects)
                    await self._partition.effects_done(mark)
                if len(effects) < ENTRIES_AT_ONCE:  # so it was read to its end
                    await self._filled.wait()
            except StoreDown:
                await asyncio.sleep(RETRY_SECONDS)
            except Exception:
                logger.exception("The outbox of partition %s is stuck.", self._partition.name)
                await asyncio.sleep(20 * RETRY_SECONDS)

    async def _apply_all(self, effects: Sequence[Stamped]) -> None:
        for stamp, effect in effects:
            # A worker that wakes from a stall must not undo what its successor has done since.
            if not self._leased():
                raise StoreDown("the lease may have lapsed")
            await self._apply(stamp, effect)
        # After the players' lists: a socket that signs in meanwhile then finds the seat there, or hears of it here.
        if news := [SeatNews(effect.player, effect.match) for _, effect in effects if isinstance(effect, SeatTaken)]:
            await self._store.channels.tell_gateways(news)

    async def _apply(self, stamp: str, effect: AnyEffect) -> None:
        store = self._store
        match effect:
            case SeatTaken():
                await store.players.add_match(effect.player, effect.match)
            case SeatFreed():
                await store.players.remove_match(effect.player, effect.match)
            case HouseSeatTaken():
                await store.reservations.add(effect.player, effect.name, effect.match, effect.level)
            case HouseSeatFreed():
                await store.reservations.remove(effect.player)
            case TableFormed():
                await self._post(effect.deal)
            case Listed():
                await store.listings.put(effect.listing, effect.merit)
            case Unlisted():
                await store.listings.remove(effect.match, effect.game)
            case Recorded():
                await store.archive.add(effect)
            case Ranked():
                if changes := await store.ratings.count(effect, self._partition.name, stamp, partial(rate, effect)):
                    await self._post(Rate(effect.match, changes))

    async def _post(self, command: MatchCommand) -> None:
        await self._store.partition_of(command.match).post(Batch("", [(0, command)]))
