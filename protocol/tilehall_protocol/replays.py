"""A finished match seen again: from one seat, as the spectator, or with every tile shown."""

from collections.abc import Iterator

from tilehall_protocol.errors import Code, Refusal
from tilehall_protocol.games import find_target
from tilehall_protocol.messages import Player, View
from tilehall_protocol.records import Record, replay


def replay_views(record: Record, seat: int | None = None, *, all_tiles: bool = False) -> Iterator[View]:
    """The view after the deal and after each move, and one more if the match was then abandoned.

    Each holds only its new events. What a record does not keep (clocks, ratings, who was there) has its default.
    Raises `Refusal` at once for a seat that does not exist, and `BadRecord` as `replay` does.
    """
    if seat is not None and seat not in range(len(record.players)):
        raise Refusal(
            Code.BAD_MESSAGE, f"This match has no seat {seat}. Its seats run from 0 to {len(record.players) - 1}."
        )
    return _views(record, seat, all_tiles)


def _views(record: Record, seat: int | None, all_tiles: bool) -> Iterator[View]:
    seen = 0
    for rev, position in enumerate(replay(record), start=1):
        yield View(
            match=record.match,
            game=record.game,
            seat=seat,
            status="playing" if position.result is None else "over",
            seq=position.seq,
            rev=rev,
            players=[
                Player(who.name, place in position.left, who.player, who.bot, level=who.level)
                for place, who in enumerate(record.players)
            ],
            turn=position.turn,
            legal=position.legal(seat),
            state=position.full_state() if all_tiles else position.state(seat, record.open_hands),
            events=position.full_events(seen) if all_tiles else position.events(seat, seen),
            events_from=seen,
            commitment=record.commitment,
            result=position.result,
            open_hands=record.open_hands,
            rated=record.rated,
            target=find_target(position.game, record.target),
        )
        seen = position.event_count
