"""What the server and its clients agree on: messages, codecs, signing, games and records.
It does no I/O and imports nothing else of Tilehall."""
