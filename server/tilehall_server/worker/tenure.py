"""One worker's hold on one partition: read the inbox, apply it, commit, and again."""

import logging
import secrets

from tilehall_server import metrics
from tilehall_server.commands import Batch, Gone
from tilehall_server.store import Store, StoreDown
from tilehall_server.store.partitions import Entry, Fenced, Lease, Partition
from tilehall_server.store.roster import BEAT, SILENCE_MS, Census, Role
from tilehall_server.tasks import Tasks
from tilehall_server.worker.lobby import Lobby
from tilehall_server.worker.matches import Matches
from tilehall_server.worker.outbox import Outbox
from tilehall_server.worker.playtime import REFUND_MS, PlayTime, horizon

logger = logging.getLogger(__name__)

SHORTEST_WAIT_MS = 10
LONGEST_WAIT_MS = int(BEAT * 1000)


def fencing_token(worker: str) -> str:
    """Random rather than counted, because a Redis that went back in time would give the same number out twice."""
    return f"{worker}/{secrets.token_hex(8)}"


class Tenure:
    """It ends at its first failure. The next one starts from what Redis holds, so no failure needs its own repair."""

    def __init__(self, store: Store, partition: Partition, token: str, lease: Lease, contents: Matches | Lobby) -> None:
        self._partition = partition
        self._token = token
        self._serial = lease.serial
        self._time = PlayTime(lease)
        # A new tenure cannot tell whether the last one showed players their refund, unless that was long ago.
        self._paused_as_shown = lease.paused if lease.now > lease.resumed else None
        self._contents = contents
        self._inboxes = store.inboxes
        self._inbox = store.inboxes.open(partition, lease.cursor)
        self._outbox = Outbox(store, partition, self._time.fresh)
        self._gateways_heard: dict[str, int] = {}
        self._tasks = Tasks()
        self._tasks.start(self._outbox.run())
        self._running = self._tasks.start(self._run(lease.now))

    @property
    def matches(self) -> int:
        return len(self._contents) if isinstance(self._contents, Matches) else 0

    async def renew(self, census: Census) -> bool:
        """Whether this tenure goes on."""
        if self._running.done():
            return False
        lease = await self._partition.lease(self._token, take=False, horizon=horizon(census), refund=REFUND_MS)
        if lease is None:
            return False
        self._time.renew(lease)
        for gateway, heard in list(self._gateways_heard.items()):
            if gateway not in census.gateways and census.now - heard > SILENCE_MS[Role.GATEWAY]:
                await self._partition.post(Batch(gateway, [(0, Gone())]))
        return True

    async def end(self) -> None:
        self._inboxes.close(self._inbox)
        await self._tasks.stop()
        await self._partition.release(self._token)

    async def _run(self, began: int) -> None:
        try:
            self._contents.load(await self._partition.load(await self._partition.live_names()), live=True)
            self._gateways_heard = dict.fromkeys(self._contents.gateways(), began)
            await self._mark_time()
            while True:
                await self._commit(await self._wait_for_entries())
        except Fenced:
            logger.warning("Partition %s was fenced off. Its uncommitted work is dropped.", self._partition.name)
        except StoreDown as down:
            logger.debug("Partition %s lost Redis: %s", self._partition.name, down.cause)

    async def _wait_for_entries(self) -> list[Entry]:
        while not self._inbox.entries:
            due = self._contents.next_deadline()
            wait = LONGEST_WAIT_MS if due is None else due - self._time.estimate().play
            if wait <= 0 or self._paused_as_shown != self._time.paused:
                await self._mark_time()
            if entries := await self._inbox.take(min(max(wait, SHORTEST_WAIT_MS), LONGEST_WAIT_MS)):
                return entries
        return await self._inbox.take(0)

    async def _mark_time(self) -> None:
        # Time reaches matches only as the stamps of inbox entries, so a deadline and a move have one order.
        await self._partition.post(Batch("", []))

    async def _commit(self, entries: list[Entry]) -> None:
        contents = self._contents
        metrics.INBOX_LAG.observe(max(0, self._time.estimate().unix - entries[0].time) / 1000)
        if missing := contents.missing(command for entry in entries for _, command in entry.batch.commands):
            contents.load(await self._partition.load(missing), live=False)
        for entry in entries:
            self._apply(entry)
        changes = contents.take_changes()
        await self._partition.commit(self._token, self._serial, entries[-1].id, changes)
        self._serial += 1
        if changes.effects:
            self._outbox.wake()

    def _apply(self, entry: Entry) -> None:
        now, gateway = self._time.at(entry.time), entry.batch.gateway
        if self._paused_as_shown != self._time.paused:
            self._paused_as_shown = self._time.paused
            self._contents.resume(now)
        self._contents.advance(now)
        for number, command in entry.batch.commands:
            self._contents.handle(gateway, number, command, now)
            if isinstance(command, Gone):
                self._gateways_heard.pop(gateway, None)
            elif gateway:
                self._gateways_heard[gateway] = entry.time
