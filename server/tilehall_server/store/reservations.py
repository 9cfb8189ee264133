"""Seats that wait for house bots. A service holds its seats for as long as it is on the roster."""

from dataclasses import dataclass, field

import msgspec

from tilehall_server.store.client import Client
from tilehall_server.store.keys import HallKeys
from tilehall_server.store.players import Players
from tilehall_server.store.roster import BEAT, Role, Roster, process_name


class _Stored(msgspec.Struct):
    format: int
    match: str
    level: str


@dataclass(frozen=True)
class Reservation:
    player: str
    match: str
    level: str
    token: str = field(repr=False)


class Reservations:
    def __init__(self, client: Client, keys: HallKeys, players: Players) -> None:
        self._client = client
        self._hall = keys
        self._keys = [keys.reservations, keys.reservation_holders, keys.reservation_changes]
        self._players = players

    async def add(self, player: str, name: str, match: str, level: str) -> None:
        await self._players.create(name, bot=True, house=player)
        await self._players.add_match(player, match)
        await self._client.run("reserve", self._keys, player, msgspec.json.encode(_Stored(1, match, level)))

    async def remove(self, player: str) -> None:
        await self._client.run("reserve", self._keys, player, b"")
        await self._players.delete(player)

    def claimant(self) -> "Claimant":
        return Claimant(self._client, self._hall, self._players)


class Claimant:
    """One house bot service's hold on the reserved seats."""

    def __init__(self, client: Client, keys: HallKeys, players: Players) -> None:
        self._client = client
        self._keys = keys
        self._players = players
        self._roster = Roster(client, keys)
        self._name = process_name()
        self._held: dict[str, Reservation] = {}
        self._latest_change: bytes | None = None

    async def enlist(self) -> None:
        """Tells gateways that there are house bots, and other services that our seats are still ours."""
        await self._roster.beat(Role.BOTS, self._name)

    async def claim(self) -> list[Reservation]:
        """Waits a moment for new seats, takes those that nobody holds, and returns all that we hold."""
        keys = self._keys
        if self._latest_change is not None:
            wait = ("BLOCK", int(BEAT * 1000))
            await self._client.call("XREAD", *wait, "STREAMS", keys.reservation_changes, self._latest_change)
        await self.enlist()
        # Forget the tokens until this call succeeds: after a lost reply we cannot tell which seats changed hands.
        known, self._held = self._held, {}
        self._latest_change, flat = await self._client.run(
            "claim", [keys.reservations, keys.reservation_holders, keys.reservation_changes, keys.bots], self._name
        )
        for name, value, just_taken in zip(flat[::3], flat[1::3], flat[2::3], strict=True):
            player = name.decode()
            if player in known and not just_taken:
                self._held[player] = known[player]
            elif token := await self._players.replace_token(player):
                stored = msgspec.json.decode(value, type=_Stored)
                self._held[player] = Reservation(player, stored.match, stored.level, token)
        return list(self._held.values())

    async def release(self) -> None:
        await self._roster.leave(Role.BOTS, self._name)
