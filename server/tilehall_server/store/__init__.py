"""All state, in Redis. This is the only code that names a key or imports a Redis client.
It imports the protocol's messages and the server's commands, notices and effects, but no rules."""

from tilehall_server.store.client import StoreDown, UnusableStore
from tilehall_server.store.store import Store

__all__ = ["Store", "StoreDown", "UnusableStore"]
