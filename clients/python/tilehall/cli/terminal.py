"""`tilehall play` and `tilehall watch`."""

import asyncio
import math
import re
import shlex
import sys
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
import platformdirs
from click.core import ParameterSource

from tilehall.address import socket_url, without_secrets
from tilehall.cli.consoles import console_flags, run_at_console
from tilehall.cli.options import Seconds, flag
from tilehall.client import Client
from tilehall.errors import Unreachable
from tilehall.identities import Identities, server_key
from tilehall.routes import Http
from tilehall.terminal import playing, watching
from tilehall.terminal.console import Console, Scene
from tilehall.terminal.playing import Wish
from tilehall.terminal.signing_in import signed_in
from tilehall.terminal.sitting import Stop
from tilehall.terminal.text import safe, styled
from tilehall_protocol.errors import Code, Refusal, quoted
from tilehall_protocol.ids import match_id
from tilehall_protocol.names import clean_name
from tilehall_protocol.pages import GameInfo
from tilehall_protocol.requests import FEATURED, Clock

_PROBE_SECONDS = 5
# The key of the private server's players. Its port is different each time.
_PRIVATE = "private"
_WAYS = {"bots": "a match against bots", "queue": "--queue", "room": "--room", "join": "--join"}
_ONLY_FOR = {
    "game": ("bots", "queue", "room"),
    "players": ("bots", "queue", "room"),
    "bots": ("room",),
    "bots_after": ("queue",),
    "clock": ("bots", "room"),
    "listed": ("bots", "room"),
    "open_hands": ("bots", "room"),
}


def _code(text: str) -> str:
    try:
        return match_id(text)
    except Refusal as refusal:
        raise ValueError(refusal.message) from None


def _name(text: str) -> str:
    try:
        return clean_name(text)
    except Refusal as refusal:
        raise ValueError(refusal.message) from None


def _clock(text: str) -> Clock:
    if found := re.fullmatch(r"\s*(\d+(?:\.\d+)?)s?\s*(?:\+\s*(\d+(?:\.\d+)?)s?\s*)?", text):
        turn, reserve = float(found[1]), float(found[2] or 0)
        if 0 < max(turn, reserve) <= 86_400:
            return Clock(turn, reserve)
    raise ValueError(
        f"{quoted(text)} is not a clock. Give the seconds a turn and any reserve, up to 86400: 30 or 30+60."
    )


def _patience(text: str) -> float:
    return math.inf if text.strip().lower() == "never" else float(Seconds(0, 86_400).convert(text, None, None))


