"""Watching one match, or the featured channel."""

from contextlib import aclosing

from tilehall.client import Client
from tilehall.terminal import story
from tilehall.terminal.console import Console
from tilehall.terminal.playing import title_of
from tilehall.terminal.sitting import Sitting
from tilehall.terminal.waits import showing_the_link, unless_quit
from tilehall_protocol.pages import GameInfo


async def watch(console: Console, client: Client, games: list[GameInfo], code: str | None) -> None:
    """With no `code` it follows the featured channel, which has no end."""
    async with showing_the_link(console, client):
        if code is not None:
            match = await client.watch(code)
            await Sitting(console, match, title_of(games, match.game)).run()
            return
        console.scene.waiting, console.scene.options = "Waiting for a listed match to show.", "Commands: quit"
        console.refresh()
        async with aclosing(client.featured()) as channel:
            while featured := await unless_quit(console, anext(channel, None)):
                await Sitting(console, featured, title_of(games, featured.game)).run()
                console.log(story.aside("The next featured match will follow"))
