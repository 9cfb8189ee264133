"""Reads the samples of format 1, and compares them with what this version gives."""

import json
from pathlib import Path

import redis

from tests.compatibility.dumps import load
from tests.support.commands import Tilehall, fresh_prefix

FOLDER = Path(__file__).parent / "format-1"
# The longest that the flag allows, so that the sample's finished matches never expire.
FOR_EVER = {"TILEHALL_RETENTION": 10**10}


def sample(name):
    text = (FOLDER / name).read_text("utf-8")
    return [json.loads(line) for line in text.splitlines()] if name.endswith(".jsonl") else json.loads(text)


def serve_sample(redis_url):
    """A `serve`, not yet ready, on a fresh copy of the stored data. Its times are left as old as they are."""
    prefix = fresh_prefix()
    with redis.Redis.from_url(redis_url) as client:
        load(client, prefix, sample("redis.json"))
    return Tilehall("serve", "--port", 0, "--redis", redis_url, "--prefix", prefix, env=FOR_EVER)


def lost(old, new, *, values=True, path=""):
    """What `old` has and `new` lacks. Without `values`, only fields and their types count, and null suits any type."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{path}.{name} is gone" for name in old if name not in new]
        pairs = [(f"{path}.{name}", old[name], new[name]) for name in old if name in new]
    elif isinstance(old, list) and isinstance(new, list):
        gone = [f"{path} had {len(old)} items, and has {len(new)}"] if values and len(old) != len(new) else []
        pairs = [(f"{path}[{index}]", *pair) for index, pair in enumerate(zip(old, new, strict=False))]
    else:
        same = old == new if values else None in (old, new) or _kind(old) is _kind(new)
        return [] if same else [f"{path} was {old!r}, and is {new!r}"]
    return gone + [each for at, was, now in pairs for each in lost(was, now, values=values, path=at)]


def lasting(view):
    """The part of a view that depends neither on the time nor on who is connected."""
    fields = ("match", "game", "seat", "status", "seq", "turn", "legal", "state", "commitment", "result")
    return {name: view[name] for name in fields} | {"names": [who and who["name"] for who in view["players"]]}


def page_of(response):
    response.raise_for_status()
    is_export = response.url.path.endswith("/records")
    return [json.loads(line) for line in response.text.splitlines()] if is_export else response.json()


async def heard(socket, since, fields):
    """The first message from `since` on that has these fields."""
    return await socket.until(lambda: next((m for m in socket.received[since:] if fields.items() <= m.items()), None))


def _kind(value):
    return float if type(value) is int else type(value)
