"""A match before play: opening it, taking and giving up seats, and the deal."""

import secrets

from tilehall_protocol.errors import Code, Refusal
from tilehall_protocol.games import Position, find_game
from tilehall_protocol.ids import PLAYER_ID_LENGTH, derive_id
from tilehall_server.commands import Open, Person
from tilehall_server.worker.audience import without_player
from tilehall_server.worker.match import MATCH_FORMAT, Match, Occupant
from tilehall_server.worker.play import abandon
from tilehall_server.worker.playtime import Now


def open_room(command: Open, now: Now) -> Match:
    options = command.options
    find_game(options.game, options.players)
    if options.bots >= options.players:
        raise Refusal(
            Code.BAD_MESSAGE, f"A table of {options.players} has room for {options.players - 1} bots beside you."
        )
    if options.bots and not command.bots_ready:
        raise Refusal(Code.NO_BOTS, "No house bots are running here. The host can start them with `tilehall bots`.")
    free = (None,) * (options.players - options.bots - 1)
    room = Match(
        format=MATCH_FORMAT,
        id=command.match,
        game=options.game,
        origin=command.origin,
        host=command.host.id,
        seats=(_occupant(command.host), *free, *map(_house_bot, range(options.bots))),
        seed=secrets.token_bytes(32),
        since=now.play,
        open_hands=options.open_hands,
        clock=options.clock,
    )
    return _seated(room, room.seats, now)


def sit(match: Match, person: Person, now: Now) -> Match:
    if match.seat_of(person.id) is not None:
        return match
    if match.status == "over":
        raise Refusal(Code.MATCH_OVER, "This match is over.")
    if None not in match.seats:
        raise Refusal(Code.MATCH_FULL, "Every seat of this match is taken. You can still watch it.")
    seats = list(match.seats)
    seats[seats.index(None)] = _occupant(person)
    return _seated(match, tuple(seats), now)


def stand(match: Match, player: str, now: Now) -> Match:
    """Gives up a seat. The room passes to the next person, or ends if only house bots remain."""
    seat = match.seat_of(player)
    if seat is None:
        raise Refusal(Code.NOT_SEATED, "You have no seat in this match, and are not watching it.")
    if match.status == "playing":
        raise Refusal(Code.ALREADY_STARTED, "Play has started. To give up your seat, make the move `resign`.")
    if match.status == "over":
        return match
    seats = (*match.seats[:seat], None, *match.seats[seat + 1 :])
    people = [occupant.player for occupant in seats if occupant is not None and occupant.level is None]
    room = match.changed(seen=False, seats=seats, audience=without_player(match, player))
    return room.changed(host=match.host if match.host in people else people[0]) if people else abandon(room, now)


def _seated(room: Match, seats: tuple[Occupant | None, ...], now: Now) -> Match:
    if None in seats:
        return room.changed(seats=seats)
    reserves = (int(room.clock.reserve * 1000),) * len(seats) if room.clock else ()
    position = Position.deal(room.game, len(seats), room.seed)
    return room.changed(position, seats=seats, started=now.unix, since=now.play, reserves=reserves)


def _occupant(person: Person, level: str | None = None) -> Occupant:
    return Occupant(person.id, person.name, person.bot, secrets.token_urlsafe(24), level)


def _house_bot(number: int) -> Occupant:
    return _occupant(
        Person(derive_id(secrets.token_hex(), PLAYER_ID_LENGTH), f"House bot {number + 1}", True), "medium"
    )
