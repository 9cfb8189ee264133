"""A Redis of our own, for `tilehall serve`: on a private socket, with its append-only file in the data directory."""

import asyncio
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from tilehall_server import tether
from tilehall_server.store import UnusableStore

LOG_NAME = "redis.log"
# A link in the data directory, by which an operator's commands find the socket.
LINK_NAME = "redis.sock"


def find_redis() -> str | None:
    return shutil.which("redis-server") or shutil.which("valkey-server")


@asynccontextmanager
async def local_redis(program: str, data: Path) -> AsyncIterator[str]:
    """Gives its URL once its data is loaded. It ends with the block or this process. Raises `UnusableStore`."""
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        (data / LOG_NAME).touch()
    except OSError as error:
        raise UnusableStore(f"Cannot keep data in {data} ({error.strerror}): pass another --data.") from None
    # Not in the data directory, whose path may be longer than a socket's can be.
    socket = Path(tempfile.mkdtemp(prefix="tilehall-", dir="/tmp")) / "redis"
    settings = {
        "port": 0,
        "unixsocket": socket,
        "unixsocketperm": 700,
        "appendonly": "yes",
        "appendfsync": "everysec",
        "save": "",
        "logfile": LOG_NAME,
    }
    command = [
        str(Path(program).absolute()),
        *(word for name, to in settings.items() for word in (f"--{name}", str(to))),
    ]
    # In its own session, so that Ctrl-C does not stop Redis before the workers have finished with it.
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-I", tether.__file__, str(socket.parent), *command),
        stdin=asyncio.subprocess.PIPE,
        cwd=data,
        start_new_session=True,
    )
    assert process.stdin is not None
    try:
        while not await _answers(socket):
            if process.returncode == tether.LOCKED:
                raise UnusableStore(f"Another Tilehall is using {data}. Stop it, or pass another --data.")
            if process.returncode is not None:
                raise UnusableStore(f"{program} did not start: see {data / LOG_NAME}.")
            await asyncio.sleep(0.02)
        with suppress(OSError):
            (data / LINK_NAME).unlink(missing_ok=True)
            (data / LINK_NAME).symlink_to(socket)
        yield f"unix://{socket}"
    finally:
        process.stdin.close()
        await process.wait()


async def running_url(data: Path) -> str:
    """The URL of the Redis that is running on this data directory. Raises `UnusableStore`."""
    socket = (data / LINK_NAME).resolve()
    if not await _answers(socket):
        raise UnusableStore(f"No `tilehall serve` is running on {data}. Pass its --data, or --redis.")
    return f"unix://{socket}"


async def _answers(socket: Path) -> bool:
    with suppress(OSError):
        reader, writer = await asyncio.open_unix_connection(socket)
        try:
            writer.write(b"PING\r\n")
            return await reader.readline() == b"+PONG\r\n"
        finally:
            writer.close()
    return False
