"""Why a request is refused."""

from enum import StrEnum


class Code(StrEnum):
    """The error codes that this version sends. Clients must accept others."""

    BAD_MESSAGE = "bad_message"
    NO_HELLO = "no_hello"
    BAD_TOKEN = "bad_token"
    BANNED = "banned"
    UNKNOWN_GAME = "unknown_game"
    UNKNOWN_MATCH = "unknown_match"
    UNKNOWN_PLAYER = "unknown_player"
    MATCH_FULL = "match_full"
    NOT_STARTED = "not_started"
    ALREADY_STARTED = "already_started"
    NOT_SEATED = "not_seated"
    NOT_HOST = "not_host"
    NOT_OVER = "not_over"
    NO_BOTS = "no_bots"
    BAD_SIGNATURE = "bad_signature"
    STALE = "stale"
    NOT_YOUR_TURN = "not_your_turn"
    ILLEGAL_MOVE = "illegal_move"
    MATCH_OVER = "match_over"
    RATE_LIMITED = "rate_limited"
    SERVER_FULL = "server_full"
    UNAVAILABLE = "unavailable"
    SERVER_ERROR = "server_error"


class Refusal(Exception):
    """A request that was turned down: a `code` for programs and a `message` for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def quoted(text: str, limit: int = 40) -> str:
    """Somebody's text, made short and printable enough to repeat in a message."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
