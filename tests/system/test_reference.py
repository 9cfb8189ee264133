"""docs/protocol.md keeps up with the messages, and its example works."""

import ast
import re
import sys
from pathlib import Path

import pytest

from tests.support.processes import Process
from tilehall_protocol.codecs import MESSAGES, REQUESTS
from tilehall_protocol.errors import Code
from tilehall_protocol.messages import Clocks, Event, Player, Result
from tilehall_protocol.records import Record

REFERENCE = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text(encoding="utf-8")
SECTIONS = {f"`{name}`": kind for name, kind in (REQUESTS | MESSAGES).items()} | {
    "Players": Player,
    "Events": Event,
    "Result": Result,
    "Clock": Clocks,
    "Records": Record,
}


def listed_under(heading):
    """The names in the first column of the section's tables."""
    section = REFERENCE.split(f"# {heading}\n")[1].split("\n#")[0]
    return {name for cell in re.findall(r"^\| (`.*?) \|", section, re.MULTILINE) for name in re.findall(r"\w+", cell)}


@pytest.mark.parametrize("heading", SECTIONS)
def test_the_reference_lists_every_field_and_code(heading):
    codes = set(Code) if heading == "`error`" else set()
    assert listed_under(heading) == set(SECTIONS[heading].__struct_fields__) - {"id"} | codes


def test_the_references_client_finishes_a_match(hall):
    source = re.search(r"```python\n(.*?)```", REFERENCE, re.DOTALL)[1]
    with Process(sys.executable, "-c", source, hall.ws) as client:
        assert client.wait() == 0, client.report()
        assert 1 in ast.literal_eval(client.stdout)["ranks"]
