"""The CPU time and memory of the server's processes, by role. A process counts with all its descendants."""

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import psutil

from tilehall.bench.load import BenchFailed


class Meter:
    def __init__(self, pids: Mapping[str, Sequence[int]]) -> None:
        self._pids = {role: each for role, each in pids.items() if each}

    def cpu(self) -> dict[str, float]:
        """User and system seconds so far."""
        return self._read(_cpu_seconds)

    def memory(self) -> dict[str, float]:
        """Resident bytes."""
        return self._read(lambda process: process.memory_info().rss)

    def _read(self, reading: Callable[[psutil.Process], float]) -> dict[str, float]:
        totals = dict.fromkeys(self._pids, 0.0)
        # A descendant that is named in a role of its own counts there, and only there.
        roles = {pid: role for role, pids in self._pids.items() for pid in pids}
        for pid, role in roles.items():
            try:
                root = psutil.Process(pid)
                totals[role] += reading(root)
                children = root.children(recursive=True)
            except (psutil.Error, OSError):
                raise BenchFailed(f"Process {pid} ({role}) is not running here, or may not be measured.") from None
            for child in children:
                with suppress(psutil.Error, OSError):
                    if next((each.pid for each in (child, *child.parents()) if each.pid in roles), None) == pid:
                        totals[role] += reading(child)
        return totals


def growth(before: Mapping[str, float], after: Mapping[str, float], per: float) -> dict[str, float]:
    """For each role and in `total`. It is empty if nothing is measured."""
    each = {role: (after[role] - before[role]) / per for role in before}
    return each | {"total": sum(each.values())} if each else {}


def _cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    own: float = times.user + times.system
    if sys.platform == "linux":
        # The clock that clock_getcpuclockid(3) names. /proc counts in 10 ms ticks, too coarse for a slow match.
        own = time.clock_gettime(~process.pid << 3 | 2)
    return own + float(times.children_user + times.children_system)
