"""Where each published file lives, and what it should hold."""

import json
from pathlib import Path
from typing import Any

from scripts.published import vectors
from scripts.published.asyncapi import asyncapi
from scripts.published.openapi import openapi
from scripts.published.shapes import json_schema

ROOT = Path(__file__).parents[2]
SCHEMAS = ROOT / "protocol/tilehall_protocol/schemas"
VECTORS = ROOT / "protocol/vectors"
WIDTH = 120


def contents() -> dict[Path, str]:
    documents = {
        SCHEMAS / "schema.json": json_schema(),
        SCHEMAS / "asyncapi.json": asyncapi(),
        SCHEMAS / "openapi.json": openapi(),
        VECTORS / "signing.json": vectors.signing(),
        VECTORS / "dealing.json": vectors.dealing(),
    }
    return {path: _laid_out(document) + "\n" for path, document in documents.items()}


def _laid_out(value: Any, indent: str = "") -> str:
    """JSON with whatever is short kept on one line, so that a hand or a field reads at a glance in a diff."""
    flat, inner = json.dumps(value), indent + "  "
    if len(indent + flat) <= WIDTH or not isinstance(value, dict | list):
        return flat
    if isinstance(value, dict):
        lines, (start, end) = [f"{json.dumps(key)}: {_laid_out(item, inner)}" for key, item in value.items()], "{}"
    elif any(isinstance(item, dict | list) for item in value):
        lines, (start, end) = [_laid_out(item, inner) for item in value], "[]"
    else:
        return flat
    return f"{start}\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}{end}"
