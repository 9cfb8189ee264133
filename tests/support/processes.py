"""Child processes whose output is kept, and which never outlive the test run."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import ClassVar

import psutil

from tests.support.waiting import PATIENCE, block_until

# Leads the child's process group, and kills it when its input closes: that happens even if pytest is killed.
_GUARD = ["/bin/sh", "-c", "trap '' INT TERM; echo; read _; kill -9 0"]


class Process:
    """Starts at once. Methods block: use `asyncio.to_thread` where the event loop must go on meanwhile."""

    unclosed: ClassVar[list["Process"]] = []

    def __init__(self, *command, env=None, cwd=None):
        self.command = [str(word) for word in command]
        self._folder = tempfile.TemporaryDirectory(prefix="tilehall-")
        self.folder = Path(self._folder.name)
        self._guard = subprocess.Popen(_GUARD, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0)
        self._guard.stdout.readline()
        with (self.folder / "stdout").open("wb") as stdout, (self.folder / "stderr").open("wb") as stderr:
            self._child = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                env=env,
                cwd=cwd or self.folder,
                process_group=self._guard.pid,
            )
        self.pid = self._child.pid
        self._descendants = set()
        self._final_output = {}
        Process.unclosed.append(self)

    @property
    def stdout(self):
        return self._output("stdout")

    @property
    def stderr(self):
        return self._output("stderr")

    @property
    def running(self):
        return self._child.poll() is None

    def descendants(self):
        """Every `psutil.Process` that has been seen below this one, including those that it left behind."""
        if self.running:
            with contextlib.suppress(psutil.NoSuchProcess):
                self._descendants.update(psutil.Process(self.pid).children(recursive=True))
        return list(self._descendants)

    def expect(self, pattern):
        """Waits for stdout to match, and returns the match."""

        def printed():
            was_running = self.running
            found = re.search(pattern, self.stdout, re.MULTILINE)
            assert found or was_running, f"It ended without printing {pattern!r}.\n{self.report()}"
            return found

        return block_until(printed)

    def wait(self, timeout=PATIENCE):
        """The exit status."""
        return self._child.wait(timeout)

    def signal(self, number):
        self.descendants()
        self._child.send_signal(number)

    def kill(self):
        """kill -9, of this process alone."""
        self.signal(signal.SIGKILL)
        return self.wait()

    def terminate(self):
        self.signal(signal.SIGTERM)
        return self.wait()

    def interrupt(self):
        """Ctrl-C, which a terminal sends to the whole process group."""
        self.descendants()
        os.killpg(self._guard.pid, signal.SIGINT)
        return self.wait()

    def report(self):
        status = "running" if self.running else f"exit status {self._child.returncode}"
        return f"$ {shlex.join(self.command)}  ({status})\n{self.stdout[-4000:]}{self.stderr[-8000:]}"

    def close(self):
        if self not in Process.unclosed:
            return
        Process.unclosed.remove(self)
        self.kill()
        self._guard.communicate()
        for descendant in self._descendants:
            with contextlib.suppress(psutil.NoSuchProcess):
                descendant.kill()
        self._final_output = {"stdout": self.stdout, "stderr": self.stderr}
        self._folder.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _output(self, name):
        if name in self._final_output:
            return self._final_output[name]
        return (self.folder / name).read_text(encoding="utf-8", errors="replace")


def has_ended(process):
    """Whether a `psutil.Process` is gone. In a container, nobody may ever collect an orphan's exit status."""
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
