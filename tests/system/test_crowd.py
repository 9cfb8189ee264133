"""A thousand clients queue at once, while some change their minds, some vanish and a worker dies."""

import asyncio
import random
import resource
from collections import Counter, defaultdict
from dataclasses import dataclass

import pytest
from redis.asyncio import Redis

from tests.support.sockets import Socket
from tests.support.waiting import eventually

CROWD = 1000
QUEUES = [(game, size) for game in ("domemo", "domemo-hard", "dominoes") for size in (2, 3, 4, 5)][:-1]


@dataclass(eq=False)
class Client:
    socket: Socket
    queue: tuple[str, int]
    plan: str
    delay: float = 0
    lateness: float = 0

    async def run(self):
        await asyncio.sleep(self.lateness)
        if self.plan == "vanish":
            await self.socket.send("queue", game=self.queue[0], players=self.queue[1])
            await asyncio.sleep(self.delay)
            self.socket.connection.transport.abort()
            return
        await self.socket.queue(*self.queue, nonce="only one")
        if self.plan != "stay":
            await asyncio.sleep(self.delay)
            await self.socket.insist("unqueue")
        if self.plan == "return":
            await self.socket.queue(*self.queue, nonce="only one")


@pytest.fixture(autouse=True)
def enough_files():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * CROWD), hard))


async def worker_of(deployment, workers, *, lobby):
    """The worker that holds the lobby, or the other, once both hold partitions."""
    async with Redis.from_url(deployment.redis_url, decode_responses=True) as redis:
        leases = {
            key: await redis.hget(key, "token") or "" async for key in redis.scan_iter(f"{deployment.prefix}:*:lease")
        }
    held = {worker: [key for key, token in leases.items() if token.startswith(worker.name)] for worker in workers}
    lobbies = {any("{lobby}" in key for key in keys): worker for worker, keys in held.items() if keys}
    return len(lobbies) == 2 and lobbies[lobby]


@pytest.mark.parametrize("lobby", [True, False], ids=["the lobby's worker", "the other worker"])
async def test_each_client_left_is_seated_once_at_a_full_table_that_starts(deployment, connect, get, lobby):
    gateways, workers = await deployment.start(gateways=2, workers=2)
    chance, doors = random.Random(1), asyncio.Semaphore(50)

    async def arrive(place, name=None, **hello):
        async with doors:
            return await connect(gateways[place % 2], name, **hello)

    sockets = await asyncio.gather(*(arrive(place, f"Player {place}") for place in range(CROWD)))
    plans = chance.choices(["stay", "cancel", "return", "vanish"], [7, 1, 1, 1], k=CROWD)
    clients = [
        Client(socket, chance.choice(QUEUES), plan, chance.choice([0, 0, 0.01, 0.3]), chance.uniform(0, 0.5))
        for socket, plan in zip(sockets, plans, strict=True)
    ]

    async def kill_a_worker():
        while not any(client.socket.seats for client in stayers):
            await asyncio.sleep(0.001)
        doomed.kill()
        assert not all(client.socket.seats for client in stayers), "The worker died too late to matter."

    stayers = [client for client in clients if client.plan in ("stay", "return")]
    doomed = await eventually(lambda: worker_of(deployment, workers, lobby=lobby))
    await asyncio.gather(kill_a_worker(), *(client.run() for client in clients))

    # Each queue may be left short of a table. Latecomers make it up, and those not needed go away.
    def waiting():
        return Counter(client.queue for client in stayers if not client.socket.seats)

    await eventually(lambda: all(count < size for (_, size), count in waiting().items()))
    late = [Client(await arrive(0, "Late"), queue, "stay") for queue in waiting() for _ in range(queue[1] - 1)]
    await asyncio.gather(*(client.run() for client in late))
    await eventually(lambda: not waiting())
    await asyncio.gather(*(client.socket.insist("unqueue") for client in late))

    claimed = defaultdict(set)
    for client in clients + late:
        socket = client.socket
        if client.plan == "vanish":
            continue
        if client in stayers:
            await socket.matched()
        ending = await socket.told("unqueued")
        if ending["reason"] == "cancelled":
            assert client not in stayers and not socket.seats
            continue
        view = await socket.view(ending["match"], status="playing")
        assert list(socket.seats) == [view["match"]]
        assert (view["game"], len(view["players"])) == client.queue
        assert view["players"][view["seat"]]["player"] == socket.welcome["player"]
        claimed[view["match"]].add(socket.welcome["player"])

    async def listed():
        matches, page = {}, {"next": None}
        while not matches or page["next"]:
            page = await get(gateways[0], "/v1/matches", limit=100, **({"cursor": page["next"]} if matches else {}))
            matches |= {each["match"]: [who["player"] for who in each["players"]] for each in page["matches"]}
        return matches.keys() >= claimed.keys() and matches

    tables = await eventually(listed)
    vanished = {client.socket.welcome["player"] for client in clients if client.plan == "vanish"}
    assert max(Counter(player for table in tables.values() for player in table).values()) == 1
    assert all(set(table) - vanished == claimed[match] for match, table in tables.items())
    assert not any("Traceback" in process.stderr for process in deployment.processes)
