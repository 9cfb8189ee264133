"""Coverage-guided fuzzing: `python -m tests.fuzz.guided TARGET SECONDS`, after `pip install atheris`.

It stops at the first input that breaks a check, and saves it as `crash-*` in the current folder.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["tilehall", "tilehall_protocol"]):
    from tests.fuzz import targets
    from tilehall_protocol.codecs import JSON, MAX_REQUEST_BYTES, MSGPACK


def frames(check, samples):
    """The first byte chooses the codec."""

    def run(data):
        codec = (JSON, MSGPACK)[data[0] % 2]
        check(codec, targets.as_frame(codec, data[1:]))

    codecs = enumerate((JSON, MSGPACK))
    return run, [bytes([first]) + frame for first, codec in codecs for frame in targets.sample_frames(samples, codec)]


def moves(_):
    """The first byte chooses the game and the position."""
    positions = targets.positions()

    def run(data):
        targets.check_move(positions[data[0] % len(positions)], data[1:].decode(errors="ignore")[:200])

    return run, [bytes([first]) + each.legal(each.turn)[-1].encode() for first, each in enumerate(positions)]


TARGETS = {
    "requests": lambda _: frames(targets.check_request, targets.sample_requests()),
    "messages": lambda _: frames(targets.check_message, targets.sample_messages()),
    "moves": moves,
    "records": lambda folder: (lambda data: targets.check_file(folder / "record", data), targets.sample_files()),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("seconds", type=int)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="tilehall-fuzz-") as folder:
        run, samples = TARGETS[arguments.target](Path(folder))
        (corpus := Path(folder) / "corpus").mkdir()
        for number, sample in enumerate(samples):
            (corpus / str(number)).write_bytes(sample)
        flags = [f"-max_total_time={arguments.seconds}", f"-max_len={MAX_REQUEST_BYTES}", "-timeout=10"]
        atheris.Setup([sys.argv[0], str(corpus), *flags], lambda data: run(data) if data else None)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
