"""A player's, or a spectator's, connection to a server."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self
from weakref import WeakSet

from tilehall.address import socket_url
from tilehall.errors import Closed
from tilehall.feed import Feed
from tilehall.link import LinkLost
from tilehall.match import Match
from tilehall.session import TRY_AGAIN, Session
from tilehall.waiting import Changes, backoff
from tilehall_protocol.errors import Code, Refusal
from tilehall_protocol.messages import Message, Ok, Seated, View
from tilehall_protocol.requests import Clock, Create, Hello, Join, Leave, Watch


@dataclass(eq=False)
class _Opening:
    """Only the reply to `create`, `join` or `watch` names the match, so what overtakes it is kept here."""

    views: list[View] = field(default_factory=list)
    finished: dict[str, Feed] = field(default_factory=dict)


class Client:
    """Use it as `async with Client(url, name="Ada") as client`. It reconnects by itself until the block ends.

    A `name` makes a new player, and a `token` signs in as a known one. With neither, the client can only watch.
    A link that has died in silence is noticed within about twice `heartbeat` seconds.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        name: str | None = None,
        token: str | None = None,
        bot: bool = False,
        heartbeat: float = 10.0,
    ) -> None:
        if not heartbeat > 0:
            raise ValueError(f"`heartbeat` is a number of seconds above 0, not {heartbeat}.")
        self._session = Session(
            socket_url(url),
            None if name is None and token is None else Hello(name=name, token=token, bot=bot),
            heartbeat,
            on_message=self._receive,
            on_lost=self._interrupt,
            on_regained=self._resume,
            on_end=self._end_all,
        )
        self._feeds: dict[str, Feed] = {}
        self._openings: set[_Opening] = set()
        self._errands: set[asyncio.Task[None]] = set()
        self._seating = Changes()

    async def __aenter__(self) -> Self:
        """Raises `Unreachable` if no server answers, and `Refusal` if it turns down the name or the token."""
        await self._session.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Disconnects. The player keeps their seats, and can come back to them with the token."""
        try:
            await self._session.close()
        finally:
            for errand in self._errands:
                errand.cancel()
            await asyncio.gather(*self._errands, return_exceptions=True)

    @property
    def url(self) -> str:
        """The URL of the server's websocket."""
        return self._session.url

    @property
    def connected(self) -> bool:
        return self._session.connected

    @property
    def player(self) -> str | None:
        """The player's public id. Like `name` and `token`, it is None unless the client has signed in."""
        return self._session.welcome.player if self._session.welcome else None

    @property
    def name(self) -> str | None:
        return self._session.welcome.name if self._session.welcome else None

    @property
    def token(self) -> str | None:
        """The secret that signs in as this player again."""
        return self._session.welcome.token if self._session.welcome else None

    async def create(
        self,
        game: str,
        players: int = 2,
        *,
        bots: int = 0,
        open_hands: bool = False,
        clock: Clock | None = None,
        nonce: str | None = None,
    ) -> Match:
        """Opens a room and takes a seat in it. House bots take `bots` of the others."""
        nonce = secrets.token_urlsafe(16) if nonce is None else nonce
        return await self._open(
            Create(game=game, players=players, bots=bots, open_hands=open_hands, clock=clock, nonce=nonce)
        )

    async def join(self, match: str) -> Match:
        """Takes a free seat, or returns to the player's own, even after the end."""
        return await self._open(Join(match=match))

    async def watch(self, match: str) -> Match:
        return await self._open(Watch(match=match))

    async def seats(self) -> AsyncIterator[Match]:
        """Each unfinished match in which the player has a seat, once, until the client closes: first those known
        already, then each new one, whether it was taken here or on another connection."""
        given: WeakSet[Feed] = WeakSet()

        def next_seat() -> Feed | None:
            return next((feed for feed in self._feeds.values() if _shows_seat(feed) and feed not in given), None)

        while True:
            await self._seating.until(lambda: self._session.failure or next_seat())
            if feed := next_seat():
                given.add(feed)
                yield Match(feed, self._session, self._leave)
            elif isinstance(self._session.failure, Closed):
                return
            elif self._session.failure:
                raise self._session.failure

    async def _open(self, request: Create | Join | Watch) -> Match:
        opening, wants_seat = _Opening(), not isinstance(request, Watch)
        self._openings.add(opening)
        try:
            reply = await self._session.request(request)
        finally:
            self._openings.discard(opening)
        if self._session.failure:
            raise self._session.failure
        if not isinstance(reply, Ok) or reply.match is None:
            raise Refusal(Code.BAD_MESSAGE, "The server's reply does not name the match.")
        feed = opening.finished.get(reply.match) or self._feeds.get(reply.match)
        if feed is None:
            feed = self._feeds[reply.match] = Feed(reply.match)
            for view in opening.views:
                if view.match == feed.match and not wants_seat and not feed.over:
                    self._show(feed, view)
        feed.wants_seat |= wants_seat
        await feed.until(lambda: _shows_seat(feed) if wants_seat else feed.view)
        return Match(feed, self._session, self._leave)

    async def _leave(self, feed: Feed) -> None:
        feed.leaving = True
        try:
            await self._session.request(Leave(match=feed.match))
        except BaseException as error:
            # A repeated request finds the seat gone, or the room with it.
            if not (isinstance(error, Refusal) and error.code in (Code.NOT_SEATED, Code.UNKNOWN_MATCH)):
                if not (feed.current or feed.over or feed.failure):
                    self._start(self._fetch(feed))
                raise
        finally:
            feed.leaving = False
        self._end(feed, Closed(f"This client has left match {feed.match}."))

    def _receive(self, message: Message) -> None:
        if self._session.failure:
            return
        if isinstance(message, Seated):
            self._feeds.setdefault(message.match, Feed(message.match)).take_seat(message)
        elif isinstance(message, View):
            if feed := self._feeds.get(message.match):
                self._show(feed, message)
            elif message.seat is None:
                for opening in self._openings:
                    opening.views.append(message)

    def _show(self, feed: Feed, view: View) -> None:
        showed_seat = _shows_seat(feed)
        if not feed.take_view(view):
            self._start(self._fetch(feed))
        elif feed.over:
            del self._feeds[feed.match]
            for opening in self._openings:
                opening.finished[feed.match] = feed
            self._start(self._unsubscribe(feed.match))
        elif not showed_seat:
            self._seating.announce()

    def _interrupt(self, store_went_back: bool) -> None:
        for errand in self._errands:
            errand.cancel()
        for feed in self._feeds.values():
            feed.interrupt(forget=store_went_back)

    def _resume(self, coming: list[str]) -> None:
        for match in self._feeds.keys() - coming:
            # A join would take back the very seat that is being given up.
            if not self._feeds[match].leaving:
                self._start(self._fetch(self._feeds[match]))

    async def _fetch(self, feed: Feed) -> None:
        """Asks for the whole view again. A seat's match that ended meanwhile answers with its result."""
        for pause in backoff():
            try:
                if _shows_seat(feed) and feed.view and feed.view.status == "waiting":
                    await self._check_seat(feed)
                await self._session.request(Join(match=feed.match) if feed.wants_seat else Watch(match=feed.match))
                return
            except Closed:
                return
            except Refusal as refusal:
                if refusal.code not in TRY_AGAIN:
                    self._end(feed, refusal)
                    return
            await asyncio.sleep(pause)

    async def _check_seat(self, feed: Feed) -> None:
        """The player may have left the room on another connection, and a join would then seat them again unasked."""
        feed.outside_view = None
        await self._session.request(Watch(match=feed.match))
        await feed.until(lambda: feed.outside_view or feed.current)
        view = None if feed.current else feed.outside_view
        if view and not any(occupant and occupant.player == self.player for occupant in view.players):
            self._start(self._unsubscribe(feed.match))
            raise Refusal(Code.NOT_SEATED, f"You no longer have a seat in match {feed.match}.")

    async def _unsubscribe(self, match: str) -> None:
        """Lets the gateway forget a match that this client has done with."""
        with suppress(Refusal, LinkLost):
            if self._session.connected and match not in self._feeds:
                await (await self._session.link()).request(Leave(match=match))

    def _start(self, errand: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(errand)
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)

    def _end(self, feed: Feed, failure: Exception) -> None:
        feed.fail(failure)
        if self._feeds.get(feed.match) is feed:
            del self._feeds[feed.match]

    def _end_all(self, failure: Exception) -> None:
        for errand in self._errands:
            errand.cancel()
        for feed in list(self._feeds.values()):
            self._end(feed, failure)
        self._seating.announce()


def _shows_seat(feed: Feed) -> bool:
    return feed.view is not None and feed.view.seat is not None
