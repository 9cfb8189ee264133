"""Messages to frames and back, in MessagePack or JSON."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

import msgspec

from tilehall_protocol.errors import Code, Refusal, quoted
from tilehall_protocol.messages import AnyMessage
from tilehall_protocol.requests import AnyRequest, RequestId

Frame = bytes | str

MAX_REQUEST_BYTES = 4096
MAX_DEPTH = 8

REQUESTS: dict[str, type[AnyRequest]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyRequest)}
MESSAGES: dict[str, type[AnyMessage]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyMessage)}


class BadFrame(Refusal):
    """A frame that is not a valid message, with its `id` and `type` if they could be read."""

    def __init__(self, message: str, request_id: RequestId | None = None, kind: str | None = None) -> None:
        super().__init__(Code.BAD_MESSAGE, message)
        self.request_id = request_id
        self.kind = kind


@dataclass(frozen=True, eq=False)
class Codec:
    name: str
    subprotocol: str
    binary: bool
    encode: Callable[[Any], Frame]
    parse: Callable[[Any], Any]

    def decode_request(self, frame: Frame) -> AnyRequest:
        """What a client sent. Raises `BadFrame`, and nothing else, whatever the frame holds."""
        fields = self._fields(frame)
        request_id, kind = fields.get("id"), fields.get("type")
        if type(request_id) not in (int, str):
            request_id = None
        if not isinstance(kind, str):
            raise BadFrame("A message needs a `type`, which is a string.", request_id)
        if kind not in REQUESTS:
            raise BadFrame(f"There is no message of type {quoted(kind)}. Use {', '.join(REQUESTS)}.", request_id)
        if _deeper_than(MAX_DEPTH, fields):
            raise BadFrame(_TOO_DEEP, request_id, kind)
        try:
            return msgspec.convert(fields, REQUESTS[kind])
        except msgspec.ValidationError as error:
            raise BadFrame(f"This `{kind}` is not valid. {_shortened(str(error))}.", request_id, kind) from None

    def decode_message(self, frame: Frame) -> AnyMessage | None:
        """What the server sent, or None for a type that a later version added."""
        fields = self._fields(frame)
        kind = MESSAGES.get(str(fields.get("type")))
        try:
            return None if kind is None else msgspec.convert(fields, kind)
        except msgspec.ValidationError as error:
            raise BadFrame(f"The server's `{fields['type']}` is not valid. {error}.") from None

    def _fields(self, frame: Frame) -> dict[str, Any]:
        if isinstance(frame, bytes) != self.binary:
            wanted, other = ("binary", JSON) if self.binary else ("text", MSGPACK)
            raise BadFrame(
                f"This connection takes {self.name} in {wanted} frames. "
                f"For {other.name}, connect with the subprotocol {other.subprotocol}."
            )
        try:
            fields = self.parse(frame)
        except RecursionError:
            raise BadFrame(_TOO_DEEP) from None
        except (msgspec.DecodeError, ValueError, TypeError, OverflowError) as error:
            raise BadFrame(f"The frame is not valid {self.name}: {error}.") from None
        if not isinstance(fields, dict):
            raise BadFrame("A message must be a map with a `type`.")
        return fields


_TOO_DEEP = f"The message is nested more than {MAX_DEPTH} levels deep."


def _shortened(fault: str) -> str:
    """msgspec repeats a wrong value in full, and ends with the name of its field."""
    return fault if len(fault) <= 160 else f"{fault[:80]}…{fault[-40:]}"


def _deeper_than(levels: int, value: dict[Any, Any] | list[Any]) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(levels - 1, item) for item in items if type(item) in (dict, list))


def _json_text(message: Any) -> str:
    return msgspec.json.encode(message).decode()


MSGPACK = Codec("MessagePack", "tilehall.v1.msgpack", True, msgspec.msgpack.encode, msgspec.msgpack.decode)
JSON = Codec("JSON", "tilehall.v1.json", False, _json_text, msgspec.json.decode)
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
