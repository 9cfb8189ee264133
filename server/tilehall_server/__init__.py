"""The gateway, the worker, and the store that lies between them.
It imports the protocol, and never a client."""
