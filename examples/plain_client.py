"""Plays one rated match of dominoes with no SDK. It needs `pip install websockets msgpack`.

python plain_client.py ws://127.0.0.1:8000/v1/ws
"""

import hmac
import sys

import msgpack
from websockets.sync.client import connect

address = sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:8000/v1/ws"

with connect(address, subprotocols=["tilehall.v1.msgpack"]) as socket:
    # To keep a rating, save the `token` of the `welcome`, and send it next time in place of the name.
    socket.send(msgpack.packb({"type": "hello", "name": "Plain", "bot": True}))
    socket.send(msgpack.packb({"type": "queue", "game": "dominoes", "players": 2, "bots_after": 0}))
    answered = None
    for message in map(msgpack.unpackb, socket):
        match message:
            case {"type": "error", "message": text}:
                sys.exit(text)
            case {"type": "seated"}:
                key = message["key"]
            case {"type": "view", "status": "over"}:
                print(message["result"])
                break
            # A view also comes when someone connects, so answer each `seq` once.
            case {"type": "view", "seq": seq, "legal": [move, *_]} if seq != answered:
                answered = seq
                action = {"match": message["match"], "seat": message["seat"], "seq": seq, "move": move}
                text = "\n".join(map(str, action.values()))
                sig = hmac.digest(key.encode(), text.encode(), "sha256").hex()
                socket.send(msgpack.packb({"type": "act", **action, "sig": sig}))
