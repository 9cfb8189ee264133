"""Runs a command for as long as standard input stays open, which it does until the parent ends in any way.

    python tether.py FOLDER_TO_REMOVE COMMAND...

A command that is killed is started again, and one that fails by itself is not. A lock on the working directory keeps
two commands from sharing it. This file imports nothing of Tilehall.
"""

import os
import select
import shutil
import subprocess
import sys
import time
from subprocess import DEVNULL

LOCKED = 75
# The command of a parent that was just killed may still be writing its data out.
LOCK_WAIT_SECONDS = 3.0


def _lock_directory() -> int | None:
    import fcntl  # Windows has none, and no Redis to run either

    directory, deadline = os.open(".", os.O_RDONLY), time.monotonic() + LOCK_WAIT_SECONDS
    while time.monotonic() < deadline:
        try:
            fcntl.flock(directory, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.05)
        else:
            return directory
    return None


def _run(command: list[str]) -> int:
    lock = _lock_directory()
    if lock is None:
        return LOCKED
    while True:
        # The child shares the lock, so it holds even if this process is killed.
        with subprocess.Popen(command, stdin=DEVNULL, stdout=DEVNULL, pass_fds=[lock], umask=0o077) as child:
            while child.poll() is None:
                if select.select([0], [], [], 0.2)[0] and not os.read(0, 1024):
                    child.terminate()
                    return 0
        if child.returncode > 0:
            return 1


if __name__ == "__main__":
    try:
        sys.exit(_run(sys.argv[2:]))
    finally:
        shutil.rmtree(sys.argv[1], ignore_errors=True)
