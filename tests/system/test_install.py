"""An installed Tilehall works away from the checkout. pip fetches the build back end, so these need its index."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import httpx
import pytest

from tests.support.playing import play_out, start_match

ROOT = Path(__file__).parents[2]
PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(source):
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", "dist", ".", cwd=source)
    return next(source.glob("dist/*.whl"))


def git_url(source):
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    settings = ["-c", "user.name=Tests", "-c", "user.email=tests@example.invalid", "-c", "commit.gpgsign=false"]
    run("git", *settings, "commit", "--message", "Install this", cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
async def test_an_installed_tilehall_serves_a_match(tilehall, connect, tmp_path, package):
    source, home = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "dist", "node_modules"))
    shutil.copy(ROOT / ".gitignore", source)
    venv.create(home, symlinks=True)
    python = home / "bin" / "python"
    run(*PIP, "--python", python, "install", "--no-deps", package(source), cwd=tmp_path)
    shutil.rmtree(source)

    # Borrows the dependencies. A folder added this way has its own .pth files ignored, and so the checkout too.
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    where = "import tilehall as a, tilehall_server as b, tilehall_protocol as c, tilehall_web as d; print(a, b, c, d)"
    assert run(python, "-c", where, cwd=tmp_path).count(str(packages)) == 4

    serve = tilehall("serve", "--port", 0, "--data", tmp_path / "data", program=[home / "bin" / "tilehall"]).ready()
    for path in ("/", "/static/main.js", "/static/styles/base.css"):
        assert httpx.get(serve.url + path, trust_env=False).status_code == 200
    ann = await connect(serve, "Ann")
    assert 1 in (await play_out([ann], await start_match([ann], "dominoes", bots=1)))["ranks"]
