import pytest

from tilehall_protocol.errors import Refusal
from tilehall_server.store.roster import Role


async def test_a_token_signs_in_as_the_player_it_was_made_for(store):
    made = await store.players.create("Zoë {1}", bot=False)
    assert await store.players.sign_in(made.token, bot=False) == made


@pytest.mark.parametrize("spoil", [lambda token: token + "x", lambda token: token[:16], lambda token: "", str.lower])
async def test_any_other_token_is_refused(store, spoil):
    made = await store.players.create("A", bot=False)
    with pytest.raises(Refusal, match="does not know that token"):
        await store.players.sign_in(spoil(made.token), bot=False)


async def test_a_declared_bot_stays_one(store):
    token = (await store.players.create("A", bot=False)).token
    await store.players.sign_in(token, bot=True)
    assert (await store.players.sign_in(token, bot=False)).person.bot


async def test_a_reserved_seat_is_held_by_one_service_with_a_working_token(store):
    await store.reservations.add("0" * 16, "House bot", "MATCH001", "medium")
    first, second = store.reservations.claimant(), store.reservations.claimant()
    (seat,) = await first.claim()
    assert await second.claim() == []
    assert (seat.match, seat.level) == ("MATCH001", "medium")
    assert (await store.players.sign_in(seat.token, bot=True)).person.name == "House bot"
    assert await store.players.matches(seat.player) == ["MATCH001"]
    assert seat.token not in repr(seat)


async def test_another_service_takes_a_seat_over_with_a_new_token(store):
    await store.reservations.add("0" * 16, "House bot", "MATCH001", "medium")
    first = store.reservations.claimant()
    (old,) = await first.claim()
    await first.release()
    (new,) = await store.reservations.claimant().claim()
    await store.players.sign_in(new.token, bot=True)
    with pytest.raises(Refusal):
        await store.players.sign_in(old.token, bot=True)


async def test_reserving_again_keeps_the_token_and_removing_ends_the_player(store):
    claimant = store.reservations.claimant()
    await store.reservations.add("0" * 16, "House bot", "MATCH001", "medium")
    (seat,) = await claimant.claim()
    await store.reservations.add("0" * 16, "House bot", "MATCH001", "medium")
    assert await claimant.claim() == [seat]
    await store.players.sign_in(seat.token, bot=True)
    await store.reservations.remove(seat.player)
    assert await store.reservations.claimant().claim() == []
    with pytest.raises(Refusal):
        await store.players.sign_in(seat.token, bot=True)


async def test_the_roster_lists_each_kind_of_process_until_it_leaves(store):
    await store.roster.beat(Role.WORKER, "w")
    census = await store.roster.beat(Role.GATEWAY, "g")
    assert (list(census.workers), census.gateways, census.bots) == (["w"], {"g": census.now}, {})
    await store.roster.leave(Role.WORKER, "w")
    assert (await store.roster.census()).workers == {}
