import pytest

from tests.support.waiting import eventually
from tilehall_server.commands import Batch, Peek
from tilehall_server.effects import SeatFreed, SeatTaken
from tilehall_server.store import partitions
from tilehall_server.store.partitions import Changes, Fenced, Item

FAR_FUTURE = 4_000_000_000_000


@pytest.fixture
def partition(store):
    return store.partitions["p0"]


async def take(partition, token, horizon=0):
    return await partition.lease(token, take=True, horizon=horizon, refund=0)


async def commit(partition, token, serial, **changes):
    await partition.post(Batch("", []))
    return await partition.commit(token, serial, (await partition.read("0-0", 10))[-1].id, Changes(**changes))


async def test_a_lease_has_one_holder_until_it_is_released(partition):
    assert await take(partition, "a")
    assert not await take(partition, "b")
    await partition.release("b")
    assert not await take(partition, "b")
    await partition.release("a")
    assert await take(partition, "b")


async def test_a_holder_that_stalled_past_its_lease_can_write_nothing(partition, monkeypatch):
    monkeypatch.setattr(partitions, "LEASE_MS", 20)
    await take(partition, "stalled")
    await eventually(lambda: take(partition, "next"))
    with pytest.raises(Fenced):
        await commit(partition, "stalled", 0, items={"M": Item(b"x", True)}, effects=[SeatTaken("M", "P")])
    assert await partition.load(["M"]) == {"M": None}
    assert await partition.waiting_effects() == ("", [])
    assert len(await partition.read("0-0", 10)) == 1


async def test_a_lost_lease_is_not_renewed_even_once_it_is_free_again(partition):
    await take(partition, "b")
    await partition.release("b")
    assert not await partition.lease("a", take=False, horizon=0, refund=0)


async def test_a_commit_that_redis_has_not_led_up_to_is_refused(partition):
    await take(partition, "a")
    await commit(partition, "a", 0)
    for serial in (0, 2):
        with pytest.raises(Fenced):
            await commit(partition, "a", serial)


async def test_a_commit_stores_items_trims_the_inbox_and_returns_what_is_next(partition):
    await take(partition, "a")
    for match in "MN":
        await partition.post(Batch("gateway", [(1, Peek(match))]))
    first, second = await partition.read("0-0", 10)
    changes = Changes(
        items={"M": Item(b"playing", True), "N": Item(b"over", False, FAR_FUTURE)},
        records={"N": Item(b"{}", False, FAR_FUTURE)},
    )
    assert await partition.commit("a", 0, first.id, changes) == [second]
    assert await partition.read("0-0", 10) == [second]
    assert second.batch == Batch("gateway", [(1, Peek("N"))])
    assert await partition.load(["M", "N"]) == {"M": b"playing", "N": b"over"}
    assert await partition.live_names() == ["M"]
    assert await partition.records(["N", "M"]) == [b"{}", None]


async def test_the_next_holder_starts_where_the_last_committed(partition):
    await take(partition, "a")
    await commit(partition, "a", 0)
    await partition.post(Batch("later", []))
    await partition.release("a")
    lease = await take(partition, "b")
    assert lease.serial == 1
    assert [entry.batch.gateway for entry in await partition.read(lease.cursor, 10)] == ["later"]


async def test_an_item_ends_when_it_is_deleted_or_expires(partition):
    now = (await take(partition, "a")).now
    await commit(partition, "a", 0, items={"M": Item(b"x", True), "N": Item(b"x", False, now + 30)})
    await commit(partition, "a", 1, items={"M": Item(None, False)})

    async def gone():
        return await partition.load(["M", "N"]) == {"M": None, "N": None}

    await eventually(gone)
    assert await partition.live_names() == []


async def test_effects_wait_in_order_until_they_are_done(partition):
    await take(partition, "a")
    await commit(partition, "a", 0, effects=[SeatTaken("M", "P")])
    mark, _ = await partition.waiting_effects()
    await commit(partition, "a", 1, effects=[SeatFreed("M", "P")])
    _, (taken, freed) = await partition.waiting_effects()
    assert (taken.effect, freed.effect) == (SeatTaken("M", "P"), SeatFreed("M", "P"))
    assert taken.stamp < freed.stamp
    await partition.effects_done(mark)
    await partition.effects_done(mark)
    assert (await partition.waiting_effects())[1] == [freed]


async def test_play_time_is_paused_for_as_long_as_the_horizon_was_passed(partition):
    start = await take(partition, "a")

    async def renewed(horizon):
        return await partition.lease("a", take=False, horizon=horizon, refund=1000)

    async def later():
        return (await renewed(0)).now > start.now + 20

    await eventually(later)
    assert (await renewed(0)).paused == 0
    back = await renewed(FAR_FUTURE)
    assert (back.paused, back.resumed) == (back.now - start.now + 1000, back.now)
    assert (await renewed(FAR_FUTURE)).paused == back.paused
