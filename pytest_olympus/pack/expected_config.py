"""Holds a pack's settings to `expect.config`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from functools import partial

from pytest_olympus.adapters import adapter_for
from pytest_olympus.findings import Finding
from pytest_olympus.pack import codes
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.releases import on_each_release


def judge_config(pack: Pack, runtime: str) -> list[Finding]:
    return on_each_release(pack, partial(_judge_config, runtime=runtime))


def _judge_config(pack: Pack, runtime: str) -> list[Finding]:
    adapter = adapter_for(runtime)
    if runtime not in pack.readings:
        message = f"the pack has nothing for {adapter.title}"
        return [codes.EXPECTATION_FALSE.error(message, *pack.setup.place("expect", "config", runtime))]
    settings = adapter.expectations.settings(pack)
    findings = []
    for keys, wanted in _leaves(pack.setup.config.expect.config[runtime]):
        name = ".".join(keys)
        actual = _setting(settings, name)
        if _same(actual, wanted):
            continue
        message = f"`{name}` is {_shown(actual)} in {adapter.title}'s config, but is expected to be {_shown(wanted)}"
        if pack.setup.config.installer and pack.setup.config.layout != "installed":
            message += ". If the installer sets it, use `layout: installed`"
        findings.append(codes.EXPECTATION_FALSE.error(message, *pack.setup.place("expect", "config", runtime, *keys)))
    return findings


def _leaves(table: Mapping[str, object]) -> Iterator[tuple[tuple[str, ...], object]]:
    """`a: {b: 1}` says the same as `a.b: 1`."""
    for key, value in table.items():
        if isinstance(value, Mapping) and value:
            for keys, leaf in _leaves(value):
                yield (key, *keys), leaf
        else:
            yield (key,), value


def _setting(table: object, name: str) -> object:
    """The value at a dotted name, or None. A key may have dots of its own, as a model's name has."""
    if not isinstance(table, Mapping):
        return None
    if name in table:
        return table[name]
    for key, inner in table.items():
        if name.startswith(f"{key}."):
            found = _setting(inner, name.removeprefix(f"{key}."))
            if found is not None:
                return found
    return None


def _same(actual: object, wanted: object) -> bool:
    """To Python, True is 1."""
    return actual == wanted and isinstance(actual, bool) == isinstance(wanted, bool)


def _shown(value: object) -> str:
    if value is None:
        return "unset"
    return json.dumps(value, default=str, ensure_ascii=False)[:200]
