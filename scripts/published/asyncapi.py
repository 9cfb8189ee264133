"""The websocket, as an AsyncAPI document. Its operations are the server's: it receives requests and sends the rest."""

import inspect
from collections.abc import Iterable

from scripts.published.shapes import VERSION, Schema, component, components
from tilehall_protocol.codecs import CODECS, JSON, MAX_REQUEST_BYTES, MESSAGES, MSGPACK, REQUESTS

CHANNEL = {"$ref": "#/channels/socket"}
DESCRIPTION = f"""\
One frame is one message: a map with a `type`. The subprotocol `{JSON.subprotocol}`, or none, gives JSON in text \
frames, and `{MSGPACK.subprotocol}` gives the same maps as MessagePack in binary frames. A request may have up to \
{MAX_REQUEST_BYTES} bytes. With an `id` it gets exactly one reply, which carries that back as `re`.

An action's `sig` is the lower-case hex HMAC-SHA256 of `match`, `seat`, `seq` and `move`, joined by line feeds, under \
the `key` from `seated`, all in UTF-8.

Later releases may add messages, fields, games, codes and reasons, and will rename and remove none."""


def asyncapi() -> Schema:
    kinds = REQUESTS | MESSAGES
    messages = {tag: _message(tag, kind) for tag, kind in kinds.items()}
    subprotocol = {"type": "string", "examples": list(CODECS)}
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Tilehall websocket", "version": VERSION, "description": DESCRIPTION},
        "defaultContentType": "application/json",
        "servers": {"plain": _server("ws"), "secure": _server("wss")},
        "channels": {
            "socket": {
                "address": "/v1/ws",
                "messages": {tag: {"$ref": f"#/components/messages/{tag}"} for tag in kinds},
                "bindings": {
                    "ws": {
                        "method": "GET",
                        "headers": {"type": "object", "properties": {"Sec-WebSocket-Protocol": subprotocol}},
                    }
                },
            }
        },
        "operations": {
            **{tag: _operation("receive", tag) | {"reply": _reply(tag)} for tag in REQUESTS},
            **{tag: _operation("send", tag) for tag in MESSAGES if tag not in ("welcome", "ok")},
        },
        "components": {"messages": messages, "schemas": components(messages)},
    }


def _server(protocol: str) -> Schema:
    return {
        "host": "{host}",
        "pathname": "{path}",
        "protocol": protocol,
        "variables": {
            "host": {"default": "127.0.0.1:8000", "description": "Any gateway, or the proxy before them."},
            "path": {"default": "", "description": "The sub-path at which a proxy serves Tilehall, such as /tiles."},
        },
    }


def _message(tag: str, kind: type) -> Schema:
    summary = " ".join((inspect.getdoc(kind) or "").split("\n\n")[0].split())
    message: Schema = {"name": tag, "summary": summary, "payload": component(kind.__name__)}
    for field in ("id", "re"):
        if field in getattr(kind, "__struct_fields__", ()):
            message["correlationId"] = {"location": f"$message.payload#/{field}"}
    return message


def _operation(action: str, tag: str) -> Schema:
    return {"action": action, **_on_channel([tag])}


def _reply(tag: str) -> Schema:
    return _on_channel(["welcome" if tag == "hello" else "ok", "error"])


def _on_channel(tags: Iterable[str]) -> Schema:
    return {"channel": CHANNEL, "messages": [{"$ref": f"{CHANNEL['$ref']}/messages/{tag}"} for tag in tags]}