@click.command()
@click.argument("game", required=False)
@click.option("--players", type=int, metavar="N", help="How many seats.  [default: the fewest that the game allows]")
@click.option("--queue", is_flag=True, help="Find a rated match against strangers.")
@click.option("--room", is_flag=True, help="Make a room, and wait for others to join by its code.")
@click.option("--join", type=_code, metavar="CODE", help="Take a seat in a room, or return to your own.")
@click.option("--new", is_flag=True, help="Start another match even if you have one unfinished.")
@click.option("--bots", type=click.IntRange(0), default=0, metavar="N", help="How many of a room's seats go to bots.")
@click.option(
    "--bots-after", type=_patience, default="30", metavar="SECONDS|never", help="When bots fill a queued table."
)
@click.option("--clock", type=_clock, metavar="TURN[+RESERVE]", help="Seconds for each turn, and in reserve: 30+60.")
@click.option("--listed", is_flag=True, help="Let anyone find and watch the match.")
@click.option("--open-hands", is_flag=True, help="Show spectators every hand.")
@flag("--name", "Play as this player.  [default: the last one, or a guest]", type=_name, metavar="NAME")
@console_flags
@flag(
    "--home",
    "Where your identities and private matches are kept.  [default: your state directory]",
    type=click.Path(path_type=Path, file_okay=False),
)
@flag("--pace", "The least time that a private server's bots take over a move.  [default: 1]", type=Seconds())
def play(
    server: str | None,
    name: str | None,
    home: Path | None,
    pace: float | None,
    helper: bool,
    plain: bool,
    ascii: bool,
    **asked: Any,
) -> None:
    """Play in this terminal: against house bots, unless you pass --queue, --room or --join.

    GAME is one of the server's, such as domemo (the default), domemo-hard or dominoes. If you have an unfinished
    match that fits, you return to it. With no server named and none running, it starts a private one.
    """
    wish, scene, lasting = _wish(**asked), Scene(helper=helper, waiting="Connecting..."), True
    folder = (home or platformdirs.user_state_path("tilehall")).expanduser().absolute()

    async def work(console: Console) -> None:
        nonlocal lasting, wish

        def say(text: str) -> None:
            console.tell(styled(text))

        async with AsyncExitStack() as stack:
            url = socket_url(server)
            key, games = server_key(url), await (_games(url) if server else _games_if_running(url))
            if isinstance(games, str):
                no_room = Stop(f"{games}, and a room needs one. Start it with `tilehall serve`, or pass --server.")
                if wish.way == "room":
                    raise no_room
                from tilehall.cli.private import private_server

                bot_pace = (0.0 if console.scripted else 1.0) if pace is None else pace
                url, lasting = await stack.enter_async_context(private_server(folder / "private", bot_pace))
                if wish.way == "join" and not await _has_match(url, wish.code):
                    raise no_room
                say(f"{games}, so this is a private one.{' It keeps nothing once you quit.' * (not lasting)}")
                if wish.way == "queue":
                    say("Nobody else can be in its queue, so house bots take the other seats.")
                key, games, wish = _PRIVATE, await _games(url), replace(wish, bots_after=0)
            identities = Identities(folder / "identities", say) if lasting else None
            client, lasting = await stack.enter_async_context(signed_in(url, name, identities, key, say))
            await playing.play(console, client, games, wish, server and server_key(server))

    code = run_at_console(work, scene, plain=plain, ascii=ascii)
    if lasting and scene.match and not scene.match.view.result:
        again = ["tilehall", "play", *(["--server", _shown(server)] if server else [])]
        again += ["--home", str(folder)] if home else []
        again += [*(["--name", name] if name else []), "--join", scene.match.id]
        clock = " Your clock keeps running." if scene.match.time_left is not None else ""
        with suppress(OSError):
            click.echo(safe(f"Your seat is kept.{clock} To return: {shlex.join(again)}"), err=True)
    sys.exit(code)


@click.command()
@click.argument("match", metavar="[CODE]", default=FEATURED)
@console_flags
def watch(match: str, server: str | None, helper: bool, plain: bool, ascii: bool) -> None:
    """Watch a match by its code or, with none, the featured channel."""

    async def work(console: Console) -> None:
        code = None if match.strip().lower() == FEATURED else match_id(match)
        async with Client(server) as client:
            await watching.watch(console, client, await client.http.games(), code)

    sys.exit(run_at_console(work, Scene(helper=helper, waiting="Connecting..."), plain=plain, ascii=ascii))


def _wish(queue: bool, room: bool, join: str | None, bots_after: float, **rest: Any) -> Wish:
    if queue + room + bool(join) > 1:
        raise click.UsageError("Pass only one of --queue, --room and --join.")
    wish = Wish(
        "queue" if queue else "room" if room else "join" if join else "bots",
        code=join or "",
        bots_after=None if math.isinf(bots_after) else bots_after,
        **rest,
    )
    for option, ways in _ONLY_FOR.items():
        given = click.get_current_context().get_parameter_source(option) == ParameterSource.COMMANDLINE
        if given and wish.way not in ways:
            spelt = "GAME" if option == "game" else "--" + option.replace("_", "-")
            raise click.UsageError(f"{spelt} is only for {' or '.join(_WAYS[way] for way in ways)}.")
    return wish


def _shown(server: str) -> str:
    return without_secrets(server) if "://" in server else server.rpartition("@")[2]


async def _games(url: str) -> list[GameInfo]:
    async with Http(url) as http:
        return await http.games()


async def _has_match(url: str, code: str) -> bool:
    async with Client(url) as client:
        try:
            await client.watch(code)
        except Refusal:
            return False
        return True


async def _games_if_running(url: str) -> list[GameInfo] | str:
    """The games, or why there are none. It asks before any token is sent, since anything might have the port."""
    place = urlsplit(url)
    try:
        async with asyncio.timeout(_PROBE_SECONDS):
            try:
                _, writer = await asyncio.open_connection(place.hostname, place.port)
            except OSError:
                return f"No server is running at {place.netloc}"
            writer.close()
            return await _games(url)
    except Refusal as refusal:
        if refusal.code in tuple(Code):
            raise
    except (Unreachable, TimeoutError):
        pass
    return f"What listens at {place.netloc} is not a Tilehall server"
