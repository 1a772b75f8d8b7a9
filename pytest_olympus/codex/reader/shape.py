"""Finds the values that Codex refuses in a config or a role, by the table in shape.yaml."""

from __future__ import annotations

import datetime
import functools
from collections.abc import Callable, Iterator, Mapping
from importlib.resources import files
from typing import Any, NamedTuple

import yaml

from pytest_olympus.formats.documents import Loader, did_you_mean
from pytest_olympus.formats.lines import KeyPath

Shape = str | list[Any] | dict[str, Any]


class Fault(NamedTuple):
    keys: KeyPath
    problem: str

    def __str__(self) -> str:
        return f"`{'.'.join(map(str, self.keys))}` {self.problem}"


def _is_text(value: object) -> bool:
    # Codex hands a TOML date to a text field as the text that was typed.
    return isinstance(value, str | datetime.date | datetime.time)


_KINDS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "text": ("text in quotes", _is_text),
    "word": ("text that is not empty", lambda value: _is_text(value) and value != ""),
    "bool": ("true or false", lambda value: type(value) is bool),
    "int": ("a whole number", lambda value: type(value) is int),
    "count": ("a whole number from 0", lambda value: type(value) is int and value >= 0),
    "positive": ("a whole number from 1", lambda value: type(value) is int and value > 0),
    "byte": ("a whole number from 0 to 255", lambda value: type(value) is int and 0 <= value <= 255),
    "seconds": ("a number from 0", lambda value: type(value) in (int, float) and value >= 0),
    "list": ("a list", lambda value: isinstance(value, list)),
    "table": ("a table", lambda value: isinstance(value, dict)),
    "empty": ("an empty list", lambda value: value == []),
    "nothing": ("left out", lambda value: False),
}
WINDOWS_COMMAND_KEYS = ("commandWindows", "command_windows")
_HANDLERS: dict[str, Shape] = {
    "command": {
        "command": "text",
        **dict.fromkeys(WINDOWS_COMMAND_KEYS, "text"),
        "timeout": "count",
        "async": "bool",
        "statusMessage": "text",
        "$needs": "command",
    },
    "mcp_tool": {"server": "text", "tool": "text", "$needs": "server tool"},
}
_ONLY_WITH = {
    "command": ("args", "env", "env_vars", "cwd"),
    "url": ("url", "bearer_token_env_var", "http_headers", "env_http_headers"),
}
_SYNONYMS = (
    ("agents", "max_concurrent_threads_per_session", "max_threads"),
    ("ghost_snapshot", "ignore_large_untracked_files", "ignore_untracked_files_over_bytes"),
    ("ghost_snapshot", "ignore_large_untracked_dirs", "large_untracked_dir_warning_threshold"),
)


@functools.cache
def config_shape() -> dict[str, Shape]:
    """The shape of each key that config.toml may hold."""
    shape: dict[str, Shape] = yaml.load(files(__package__).joinpath("shape.yaml").read_bytes(), Loader)
    return shape


def config_faults(data: Mapping[str, Any]) -> Iterator[Fault]:
    """The refused values under the known keys. Unknown keys are the caller's, since a config may hold them."""
    shape = config_shape()
    for key, value in data.items():
        if key in shape:
            yield from list(faults(value, shape[key], (key,))) or _between_keys(key, value)


def faults(value: Any, shape: Shape, keys: KeyPath) -> Iterator[Fault]:
    if isinstance(shape, str):
        if not any(_fits(value, option) for option in shape.split(" | ")):
            yield Fault(keys, f"must be {_wanted(shape)}.{_hint(value, shape)}")
    elif isinstance(shape, list):
        if not isinstance(value, list):
            yield Fault(keys, "must be a list.")
        else:
            for index, item in enumerate(value):
                yield from faults(item, shape[0], (*keys, index))
    elif isinstance(value, dict):
        for key, item in value.items():
            inner = shape[key] if key in shape and not key.startswith("$") else shape.get("*")
            # Only JSON has a null, which Codex takes for an absent scalar.
            if inner and not (item is None and inner in ("text", "count")):
                yield from faults(item, inner, (*keys, key))
        yield from (Fault(keys, f"needs `{key}`.") for key in shape.get("$needs", "").split() if value.get(key) is None)
    else:
        yield from faults(value, f"table | {shape['$or']}" if "$or" in shape else "table", keys)


def hook_groups(hooks: Mapping[str, Any]) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    """Each matcher group of a `hooks` table that has the right shape, with its keys."""
    for event, groups in hooks.items():
        if event != "state" and event in config_shape()["hooks"]:
            yield from ((("hooks", event, index), group) for index, group in enumerate(groups))


def _fits(value: object, option: str) -> bool:
    if not option.startswith("one of "):
        return _KINDS[option][1](value)
    # Codex also takes a choice written as a table, `{choice = {}}`.
    return any(value in (word, {word: {}}) for word in option.split()[2:])


def _wanted(shape: str) -> str:
    options = shape.split(" | ")
    return " or ".join(
        _KINDS[each][0] if each in _KINDS else f"one of {', '.join(each.split()[2:])}" for each in options
    )


def _hint(value: object, shape: str) -> str:
    return did_you_mean(value[:80], shape.partition("one of ")[2].split()) if isinstance(value, str) else ""


def _between_keys(key: str, table: Any) -> Iterator[Fault]:
    """What Codex refuses in a table whose every value has the right type."""
    for owner, name, synonym in _SYNONYMS:
        if key == owner and name in table and synonym in table:
            yield Fault((key, synonym), f"is another name for `{name}`. Keep one.")
    if key in _TABLE_RULES:
        yield from _TABLE_RULES[key](table)


def _thread_store_faults(store: dict[str, Any]) -> Iterator[Fault]:
    if store["type"] == "in_memory":
        yield from faults(store, {"id": "text", "$needs": "id"}, ("experimental_thread_store",))


def _handler_faults(hooks: dict[str, Any]) -> Iterator[Fault]:
    for keys, group in hook_groups(hooks):
        for index, handler in enumerate(group.get("hooks") or []):
            yield from faults(handler, _HANDLERS.get(str(handler["type"]), {}), (*keys, "hooks", index))


def _transport_faults(servers: dict[str, Any]) -> Iterator[Fault]:
    for name, server in servers.items():
        own, other = ("command", "url") if "command" in server else ("url", "command")
        if own not in server:
            yield Fault(("mcp_servers", name), "needs a `command` or a `url`.")
        for stray in (*_ONLY_WITH[other], "bearer_token"):
            if stray in server:
                yield Fault(("mcp_servers", name, stray), f"cannot be used with `{own}`.")


def _provider_faults(providers: dict[str, Any]) -> Iterator[Fault]:
    for name, provider in providers.items():
        has_built_in_name = name == "openai" or name.startswith("amazon-bedrock")
        if name in ("ollama", "lmstudio") or (name == "openai" and provider.keys() & {"name", "base_url"}):
            yield Fault(("model_providers", name), "is a built-in provider. Give yours another id.")
        elif not has_built_in_name and not str(provider.get("name", "")).strip():
            yield Fault(("model_providers", name), "needs `name`.")


_TABLE_RULES = {
    "experimental_thread_store": _thread_store_faults,
    "hooks": _handler_faults,
    "mcp_servers": _transport_faults,
    "model_providers": _provider_faults,
}
