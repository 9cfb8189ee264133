"""Validators made from the checked-in documents."""

import json

from jsonschema import Draft202012Validator

from scripts.published.files import SCHEMAS

REGENERATE = "Run scripts/schemas, read the diff, and commit it."


def document(name):
    return json.loads((SCHEMAS / f"{name}.json").read_text(encoding="utf-8"))


def closed(schema):
    """The published schemas leave room for later releases. Today's server must use none of it."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    schema = {key: closed(value) for key, value in schema.items()}
    if schema.get("type") == "object" and "title" in schema:
        schema["additionalProperties"] = False
    if "examples" in schema:
        schema["enum"] = schema["examples"]
    return schema


class Checker:
    """Checks values against parts of one document."""

    def __init__(self, whole):
        self.whole = whole
        self._root = Draft202012Validator(whole)

    def faults(self, value, schema):
        errors = self._root.evolve(schema=schema).iter_errors(value)
        return [f"{error.json_path}: {each.message}" for error in errors for each in error.context or [error]]

    def check(self, value, schema):
        faults = self.faults(value, schema)
        assert not faults, f"{faults} in {value}. If the types have changed: {REGENERATE}"
