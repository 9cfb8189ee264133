"""Who players are, and which unfinished matches they sit in."""

import hmac
import secrets
from hashlib import sha256
from typing import NamedTuple

from tilehall_protocol.errors import Code, Refusal
from tilehall_protocol.ids import PLAYER_ID_LENGTH, derive_id, is_player_id
from tilehall_server.commands import Person
from tilehall_server.store.client import Client
from tilehall_server.store.keys import PlayerKeys

PLAYER_FORMAT = 1
# A player who does not sign in for this long is forgotten.
KEEP_MS = 400 * 86_400_000


class Identity(NamedTuple):
    """`salt` never leaves the server. It keeps the ids of a player's rooms unguessable, whatever their nonces."""

    person: Person
    token: str
    salt: str


class Players:
    def __init__(self, client: Client, prefix: str) -> None:
        self._client = client
        self._prefix = prefix

    async def create(self, name: str, bot: bool, player: str | None = None) -> Identity:
        person = Person(player or derive_id(secrets.token_hex(), PLAYER_ID_LENGTH), name, bot)
        token, salt = _new_token(person.id), secrets.token_hex(16)
        fields = ("format", PLAYER_FORMAT, "name", name, "bot", int(bot), "token", _digest(token), "salt", salt)
        await self._client.run("new_player", [self._keys(person.id).identity], KEEP_MS, *fields)
        return Identity(person, token, salt)

    async def sign_in(self, token: str, bot: bool) -> Identity:
        """Raises `Refusal` for a token that is nobody's. A player who once declares a bot stays one."""
        player = token.partition(".")[0]
        if is_player_id(player):
            key = self._keys(player).identity
            digest, name, was_bot, salt = await self._client.call("HMGET", key, "token", "name", "bot", "salt")
            if digest is not None and hmac.compare_digest(digest, _digest(token)):
                if bot:
                    await self._client.run("update_player", [key], KEEP_MS, "bot", 1)
                else:
                    await self._client.call("PEXPIRE", key, KEEP_MS)
                return Identity(Person(player, name.decode(), bot or was_bot == b"1"), token, salt.decode())
        raise Refusal(Code.BAD_TOKEN, "This server does not know that token. Say `hello` with a name to start afresh.")

    async def find(self, player: str) -> Person | None:
        if not is_player_id(player):
            return None
        name, bot = await self._client.call("HMGET", self._keys(player).identity, "name", "bot")
        return None if name is None else Person(player, name.decode(), bot == b"1")

    async def replace_token(self, player: str) -> str | None:
        """A new token in place of the old one, or None if there is no such player."""
        token = _new_token(player)
        found = await self._client.run("update_player", [self._keys(player).identity], KEEP_MS, "token", _digest(token))
        return token if found else None

    async def delete(self, player: str) -> None:
        keys = self._keys(player)
        await self._client.call("DEL", keys.identity, keys.matches)

    async def matches(self, player: str) -> list[str]:
        return sorted(match.decode() for match in await self._client.call("SMEMBERS", self._keys(player).matches))

    async def add_match(self, player: str, match: str) -> None:
        await self._client.call("SADD", self._keys(player).matches, match)

    async def remove_match(self, player: str, match: str) -> None:
        await self._client.call("SREM", self._keys(player).matches, match)

    def _keys(self, player: str) -> PlayerKeys:
        return PlayerKeys(self._prefix, player)


def _new_token(player: str) -> str:
    return f"{player}.{secrets.token_urlsafe(24)}"


def _digest(token: str) -> bytes:
    return sha256(token.encode()).hexdigest().encode()
