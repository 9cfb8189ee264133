"""The conversation. It plays on from the stored data, whose keys and deals are fixed, so it can be sent again."""

import itertools

from tests.compatibility.samples import heard
from tests.support.sockets import Socket

CODECS = {"Ann": "json", "Bob": "msgpack", "Eve": None}


async def converse(server, expected):
    sockets = {name: await Socket.open(server.ws, codec) for name, codec in CODECS.items()}
    steps, ids, tokens = [], itertools.count(1), expected["tokens"]

    async def say(who, kind, *awaited, **fields):
        """`awaited` are the messages that follow besides the reply: who gets each, its type, and some fields."""
        request = {"type": kind, "id": next(ids), **fields}
        frame, marks = sockets[who].encode(request), {name: len(each.received) for name, each in sockets.items()}
        await sockets[who].connection.send(frame)
        answers = []
        for name, known_by in [(who, {"re": request["id"]}), *((to, {"type": t, **f}) for to, t, f in awaited)]:
            message = await heard(sockets[name], marks[name], known_by)
            answers.append({"to": name, "known_by": known_by, "message": message})
        sent = {"text": frame} if isinstance(frame, str) else {"hex": frame.hex(), "means": request}
        steps.append({"from": who, "codec": CODECS[who], **sent, "answers": answers})
        return answers[0]["message"]

    def seen(match, *names, **fields):
        return [(name, "view", {"match": match, **fields}) for name in names]

    playing, rooms = expected["playing"], expected["waiting"]
    await say("Eve", "ping")
    await say("Eve", "create", game="domemo", players=2)
    await say("Eve", "hello", token="nobody.s")
    await say("Eve", "dance")
    for name in ("Ann", "Bob"):
        seats = [(name, kind, {"match": match}) for match in playing.values() for kind in ("seated", "view")]
        await say(name, "hello", *seats, token=tokens[name])
    await say("Eve", "hello", name="Eve", bot=True)
    await say("Eve", "watch", match="ZZZZZZZZ")

    for match in playing.values():
        await say("Eve", "watch", *seen(match, "Eve"), match=match)
        mover = next(name for name in ("Ann", "Bob") if sockets[name].views[match]["legal"])
        action = sockets[mover].action(match)
        await say(mover, "act", **action | {"sig": "0" * 64})
        await say(mover, "act", **sockets[mover].action(match, "juggle"))
        await say(mover, "act", *seen(match, *CODECS, seq=action["seq"] + 1), **action)
        await say(mover, "act", **action)
        await say(mover, "act", **sockets[mover].action(match, "resign", seq=0))

    match = playing["domemo"]
    await say("Eve", "join", match=match)
    await say("Ann", "react", ("Bob", "reaction", {}), match=match, reaction="good_game")
    await say("Ann", "act", *seen(match, *CODECS, status="over"), **sockets["Ann"].action(match, "resign"))
    await say("Ann", "rematch", match=match)
    await say("Bob", "rematch", ("Bob", "seated", {}), match=match)
    await say("Eve", "leave", match=match)
    await say("Eve", "watch", ("Eve", "featured", {}), match="featured")
    await say("Eve", "leave", match="featured")

    room = rooms["domemo"]
    await say("Bob", "join", ("Bob", "seated", {"match": room}), *seen(room, "Bob", status="waiting"), match=room)
    await say("Bob", "leave", ("Bob", "unseated", {"match": room}), match=room)
    await say("Ann", "fill", *seen(room, "Ann", status="playing"), match=room, level="easy")
    options = {"bots": 1, "level": "easy", "open_hands": True, "listed": True, "clock": {"turn": 30, "reserve": 5}}
    await say("Bob", "create", ("Bob", "view", {"open_hands": True}), game="domemo", players=2, nonce=7, **options)

    ticket = {"game": "dominoes-block", "players": 2, "allow_bots": True}
    await say("Eve", "queue", ("Eve", "queued", {}), **ticket, bots_after=600, level="hard", nonce="n")
    await say("Eve", "unqueue", ("Eve", "unqueued", {"reason": "cancelled"}))
    await say("Eve", "queue", **ticket)
    await say("Bob", "queue", ("Eve", "unqueued", {"reason": "matched"}), ("Eve", "view", {"rated": True}), **ticket)
    await say("Eve", "renew")
    for socket in sockets.values():
        await socket.close()
    return steps
