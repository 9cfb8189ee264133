"""One partition's matches. It turns commands and the passing of time into changes to commit, and does no I/O."""

import logging
from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import replace

from tilehall_protocol.errors import Code, Refusal
from tilehall_protocol.ids import MATCH_ID_LENGTH, derive_id
from tilehall_protocol.replays import replay_views
from tilehall_server.commands import (
    Again,
    AnyCommand,
    Command,
    Deal,
    Expel,
    Follow,
    Gesture,
    Gone,
    Halt,
    Open,
    Peek,
    Play,
    Rate,
    Replay,
    SeatBots,
    Sit,
    Stand,
)
from tilehall_server.effects import TableFormed
from tilehall_server.notices import ID_TAKEN, AnyNotice, Ended, Forgotten, Reply, Snapshot
from tilehall_server.store.partitions import Changes, Item
from tilehall_server.worker import audience, consequences, play, rematches, revoking, rooms, telling
from tilehall_server.worker.lifetimes import Lifetimes
from tilehall_server.worker.match import Match, decode_match, encode_match
from tilehall_server.worker.playtime import Now
from tilehall_server.worker.recording import record_of
from tilehall_server.worker.timers import Timers
from tilehall_server.worker.views import view_of

logger = logging.getLogger(__name__)

RETRY_BROKEN_MS = 60_000
_OVER = Code.MATCH_OVER, "This match is over."
_LEFT = Code.NOT_SEATED, "You left this room."


