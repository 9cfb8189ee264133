"""Who is at one socket, and what their requests do."""

import itertools
import secrets
from contextlib import suppress

from msgspec.structs import replace

from tilehall_protocol.errors import Code, Refusal
from tilehall_protocol.ids import MATCH_ID_LENGTH, derive_id, match_id
from tilehall_protocol.messages import Welcome
from tilehall_protocol.names import clean_name
from tilehall_protocol.requests import Create, Hello, Join, Leave, Watch
from tilehall_server.commands import Open, Sit, Stand
from tilehall_server.gateway.hub import Hub
from tilehall_server.gateway.link import Link
from tilehall_server.gateway.screen import Screen
from tilehall_server.notices import ID_TAKEN
from tilehall_server.store import StoreDown
from tilehall_server.store.players import Identity

# `welcome` waits this long to learn which of a player's matches are unfinished. After that it lists them unchecked.
WELCOME_WAIT_SECONDS = 2.0


class Visitor:
    __slots__ = ("_hub", "_identity", "_link", "screen")

    def __init__(self, hub: Hub, link: Link) -> None:
        self.screen = Screen(link, hub.feeds)
        self._hub = hub
        self._link = link
        self._identity: Identity | None = None

    async def obey(self, request: Hello | Create | Join | Leave | Watch) -> str | None:
        """The match for `ok` to name, if any. Raises `Refusal`."""
        match request:
            case Hello():
                await self._hello(request)
                return None
            case Create():
                return await self._create(request, self.require_hello())
            case Join():
                return await self._join(self.require_hello(), match_id(request.match))
            case Leave():
                await self._leave(request)
                return None
            case Watch():
                await self.screen.watch(match := match_id(request.match))
                return match

    def require_hello(self) -> Identity:
        if self._identity is None:
            raise Refusal(Code.NO_HELLO, "Say `hello` first, with a name or a token.")
        return self._identity

    def depart(self) -> None:
        """Leaves the socket with no identity and no views."""
        self._sign_out()
        self.screen.drop_all(self.screen.watches)

    def _sign_out(self) -> None:
        if self._identity is not None:
            self._hub.sign_out(self._identity.person.id, self.screen)
            self._identity = None
        self.screen.drop_all(self.screen.seats)

    async def _hello(self, request: Hello) -> None:
        self._sign_out()
        self.screen.hold(True)
        players = self._hub.store.players
        try:
            if request.token is not None:
                identity = await players.sign_in(request.token, request.bot)
            else:
                identity = await players.create(clean_name(request.name or ""), request.bot)
            self._identity, person = identity, identity.person
            # Listen before reading the list: a seat taken between the two would otherwise never be announced.
            self._hub.sign_in(person.id, self.screen)
            matches = [] if request.token is None else await self._resume(person.id)
            self._link.write(self._link.pack(Welcome(person.id, person.name, identity.token, matches, request.id)))
        except Exception:
            self.depart()
            raise
        finally:
            self.screen.hold(False)

    async def _resume(self, player: str) -> list[str]:
        screen, players = self.screen, self._hub.store.players
        for match in await players.matches(player):
            screen.show_seat(match, player)
        feeds = list(screen.seats.values())
        await screen.wait_for(feeds, WELCOME_WAIT_SECONDS)
        for feed in feeds:
            if feed.over or (feed.ending is not None and feed.ending.code == Code.UNKNOWN_MATCH):
                screen.drop(feed)
                with suppress(StoreDown):
                    await players.remove_match(player, feed.match)
        return list(screen.seats)

    async def _create(self, request: Create, identity: Identity) -> str:
        hub, options = self._hub, replace(request, id=None, nonce=None)
        secret = f"{identity.salt}/{secrets.token_hex() if request.nonce is None else repr(request.nonce)}"
        bots_ready = request.bots > 0 and bool((await hub.store.roster.census()).bots)
        for attempt in itertools.count():
            match = derive_id(f"{secret}/{attempt}", MATCH_ID_LENGTH)
            try:
                await hub.request(Open(match, derive_id(secret, 20), identity.person, options, bots_ready))
                break
            except Refusal as refusal:
                if refusal.code != ID_TAKEN:
                    raise
        if match not in self.screen.seats:
            self.screen.show_seat(match, identity.person.id)
        return match

    async def _join(self, identity: Identity, match: str) -> str:
        await self._hub.request(Sit(match, identity.person))
        self.screen.show_seat(match, identity.person.id)
        return match

    async def _leave(self, request: Leave) -> None:
        screen, match = self.screen, match_id(request.match)
        if match in screen.watches:
            screen.drop(screen.watches[match])
            return
        if match not in screen.seats or not screen.seats[match].over:
            await self._hub.request(Stand(match, self.require_hello().person.id))
        if match in screen.seats:
            screen.drop(screen.seats[match])
