"""The JSON Schemas of olympus.yaml and report.json, made from the types that read them."""

from __future__ import annotations

from typing import Any

import msgspec

from pytest_olympus.evidence.record import Record
from pytest_olympus.pack.config.model import Config

Schema = dict[str, Any]

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def report_schema() -> Schema:
    return _DIALECT | msgspec.json.schema(Record)


def config_schema() -> Schema:
    """As lenient as `load_yaml`, or an editor would mark what the loader takes."""
    schema = msgspec.json.schema(Config)
    for section in schema["$defs"].values():
        for name, field in section["properties"].items():
            forms = field.get("anyOf", [field])
            holds_more = any("$ref" in form or form.get("type") in ("array", "object") for form in forms)
            # A key whose entries are all commented out is null.
            if holds_more and name not in section["required"] and {"type": "null"} not in forms:
                section["properties"][name] = {"anyOf": [*forms, {"type": "null"}]}
    _widen_text(schema)
    return _DIALECT | {"anyOf": [{"$ref": schema["$ref"]}, {"type": "null"}], "$defs": schema["$defs"]}


def _widen_text(node: object) -> None:
    """Where only text is valid, the loader takes `1.10` or `true` as typed."""
    if isinstance(node, dict) and node.get("type") == "string":
        node["type"] = ["string", "number", "boolean"]
    for inner in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        _widen_text(inner)
