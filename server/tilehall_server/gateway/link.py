"""One websocket, between an asyncio transport and the sans-I/O protocol of `websockets`.

uvicorn hands the connection over at the upgrade. Going round ASGI means that no frame needs a task, a queue or a
future, and that a view which many sockets share is framed once.
"""

import asyncio
import logging
import struct
import time
from collections.abc import Callable, Sequence
from typing import Any, Protocol, cast

import msgspec
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from tilehall_protocol import codecs
from tilehall_protocol.codecs import CODECS, JSON, MAX_REQUEST_BYTES, MSGPACK
from tilehall_protocol.messages import AnyMessage

PATH = "/v1/ws"
# Past the first, a reader skips views. Past the second, it is not even reading its replies, and is cut off.
CONGESTED_BYTES = 32 * 1024
BACKLOG_BYTES = 1024 * 1024
PING_AFTER_SECONDS = 15.0
DEAD_AFTER_SECONDS = 40.0
CLOSE_SECONDS = 3.0

# At DEBUG the library logs frames, which hold tokens and keys.
_library_logger = logging.getLogger(f"{__name__}.websockets")
_library_logger.setLevel(logging.WARNING)


class Handler(Protocol):
    def received(self, frame: codecs.Frame) -> None: ...

    def drained(self) -> None: ...

    def closed(self) -> None: ...


def _framed(first_byte: int, payload: bytes) -> bytes:
    size = len(payload)
    if size < 126:
        return bytes((first_byte, size)) + payload
    if size < 65_536:
        return struct.pack("!BBH", first_byte, 126, size) + payload
    return struct.pack("!BBQ", first_byte, 127, size) + payload


def pack_msgpack(message: AnyMessage) -> bytes:
    return _framed(0x80 | Opcode.BINARY, msgspec.msgpack.encode(message))


def pack_json(message: AnyMessage) -> bytes:
    return _framed(0x80 | Opcode.TEXT, msgspec.json.encode(message))


def _choose_subprotocol(_: ServerProtocol, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    return next((name for name in offered if name in CODECS), None)


class Link(asyncio.Protocol):
    def __init__(self, accept: Callable[["Link"], Handler], *, server_state: Any, **_: object) -> None:
        self.codec = JSON
        self.pack = pack_json
        self.congested = False
        self._accept = accept
        self._handler: Handler | None = None
        self._connections: set[Link] = server_state.connections
        self._protocol = ServerProtocol(
            select_subprotocol=_choose_subprotocol, max_size=MAX_REQUEST_BYTES, logger=_library_logger
        )
        self._fragments: tuple[Opcode, bytearray] | None = None
        self._closing = False
        self._heard = time.monotonic()

    def write(self, data: bytes) -> None:
        """Sends frames made by `pack`. It never waits, and does nothing once the socket is closing."""
        if self._handler is None or self._transport.is_closing():
            return
        self._transport.write(data)
        if self.congested and self._transport.get_write_buffer_size() > BACKLOG_BYTES:
            self._transport.abort()

    def close(self, code: int, reason: str = "") -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(code, reason)
        self._flush()

    def check_pulse(self, now: float) -> None:
        if now - self._heard > DEAD_AFTER_SECONDS:
            self._transport.abort()
        elif now - self._heard > PING_AFTER_SECONDS and self._protocol.state is State.OPEN:
            self._protocol.send_ping(b"")
            self._flush()

    def hold_reading(self, hold: bool) -> None:
        if not self._transport.is_closing():
            self._transport.pause_reading() if hold else self._transport.resume_reading()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(CONGESTED_BYTES)
        self._connections.add(self)

    def data_received(self, data: bytes) -> None:
        self._heard = time.monotonic()
        self._protocol.receive_data(data)
        for event in self._protocol.events_received():
            if isinstance(event, Frame):
                self._frame(event)
            elif isinstance(event, Request):
                self._handshake(event)
        self._flush()

    def pause_writing(self) -> None:
        self.congested = True

    def resume_writing(self) -> None:
        self.congested = False
        if self._handler is not None:
            self._handler.drained()

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.discard(self)
        self._dismiss_handler()

    def retire(self, within: float) -> None:
        """uvicorn calls this some time before `shutdown`, which is soon enough for a client that reconnects."""

    def shutdown(self) -> None:
        self.close(CloseCode.SERVICE_RESTART)
        self._transport.abort() if self._transport.get_write_buffer_size() else self._transport.close()

    def _handshake(self, request: Request) -> None:
        if request.path.partition("?")[0] == PATH:
            response = self._protocol.accept(request)
        else:
            response = self._protocol.reject(404, f"The websocket is at {PATH}.\n")
        self._protocol.send_response(response)
        self._flush()
        if self._protocol.state is State.OPEN:
            if self._protocol.subprotocol == MSGPACK.subprotocol:
                self.codec, self.pack = MSGPACK, pack_msgpack
            self._handler = self._accept(self)

    def _frame(self, frame: Frame) -> None:
        opcode, payload = frame.opcode, frame.data
        if opcode not in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT) or self._handler is None:
            return
        if not frame.fin or self._fragments is not None:  # the library has checked their order and total size
            opcode, payload = self._fragments = self._fragments or (opcode, bytearray())
            payload += frame.data
            if not frame.fin:
                return
            self._fragments = None
        try:
            message = str(payload, "utf-8") if opcode is Opcode.TEXT else bytes(payload)
        except UnicodeDecodeError:
            self.close(CloseCode.INVALID_DATA, "A text frame must be UTF-8.")
        else:
            self._handler.received(message)

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            if self._transport.is_closing():
                break
            if data:
                self._transport.write(data)
            else:
                # Only half close: closing with unread input would reset the connection, and lose the close code.
                self._transport.write_eof()
        if self.congested and self._transport.get_write_buffer_size() > BACKLOG_BYTES:
            self._transport.abort()
        if self._protocol.state is not State.OPEN and self._protocol.close_expected():
            self._dismiss_handler()
            if not self._closing:
                self._closing = True
                asyncio.get_running_loop().call_later(CLOSE_SECONDS, self._transport.abort)

    def _dismiss_handler(self) -> None:
        handler, self._handler = self._handler, None
        if handler is not None:
            handler.closed()
