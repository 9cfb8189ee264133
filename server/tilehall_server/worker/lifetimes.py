"""How long things last."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lifetimes:
    """In seconds: a room that never starts, a match with no clock between moves, and a finished match."""

    room: float = 3600
    idle: float = 86_400
    retention: float = 30 * 86_400

    @property
    def linger(self) -> float:
        """How long a finished match goes on telling its viewers of changes."""
        return min(600, self.retention)
