"""One viewer's views of one match, and the sockets of this gateway that show them."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from tilehall_protocol.errors import Refusal
from tilehall_protocol.messages import AnyMessage, Event, Seated, View

Pack = Callable[[AnyMessage], bytes]


class Subscriber(Protocol):
    @property
    def pack(self) -> Pack:
        """Turns a message into bytes for the wire. Subscribers with the same function share its work."""

    @property
    def ready(self) -> bool:
        """False while it takes no views. It must then call `catch_up`, and skips to the latest."""

    def write(self, data: bytes) -> None: ...

    def seated(self, seat: Seated) -> None: ...

    def finished(self, feed: "Feed") -> None:
        """It has been shown the match's end."""

    def dropped(self, feed: "Feed") -> None:
        """The feed will send nothing more."""

    def rewound(self) -> None:
        """The store no longer holds something that it was shown."""

    def revoked(self) -> None:
        """The token that it signed in with has ended."""


@dataclass(slots=True)
class Shown:
    """What one subscriber has been sent."""

    events: int = 0
    rev: int = 0
    key: str | None = None


class Feed:
    __slots__ = ("_events", "_key", "_received", "ending", "epoch", "match", "player", "subscribers", "synced", "view")

    def __init__(self, match: str, player: str | None, epoch: int = 0) -> None:
        self.epoch = epoch
        self.match = match
        self.player = player
        self.subscribers: dict[Subscriber, Shown] = {}
        self.view: View | None = None
        self.synced = False
        self.ending: Refusal | None = None
        self._events: list[Event] = []
        self._key: str | None = None
        self._received = 0.0

    @property
    def over(self) -> bool:
        return self.view is not None and self.view.status == "over"

    def follows_on(self, view: View) -> bool:
        """Whether this is the very next view, so that none was lost."""
        return self.view is not None and view.rev == self.view.rev + 1 and view.events_from == len(self._events)

    def contradicts(self, snapshot: View) -> bool:
        """Whether the match has lost something that this feed has shown."""
        known = self.view
        return known is not None and (
            snapshot.rev < known.rev
            or snapshot.events[: len(self._events)] != self._events
            or (known.commitment is not None and known.commitment != snapshot.commitment)
            or (known.result is not None and known.result != snapshot.result)
        )

    def update(self, view: View) -> None:
        self._events += view.events
        self._show(view)

    def reset(self, snapshot: View, key: str | None) -> None:
        self._events, self._key, self.synced = list(snapshot.events), key, True
        self._show(snapshot)

    def pass_on(self, message: AnyMessage) -> None:
        """Sends something that need not arrive, to those who have a view and are keeping up."""
        packed: dict[Pack, bytes] = {}
        for subscriber, shown in list(self.subscribers.items()):
            if shown.rev and subscriber.ready:
                if subscriber.pack not in packed:
                    packed[subscriber.pack] = subscriber.pack(message)
                subscriber.write(packed[subscriber.pack])

    def catch_up(self, subscriber: Subscriber) -> None:
        if self.view is None or not self.synced or subscriber not in self.subscribers:
            return
        view, clock = self.view, self.view.clock
        if clock is not None and clock.left is not None:
            left = max(0.0, round(clock.left - (time.monotonic() - self._received), 3))
            view = replace(view, clock=replace(clock, left=left))
        self._send(view, subscriber, self.subscribers[subscriber], {})

    def _show(self, view: View) -> None:
        self.view, self._received = view, time.monotonic()
        packed: dict[tuple[Pack, int], bytes] = {}
        for subscriber, shown in list(self.subscribers.items()):
            self._send(view, subscriber, shown, packed)

    def _send(self, view: View, subscriber: Subscriber, shown: Shown, packed: dict[tuple[Pack, int], bytes]) -> None:
        if not subscriber.ready or (shown.rev == view.rev and shown.key == self._key):
            return
        if shown.key != self._key and self._key is not None and view.seat is not None:
            subscriber.seated(Seated(view.match, view.game, view.seat, self._key))
        pack, start = variant = subscriber.pack, min(shown.events, len(self._events))
        if variant not in packed:
            packed[variant] = pack(
                view if start == view.events_from else replace(view, events=self._events[start:], events_from=start)
            )
        shown.events, shown.rev, shown.key = len(self._events), view.rev, self._key
        subscriber.write(packed[variant])
        if view.status == "over":
            subscriber.finished(self)
