"""A copy of the server with its fencing cut out, to show that the checker can tell."""

import os
import re
import shutil
from pathlib import Path

import tilehall_server
from bench.faults.service import Broken

_FENCE = re.compile(r"if lease\[1\] ~= ARGV\[1\] or \(lease\[2\] or '0'\) ~= ARGV\[2\] then")


def unfenced_copy(folder: Path) -> dict[str, str]:
    """Makes the copy, in which a commit checks neither token nor serial. Returns the environment that runs it."""
    copy = shutil.copytree(Path(tilehall_server.__file__).parent, folder / "tilehall_server")
    script = copy / "store" / "lua" / "commit.lua"
    source, count = _FENCE.subn("if false then", script.read_text())
    if count != 1:
        raise Broken(f"The fence in commit.lua has changed. Bring {__file__} up to date.")
    script.write_text(source)
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}
