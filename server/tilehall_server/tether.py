"""Runs a command for as long as standard input stays open, which it does until the parent ends in any way.

    python tether.py FOLDER_TO_REMOVE COMMAND...

It holds a lock on the working directory meanwhile, so two commands never share one. It imports nothing of Tilehall.
"""

import os
import shutil
import subprocess
import sys
import threading
import time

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
    # The child shares the lock, so it holds even if this process is killed.
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, pass_fds=[lock], umask=0o077)

    def stop_at_end_of_input() -> None:
        while os.read(0, 1024):
            pass
        child.terminate()

    threading.Thread(target=stop_at_end_of_input, daemon=True).start()
    return 1 if child.wait() else 0


if __name__ == "__main__":
    try:
        sys.exit(_run(sys.argv[2:]))
    finally:
        shutil.rmtree(sys.argv[1], ignore_errors=True)
