"""One socket's conversation: it decodes requests, keeps their order, and gives each its one reply."""

import asyncio
import logging
from collections import deque
from functools import partial

from msgspec.structs import replace

from tilehall_protocol.codecs import BadFrame, Frame
from tilehall_protocol.errors import Code, Refusal
from tilehall_protocol.ids import match_id
from tilehall_protocol.messages import AnyMessage, Error, Ok
from tilehall_protocol.requests import Act, AnyRequest, Hello, Ping, RequestId
from tilehall_server.commands import Play
from tilehall_server.gateway.hub import Hub
from tilehall_server.gateway.link import Link
from tilehall_server.gateway.visitor import Visitor
from tilehall_server.notices import Reply

logger = logging.getLogger(__name__)

# With this many requests waiting their turn, the socket is not read.
QUEUE_LIMIT = 32


class Session:
    """Requests that wait for Redis take turns. Moves and pings pass them, unless that would mean passing a `hello`."""

    __slots__ = ("_hellos", "_hub", "_link", "_queue", "_visitor", "_work")

    def __init__(self, hub: Hub, link: Link) -> None:
        self._hub = hub
        self._link = link
        self._visitor = Visitor(hub, link)
        self._queue: deque[AnyRequest | BadFrame] | None = None
        self._hellos = 0
        self._work: asyncio.Task[None] | None = None
        hub.links.add(link)

    def received(self, frame: Frame) -> None:
        request: AnyRequest | BadFrame
        try:
            request = self._link.codec.decode_request(frame)
        except BadFrame as bad:
            request = bad.with_traceback(None)
        if not self._hellos and isinstance(request, Act | Ping | BadFrame) and not _is_hello(request):
            self._answer_now(request)
            return
        self._hellos += _is_hello(request)
        if self._queue is None:
            self._queue = deque()
            self._work = self._hub.tasks.start(self._answer_in_turn(self._queue))
        self._queue.append(request)
        if len(self._queue) >= QUEUE_LIMIT:
            self._link.hold_reading(True)

    def drained(self) -> None:
        self._visitor.screen.catch_up()

    def closed(self) -> None:
        self._hub.links.discard(self._link)
        if self._queue is not None and self._work is not None:
            self._queue.clear()
            self._work.cancel()
        self._visitor.depart()

    def _answer_now(self, request: Act | Ping | BadFrame) -> None:
        if isinstance(request, BadFrame):
            if _is_hello(request):
                self._visitor.depart()
            self._refuse(request.request_id, request)
        elif isinstance(request, Ping):
            self._answer(request.id, Reply(0))
        else:
            try:
                self._visitor.require_hello()
                match = match_id(request.match)
            except Refusal as refusal:
                self._refuse(request.id, refusal)
            else:
                self._hub.ask(Play(match, replace(request, id=None)), partial(self._answer, request.id))

    async def _answer_in_turn(self, queue: deque[AnyRequest | BadFrame]) -> None:
        while queue:
            request = queue.popleft()
            if isinstance(request, Act | Ping | BadFrame):
                self._answer_now(request)
            else:
                try:
                    match = await self._visitor.obey(request)
                    if request.id is not None and not isinstance(request, Hello):
                        self._send(Ok(request.id, match))
                except Refusal as refusal:
                    self._refuse(request.id, refusal)
                except Exception:
                    logger.exception("A %s request failed.", type(request).__name__)
                    self._refuse(request.id, Refusal(Code.SERVER_ERROR, "The server failed on this request."))
            self._hellos -= _is_hello(request)
        self._queue = self._work = None
        self._link.hold_reading(False)
        if self._link not in self._hub.links:  # it closed, and the cancellation was swallowed on its way
            self._visitor.depart()

    def _answer(self, request_id: RequestId | None, reply: Reply) -> None:
        if reply.code is not None:
            self._send(Error(reply.code, reply.message, request_id))
        elif request_id is not None:
            self._send(Ok(request_id))

    def _refuse(self, request_id: RequestId | None, refusal: Refusal) -> None:
        self._send(Error(refusal.code, refusal.message, request_id))

    def _send(self, message: AnyMessage) -> None:
        self._link.write(self._link.pack(message))


def _is_hello(request: AnyRequest | BadFrame) -> bool:
    return isinstance(request, Hello) or (isinstance(request, BadFrame) and request.kind == "hello")
