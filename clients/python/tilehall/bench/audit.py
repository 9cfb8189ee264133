"""After the window, each match's record is held against what its seats sent and saw."""

import asyncio
from collections.abc import Callable, Sequence

import httpx
import msgspec

from tilehall.address import http_url
from tilehall.bench.load import BenchFailed
from tilehall.bench.tally import PATIENCE_SECONDS, Played
from tilehall.bench.wire import LIFT_LIMITS
from tilehall_protocol.records import BadRecord, Record, verify

_AT_ONCE = 8


async def audit(server: str, matches: Sequence[Played], progress: Callable[[str], None]) -> None:
    """Raises `BenchFailed` at the first record that is missing or wrong."""
    async with httpx.AsyncClient(base_url=http_url(server), trust_env=False, timeout=PATIENCE_SECONDS) as http:
        for first in range(0, len(matches), _AT_ONCE):
            progress(f"Checking records: {first:,} of {len(matches):,}")
            some = matches[first : first + _AT_ONCE]
            answers = await asyncio.gather(
                *(http.get(f"matches/{each.match}") for each in some), return_exceptions=True
            )
            for played, answer in zip(some, answers, strict=True):
                if isinstance(answer, BaseException):
                    raise BenchFailed(f"The record of match {played.match} could not be fetched: {answer!r}.")
                if answer.status_code == httpx.codes.TOO_MANY_REQUESTS:
                    raise BenchFailed(f"The server limits requests for records. {LIFT_LIMITS}")
                if answer.is_error:
                    raise BenchFailed(f"The record of match {played.match} got HTTP {answer.status_code}.")
                check_record(played, answer.content)


def check_record(played: Played, text: bytes) -> None:
    try:
        record = msgspec.json.decode(text, type=Record)
        if [(made.seat, made.move) for made in record.moves] != played.moves:
            raise BadRecord("Its moves are not those that were sent.")
        if record.result != played.result:
            raise BadRecord("Its result is not the one that the seats were told.")
        verify(record)
    except (BadRecord, msgspec.DecodeError) as fault:
        raise BenchFailed(f"A check failed in the record of match {played.match}. {fault}") from None
