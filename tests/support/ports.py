"""Ports for servers that must come back at the same address."""

import random
import socket

# Below the range that the system hands out, so that no outgoing connection takes one while its server is down.
_PORTS = range(15_000, 32_000)


def free_port():
    while True:
        port = random.SystemRandom().choice(_PORTS)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port
