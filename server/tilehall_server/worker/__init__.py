"""The worker: the only code that holds a match's full state and applies the rules.
It imports the protocol and the store, and nothing of the gateway."""

from tilehall_server.worker.lifetimes import Lifetimes
from tilehall_server.worker.worker import Worker

__all__ = ["Lifetimes", "Worker"]
