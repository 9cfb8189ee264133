"""An action's signature ties one move to one match, seat and turn."""

import hmac

from tilehall_protocol.requests import Act


def sign(key: str, match: str, seat: int, seq: int, move: str) -> str:
    return hmac.digest(key.encode(), f"{match}\n{seat}\n{seq}\n{move}".encode(), "sha256").hex()


def is_signed(action: Act, key: str) -> bool:
    expected = sign(key, action.match, action.seat, action.seq, action.move)
    # As bytes, because compare_digest raises on text that is not ASCII.
    return hmac.compare_digest(expected.encode(), action.sig.encode())
