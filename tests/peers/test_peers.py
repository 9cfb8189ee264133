"""Runs the Node tests of bench/peers, which need none of the peers, on matches played by Tilehall's own rules."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from tilehall_protocol.games import Position


def views(position):
    ranks = position.result.ranks if position.result else None
    return [{"seq": position.seq, "turn": position.turn, "ranks": ranks, **position.state(seat)} for seat in range(4)]


def played(number):
    chance = random.Random(number)
    position = Position.deal("domemo", 4, chance.randbytes(32))
    table = position.table
    deal = {name: getattr(table, name) for name in ("hands", "revealed", "hidden", "public", "turn")}
    match = {"deal": deal, "views": views(position), "moves": []}
    while position.result is None:
        guess = chance.randint(1, 7)
        position = position.play(position.turn, f"guess {guess}")
        match["moves"].append({"number": guess, "hit": position.events(None)[-1].hit, "views": views(position)})
    return match


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_node(tmp_path):
    matches = tmp_path / "matches.json"
    matches.write_text(json.dumps([played(number) for number in range(20)]))
    run = subprocess.run(
        ["node", "--test", "--test-reporter=tap", *sorted(Path(__file__).parent.glob("*.test.js"))],
        env=os.environ | {"DOMEMO_MATCHES": str(matches)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "# pass 0" not in run.stdout
