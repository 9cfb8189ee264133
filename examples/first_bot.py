import asyncio
import random

from tilehall import Bot, Client

class Dice(Bot):
    def choose(self, view):
        return random.choice(view.legal)

async def main():
    async with Client(name="Dice", bot=True) as client:
        for game in ("domemo", "domemo-hard", "dominoes"):
            print(game, await Dice().play(await client.create(game, players=2, bots=1)))

asyncio.run(main())
