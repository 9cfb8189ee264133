"""What an operator can see and do. It goes straight to the store, so it needs no gateway and no password of its own."""

import asyncio
from collections import Counter

from msgspec import Struct

from tilehall_protocol.errors import Code, Refusal, quoted
from tilehall_protocol.games import GAMES
from tilehall_protocol.ids import match_id
from tilehall_server.commands import Batch, Expel, Halt, MatchCommand, Person
from tilehall_server.store import Store
from tilehall_server.store.partitions import Partition
from tilehall_server.worker.match import Match, decode_match

ENDING_SECONDS = 5.0


class PartitionStatus(Struct):
    """`inbox` and `outbox` count waiting entries, and `lag` is the age of the oldest command, in seconds."""

    name: str
    worker: str | None
    playing: int
    waiting: int
    inbox: int
    outbox: int
    lag: float


class Status(Struct):
    """`memory` is the share of its `maxmemory` that the fullest Redis uses."""

    healthy: bool
    workers: list[str]
    gateways: list[str]
    bots: list[str]
    playing: int
    waiting: int
    tickets: int
    memory: float
    partitions: list[PartitionStatus]


async def status(store: Store) -> Status:
    census = await store.roster.census()
    partitions = await asyncio.gather(*(_status_of(store, each, census.now) for each in store.partitions.values()))
    return Status(
        healthy=bool(census.gateways) and all(each.worker for each in partitions),
        workers=sorted(census.workers),
        gateways=sorted(census.gateways),
        bots=sorted(census.bots),
        playing=sum(each.playing for each in partitions),
        waiting=sum(each.waiting for each in partitions),
        tickets=len(await store.lobby.live_names()),
        memory=await store.health.fullness(),
        partitions=partitions,
    )


async def ban(store: Store, player: str) -> Person:
    """Safe to repeat, should it fail halfway."""
    person = await _find(store, player)
    epoch = await store.players.ban(person.id)
    for game in GAMES:
        await store.ratings.hide(game, person.id)
    for match in await store.players.matches(person.id):
        await _post(store, Expel(match, person.id, epoch))
    return person


async def unban(store: Store, player: str) -> Person:
    person = await _find(store, player)
    await store.players.unban(person.id)
    for game in GAMES:
        await store.ratings.show(game, person.id)
    return person


async def end(store: Store, text: str) -> Match:
    """The match as it then is: not yet over, if no worker has read the order in time."""
    match = await _load(store, match_id(text))
    if match.ended is not None:
        raise Refusal(Code.MATCH_OVER, f"Match {match.id} is over already.")
    await _post(store, Halt(match.id))
    for _ in range(int(ENDING_SECONDS / 0.05)):
        await asyncio.sleep(0.05)
        if (match := await _load(store, match.id)).ended is not None:
            break
    return match


async def _status_of(store: Store, partition: Partition, now: int) -> PartitionStatus:
    backlog = await partition.backlog()
    stored = {} if partition is store.lobby else await partition.load(await partition.live_names())
    counts = Counter(decode_match(value).status for value in stored.values() if value)
    worker, lag = backlog.worker if backlog.until > now else None, max(0, now - (backlog.oldest or now)) / 1000
    return PartitionStatus(
        partition.name, worker, counts["playing"], counts["waiting"], backlog.inbox, backlog.outbox, lag
    )


async def _find(store: Store, player: str) -> Person:
    person = await store.players.find(player.strip().upper())
    if person is None:
        raise Refusal(
            Code.UNKNOWN_PLAYER, f"There is no player with the id {quoted(player)}. Their page's address has it."
        )
    return person


async def _load(store: Store, match: str) -> Match:
    stored = (await store.partition_of(match).load([match]))[match]
    if stored is None:
        raise Refusal(Code.UNKNOWN_MATCH, f"There is no match {match}.")
    return decode_match(stored)


async def _post(store: Store, command: MatchCommand) -> None:
    await store.partition_of(command.match).post(Batch("", [(0, command)]))
