"""How cost grows with sockets, spectators and tickets: `python -m bench.scale`.
It may import both the server and the load generator."""
