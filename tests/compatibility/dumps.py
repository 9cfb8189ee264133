"""An installation's keys as JSON, which any Redis can load and a person can read."""

import json

import msgpack


def dump(client, prefix):
    """Each key without its prefix. `ttl` is in ms from now, so that a dump never expires."""
    keys = {}
    for key in sorted(client.scan_iter(f"{prefix}:*")):
        kind = client.type(key).decode()
        match kind:
            case "string":
                value = _readable(client.get(key))
            case "hash":
                value = _fields(client.hgetall(key))
            case "set":
                value = sorted(member.decode() for member in client.smembers(key))
            case "zset":
                value = {member.decode(): score for member, score in client.zrange(key, 0, -1, withscores=True)}
            case "stream":
                value = {entry.decode(): _fields(fields) for entry, fields in client.xrange(key)}
            case _:
                raise NotImplementedError(f"{key} is a {kind}.")
        if value:
            ttl = client.pttl(key)
            keys[key.decode().removeprefix(f"{prefix}:")] = {kind: value} | ({"ttl": ttl} if ttl > 0 else {})
    return keys


def load(client, prefix, keys):
    with client.pipeline() as pipe:
        for name, stored in keys.items():
            key = f"{prefix}:{name}"
            match stored:
                case {"string": value}:
                    pipe.set(key, _raw(value))
                case {"hash": fields}:
                    pipe.hset(key, mapping={field: _raw(value) for field, value in fields.items()})
                case {"set": members}:
                    pipe.sadd(key, *members)
                case {"zset": scores}:
                    pipe.zadd(key, scores)
                case {"stream": entries}:
                    for entry, fields in entries.items():
                        pipe.xadd(key, {field: _raw(value) for field, value in fields.items()}, id=entry)
            if "ttl" in stored:
                pipe.pexpire(key, stored["ttl"])
        pipe.execute()


def _fields(fields):
    return {name.decode(): _readable(value) for name, value in sorted(fields.items())}


def _readable(raw):
    try:
        return raw.decode()
    except UnicodeDecodeError:
        value = {"msgpack": json.loads(json.dumps(msgpack.unpackb(raw), default=lambda data: {"$hex": data.hex()}))}
        assert msgpack.unpackb(_raw(value)) == msgpack.unpackb(raw), f"{raw!r} would not come back as it is."
        return value


def _raw(value):
    if isinstance(value, str):
        return value.encode()
    return msgpack.packb(json.loads(json.dumps(value["msgpack"]), object_hook=_bytes))


def _bytes(fields):
    return bytes.fromhex(fields["$hex"]) if "$hex" in fields else fields
