"""One partition's matches with a pretend store and clock: no socket, no Redis, no waiting."""

from msgspec.structs import replace

from tilehall_protocol.requests import Act, Create
from tilehall_protocol.signing import sign
from tilehall_server.commands import Follow, Open, Person, Play, Sit
from tilehall_server.notices import Reply, Snapshot
from tilehall_server.worker.lifetimes import Lifetimes
from tilehall_server.worker.match import decode_match
from tilehall_server.worker.matches import Matches
from tilehall_server.worker.playtime import Now

MATCH = "MATCH001"
EPOCH = 1_800_000_000_000


def person(number):
    return Person(f"P{number}", f"Player {number}", False)


class Desk:
    """With `forgetful`, a new worker takes over before every command, and knows only what was stored."""

    def __init__(self, forgetful=False):
        self.lifetimes = Lifetimes()
        self.items, self.records, self.effects, self.notices = {}, {}, [], []
        self.now = Now(EPOCH, 0)
        self.forgetful = forgetful
        self.take_over()

    def take_over(self):
        self.matches = Matches(self.lifetimes)
        self.matches.load({name: item.value for name, item in self.items.items() if item.live}, live=True)

    def wait(self, seconds):
        self.now = Now(*(time + round(seconds * 1000) for time in self.now))
        if self.forgetful:
            self.take_over()
        self.matches.advance(self.now)
        self._commit()

    def send(self, command, gateway="g", number=1):
        """The reply's code, which is None for success."""
        self.wait(0)
        missing = self.matches.missing([command])
        self.matches.load({name: self.items[name].value for name in missing if name in self.items}, live=False)
        self.matches.handle(gateway, number, command, self.now)
        self._commit()
        replies = [notice for _, notice in self.notices if isinstance(notice, Reply)]
        return replies[-1].code if number else None

    def open(self, game="domemo", players=2, match=MATCH, **options):
        return self.send(Open(match, "origin", person(0), Create(game=game, players=players, **options), True))

    def start(self, game="domemo", players=2, match=MATCH, **options):
        assert self.open(game, players, match, **options) is None
        for number in range(1, players - options.get("bots", 0)):
            assert self.send(Sit(match, person(number))) is None

    def stored(self, match=MATCH):
        return decode_match(self.items[match].value)

    def action(self, move=None, seat=None, match=MATCH, **changes):
        """Signed properly, and then changed."""
        stored = self.stored(match)
        position = stored.position
        seat = position.turn if seat is None else seat
        move = move or position.legal(seat)[0]
        sig = sign(stored.seats[seat].key, match, seat, position.seq, move)
        return Play(match, replace(Act(match, seat, position.seq, move, sig), **changes))

    def miss(self):
        """Makes a Domemo guess that ends the turn."""
        position = self.stored().position
        hand = position.table.hands[position.turn]
        absent = [number for number in range(1, 8) if number not in hand]
        assert self.send(self.action(f"guess {(absent or hand)[0]}")) is None
        if self.stored().position.turn == position.turn:
            assert self.send(self.action("pass")) is None

    def view(self, player=None, gateway="g", match=MATCH):
        self.send(Follow(match, player, 1, snapshot=True), gateway, number=0)
        return [notice for _, notice in self.notices if isinstance(notice, Snapshot)][-1].view

    def _commit(self):
        changes = self.matches.take_changes()
        self.items |= changes.items
        self.records |= changes.records
        self.effects += changes.effects
        self.notices += [(gateway, notice) for gateway, notices in changes.notices.items() for notice in notices]