class Matches:
    """A cache of what Redis holds. It runs ahead of Redis until the commit, so a failed commit must discard it."""

    def __init__(self, lifetimes: Lifetimes) -> None:
        self._lifetimes = lifetimes
        self._matches: dict[str, Match] = {}
        self._unreadable: set[str] = set()
        self._timers = Timers()
        self._changes = Changes()
        self._changed: set[str] = set()
        self._visited: set[str] = set()

    def missing(self, commands: Iterable[AnyCommand]) -> list[str]:
        """What to `load` before these commands: finished matches are not kept in memory."""
        return list({each.match for each in commands if isinstance(each, Command) and each.match not in self._matches})

    def load(self, stored: Mapping[str, bytes | None], *, live: bool) -> None:
        for name, value in stored.items():
            if value is None:
                if live:  # it expired while the service was down
                    self._changes.items[name] = Item(None, live=False)
                continue
            try:
                self._keep(decode_match(value))
            except Exception:
                logger.exception("Match %s cannot be read, and is left as it is.", name)
                self._unreadable.add(name)

    def __len__(self) -> int:
        return len(self._matches)

    def gateways(self) -> set[str]:
        return {gateway for match in self._matches.values() for gateway in match.audience}

    def next_deadline(self) -> int | None:
        return self._timers.soonest()

    def advance(self, now: Now) -> None:
        """Acts on every deadline that has passed."""
        while (name := self._timers.pop_due(now.play)) is not None:
            try:
                self._change(self._matches[name], play.expire(self._matches[name], now), now, dismiss=_OVER)
            except Exception:
                logger.exception("Match %s failed at its deadline.", name)
                self._timers.set(name, now.play + RETRY_BROKEN_MS)

    def resume(self, now: Now) -> None:
        """After an outage, shows players the time that they have been given back."""
        for match in list(self._matches.values()):
            if match.clock is not None and match.status == "playing":
                self._change(match, match.changed(), now)

    def handle(self, gateway: str, number: int, command: AnyCommand, now: Now) -> None:
        if not isinstance(command, Command):
            if isinstance(command, Gone):
                self._forget(gateway, now)
            return
        try:
            reply = self._obey(gateway, number, command, now)
        except Refusal as refusal:
            reply = Reply(number, refusal.code, refusal.message)
        except Exception:
            logger.exception("Match %s failed on a %s.", command.match, type(command).__name__)
            reply = Reply(number, Code.SERVER_ERROR, "The server failed on this request. Nothing was changed.")
        if number:
            self._changes.notices[gateway].append(reply)
        elif reply.code and isinstance(command, Follow) and command.sockets:
            self._changes.notices[gateway].append(Ended(command.match, command.player, reply.code, reply.message))

    def take_changes(self) -> Changes:
        changes, self._changes = self._changes, Changes()
        for name in self._changed:
            match = self._matches[name]
            changes.items[name] = Item(encode_match(match), _is_live(match), self._expiry(match))
        for name in self._visited:
            if not _is_live(self._matches[name]):
                del self._matches[name]
        self._changed.clear()
        self._visited.clear()
        return changes

    def _obey(self, gateway: str, number: int, command: Command, now: Now) -> Reply:
        match = self._matches.get(command.match)
        if isinstance(command, Deal):
            self._deal(match, command, now)
            return Reply(number)
        if match is None:
            if command.match in self._unreadable:
                raise Refusal(Code.SERVER_ERROR, "This server cannot read that match.")
            if not isinstance(command, Open):
                raise Refusal(Code.UNKNOWN_MATCH, f"There is no match {command.match}.")
            self._change(None, rooms.open_room(command, now), now)
            return Reply(number)
        match command:
            case Play():
                self._change(match, after := play.act(match, command.action, now), now)
                return Reply(number, repeat=after is match)
            case Follow():
                self._follow(match, gateway, command, now)
            case Sit():
                self._change(match, rooms.sit(match, command.person, now), now)
            case Stand():
                self._change(match, rooms.stand(match, command.player, now), now, dismiss=_LEFT)
            case SeatBots():
                self._change(match, rooms.seat_bots(match, command, now), now)
            case Again():
                self._change(match, rematches.ask(match, command, now, self._lifetimes), now)
            case Gesture():
                self._tell(telling.reactions(match, command))
            case Rate():
                self._change(match, play.show_rating_changes(match, command.changes), now)
            case Expel():
                match = self._rekey(match, command.player, command.epoch, now)
                self._change(match, revoking.expel(match, command.player, now), now)
            case Halt() if match.ended is None:
                self._change(match, play.abandon(match, now), now)
            case Replay():
                return Reply(number, body=_replay(match, command))
            case Peek():
                return Reply(number, view=view_of(match, now, None))
            case Open() if command.origin != match.origin:
                return Reply(number, ID_TAKEN)
            case Open():
                self._change(match, rooms.sit(match, command.host, now), now)
        return Reply(number)

    def _deal(self, match: Match | None, command: Deal, now: Now) -> None:
        if match is None and command.match not in self._unreadable:
            self._change(None, rooms.deal(command, now), now)
        elif match is None or match.origin != command.origin:  # nobody waits to try another id, so we do
            other = derive_id(f"{command.origin}/{command.match}", MATCH_ID_LENGTH)
            self._changes.effects.append(TableFormed(other, replace(command, match=other)))

    def _rekey(self, match: Match, player: str, epoch: int, now: Now) -> Match:
        self._change(match, after := revoking.rekey(match, player, epoch), now, dismiss=revoking.REVOKED)
        return after

    def _follow(self, match: Match, gateway: str, command: Follow, now: Now) -> None:
        if command.player is not None and command.sockets:
            # This gateway has closed its own older sockets, and must not take word of them for word of the new one.
            if (who := match.seats[match.require_seat(command.player)]) and command.epoch > who.epoch:
                self._change(match, match := audience.follow(match, gateway, command.player, 0), now)
            match = self._rekey(match, command.player, command.epoch, now)
        # Past its linger a finished match gives a snapshot, and its deadline then dismisses the viewer at once.
        followed = audience.follow(match, gateway, command.player, command.sockets)
        self._change(match, followed, now)
        if command.snapshot:
            seat = None if command.player is None else match.seat_of(command.player)
            occupant = None if seat is None else match.seats[seat]
            snapshot = Snapshot(
                command.player, view_of(followed, now, seat), occupant.key if occupant else None, command.epoch
            )
            self._changes.notices[gateway].append(snapshot)

    def _forget(self, gateway: str, now: Now) -> None:
        for match in [match for match in self._matches.values() if gateway in match.audience]:
            try:
                self._change(match, audience.forget_gateway(match, gateway), now)
            except Exception:
                logger.exception("Match %s failed as a gateway left.", match.id)
        self._changes.notices[gateway].append(Forgotten())

    def _change(self, before: Match | None, after: Match, now: Now, *, dismiss: tuple[str, str] | None = None) -> None:
        if after is before:
            return
        # Work everything out before keeping any of it, so that a match that raises changes nothing.
        notices = [] if before is None else list(telling.updates(before, after, now))
        if before is not None and dismiss:
            notices += telling.dismissals(before, after, dismiss)
        effects = list(consequences.effects(before, after, self._expiry(after)))
        record = record_of(after) if before is None or before.ended is None else None
        self._keep(after)
        self._changed.add(after.id)
        self._changes.effects += effects
        self._tell(notices)
        if record is not None:
            self._changes.records[after.id] = Item(msgspec.json.encode(record), False, self._expiry(after))

    def _tell(self, notices: Iterable[tuple[str, AnyNotice]]) -> None:
        for gateway, notice in notices:
            self._changes.notices[gateway].append(notice)

    def _keep(self, match: Match) -> None:
        self._timers.set(match.id, play.deadline(match, self._lifetimes))
        self._matches[match.id] = match
        self._visited.add(match.id)

    def _expiry(self, match: Match) -> int:
        return 0 if match.ended is None else match.ended + int(self._lifetimes.retention * 1000)


def _replay(match: Match, command: Replay) -> bytes:
    record = record_of(match)
    if record is None:
        why = "This room closed before play started" if match.ended else "This match is not over"
        raise Refusal(Code.NOT_OVER, f"{why}, so it has no replay.")
    return msgspec.json.encode({"views": list(replay_views(record, command.seat, all_tiles=command.all_tiles))})


def _is_live(match: Match) -> bool:
    return match.ended is None or bool(match.audience)
