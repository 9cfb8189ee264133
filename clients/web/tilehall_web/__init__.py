"""The browser client: plain files that a gateway serves as they are.
It imports nothing, and its scripts speak only the public protocol."""

from pathlib import Path

STATIC = Path(__file__).parent / "static"
