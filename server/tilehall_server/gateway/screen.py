"""What one socket is shown: the seats that it holds and the matches that it watches, with one role in each."""

import asyncio
from contextlib import suppress

from tilehall_protocol.errors import Code, Refusal
from tilehall_protocol.messages import Seated
from tilehall_server.gateway.feed import Feed, Pack
from tilehall_server.gateway.feeds import Feeds
from tilehall_server.gateway.link import Link
from tilehall_server.gateway.relay import ANSWER_SECONDS, NO_ANSWER

REWOUND = 4001
# A socket that plays match after match goes on following only the latest that have finished.
FINISHED_KEPT = 32


class Screen:
    __slots__ = ("_feeds", "_finished", "_held", "_link", "seats", "watches")

    def __init__(self, link: Link, feeds: Feeds) -> None:
        self.seats: dict[str, Feed] = {}
        self.watches: dict[str, Feed] = {}
        self._link = link
        self._feeds = feeds
        self._finished: list[Feed] = []
        self._held = False

    def show_seat(self, match: str, player: str) -> None:
        """Sends `seated` and a whole view, even if it has before."""
        self.seats[match] = feed = self._feeds.subscribe(self, match, player)
        feed.catch_up(self)

    async def watch(self, match: str) -> None:
        """Raises `Refusal` if there is no such match."""
        if match in self.seats:
            await self.wait_for([self.seats[match]], ANSWER_SECONDS)
        if match in self.seats:
            return
        self.watches[match] = feed = self._feeds.subscribe(self, match, None)
        feed.catch_up(self)
        await self.wait_for([feed], ANSWER_SECONDS)
        if feed.view is None and match not in self.seats:
            self.drop(feed)
            raise feed.ending or Refusal(Code.UNAVAILABLE, NO_ANSWER)

    async def wait_for(self, feeds: list[Feed], seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                for feed in feeds:
                    await self._feeds.settled(feed)

    def hold(self, held: bool) -> None:
        """While held, views wait."""
        self._held = held
        self.catch_up()

    def catch_up(self) -> None:
        for feed in [*self.seats.values(), *self.watches.values()]:
            feed.catch_up(self)

    def drop(self, feed: Feed) -> None:
        self._feeds.unsubscribe(self, feed)
        self.dropped(feed)

    def drop_all(self, roles: dict[str, Feed]) -> None:
        for feed in list(roles.values()):
            self.drop(feed)

    @property
    def pack(self) -> Pack:
        return self._link.pack

    @property
    def ready(self) -> bool:
        return not (self._held or self._link.congested)

    def write(self, data: bytes) -> None:
        self._link.write(data)

    def seated(self, seat: Seated) -> None:
        if seat.match in self.watches:
            self.drop(self.watches[seat.match])
        self.write(self.pack(seat))

    def finished(self, feed: Feed) -> None:
        if feed not in self._finished:
            self._finished.append(feed)
        if len(self._finished) > FINISHED_KEPT:
            self.drop(self._finished[0])

    def dropped(self, feed: Feed) -> None:
        roles = self.watches if feed.player is None else self.seats
        if roles.get(feed.match) is feed:
            del roles[feed.match]
        if feed in self._finished:
            self._finished.remove(feed)

    def rewound(self) -> None:
        self._link.close(REWOUND, "The store went back in time. Forget every match, and sign in again.")
