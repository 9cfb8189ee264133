"""Makes the files that programs in other languages are written against: schemas and test vectors.
It may import all of the protocol, the games included, and nothing of the server."""
