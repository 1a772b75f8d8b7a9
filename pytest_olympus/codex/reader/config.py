"""Reads config.toml in the home and in the project, and finds the settings that Codex refuses or ignores."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from typing import Any

from pytest_olympus.codex.reader import codes
from pytest_olympus.codex.reader.document import Document, read_toml
from pytest_olympus.codex.reader.limits import CAP, depths
from pytest_olympus.codex.reader.model import Config
from pytest_olympus.codex.reader.places import CONFIG, FOLDER, PROFILE, SCOPES, Places
from pytest_olympus.codex.reader.shape import config_faults, config_shape
from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import did_you_mean, value_at
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.programs import joined_mcp_command

PATH_KEYS = ("model_instructions_file", "model_catalog_json", "experimental_compact_prompt_file")

_HOME_ONLY = (
    *("model_provider", "model_providers", "notify", "profile", "profiles", "otel", "responses_api_metadata"),
    *("openai_base_url", "chatgpt_base_url", "apps_mcp_product_sku"),
    *("experimental_realtime_webrtc_call_base_url", "experimental_realtime_ws_base_url"),
)
_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max", "ultra", "persistent")
_MODEL_ID = re.compile(r"(gpt|codex|o\d)([-.][a-z0-9]+)*")


def read_config(places: Places, findings: list[Finding]) -> Config:
    """A setting that Codex refuses is reported and left out, so that the rest of the pack can still be judged."""
    config = layered(_read_layers(filter(None, (places.get(scope, CONFIG) for scope in SCOPES)), places, findings))
    findings.extend(_without_effect(config))
    findings.extend(_joined_commands(config))
    for document in config.documents:
        findings.extend(doubtful_route(document, config))
    return config


def read_profiles(places: Places, findings: list[Finding]) -> dict[str, Document]:
    """The home's `NAME.config.toml` files, by the name that `codex --profile` takes."""
    names = {file: match[1] for file in places.under("home", FOLDER) if (match := PROFILE.fullmatch(file.dest))}
    return {names[document.file]: document for document in _read_layers(names, places, findings)}


def layered(documents: Iterable[Document]) -> Config:
    """Each file laid over those before it."""
    layers = tuple(documents)
    return Config(layers, reduce(merged, (layer.data for layer in layers), {}))


def with_profile(config: Config, *profile: Document) -> Config:
    """A profile lies over the home's config, and under the project's."""
    return layered(sorted([*config.documents, *profile], key=lambda each: SCOPES.index(each.file.scope)))


def _read_layers(files: Iterable[PackFile], places: Places, findings: list[Finding]) -> Iterator[Document]:
    for file in files:
        try:
            document = read_toml(file)
        except InputError as error:
            findings.append(codes.CONFIG_REFUSED.error(error.problem, file.name, error.line))
            continue
        for key in _unusable(document, findings):
            del document.data[key]
        findings.extend(_missing_files(document, places))
        yield document


def doubtful_route(document: Document, config: Config) -> Iterator[Finding]:
    """What looks wrong in a model and an effort. Only the installed catalogue can settle it."""
    model, effort = document.data.get("model"), document.data.get("model_reasoning_effort")
    if has_own_models(config) or "model_provider" in document.data:
        return
    if model is not None and not _MODEL_ID.fullmatch(str(model)):
        message = f"the model {str(model)[:80]!r} is not written as Codex's are: a bare id, with no provider"
        yield codes.ROUTE_DOUBTFUL.warning(message, *document.place("model"))
    if effort is not None and effort not in _EFFORTS:
        message = f"no model has the effort {str(effort)[:80]!r}.{did_you_mean(str(effort)[:80], _EFFORTS)}"
        yield codes.ROUTE_DOUBTFUL.warning(message, *document.place("model_reasoning_effort"))


def has_own_models(config: Config) -> bool:
    """Whether the pack's models come from elsewhere than Codex's bundled catalogue."""
    return config.get("model_provider") not in (None, "openai") or config.get("model_catalog_json") is not None


def _unusable(document: Document, findings: list[Finding]) -> set[str]:
    """Report the top-level keys that cannot take effect, and return them."""
    unusable = set()
    for key in document.data:
        if key not in config_shape():
            # A key that is near no known one may belong to another version of Codex.
            hint = did_you_mean(key[:80], config_shape())
            report = codes.SETTING_LOST.error if hint else codes.SETTING_LOST.warning
            findings.append(report(f"Codex 0.177 ignores the unknown key {key[:80]!r}.{hint}", *document.place(key)))
        elif document.file.scope == "project" and key in _HOME_ONLY:
            message = f"Codex ignores `{key}` in a project. It belongs in the user's config.toml"
            findings.append(codes.SETTING_LOST.error(message, *document.place(key)))
            unusable.add(key)
    for fault in config_faults({key: value for key, value in document.data.items() if key not in unusable}):
        findings.append(codes.CONFIG_REFUSED.error(str(fault), *document.place(*fault.keys)))
        unusable.add(str(fault.keys[0]))
    if value_at(document.data, "agents", CAP) == 0 or value_at(document.data, "agents", "max_threads") == 0:
        findings.append(codes.CONFIG_REFUSED.error("the cap on children must be at least 1", *document.place("agents")))
    return unusable


def _missing_files(document: Document, places: Places) -> Iterator[Finding]:
    for key in PATH_KEYS:
        place = places.resolve(document.file, str(document.data[key])) if key in document.data else None
        if place and not places.get(*place):
            message = f"`{key}` is relative to the .codex folder, and the pack has no {place[1]}"
            yield codes.CONFIG_REFUSED.error(message, *document.place(key))


def _joined_commands(config: Config) -> Iterator[Finding]:
    enabled = set(config.enabled("mcp_servers"))
    for name, server in (config.get("mcp_servers") or {}).items():
        place = config.place("mcp_servers", name, "command")
        yield from joined_mcp_command(server.get("command", ""), "Move them to `args`", *place, is_on=name in enabled)


def _without_effect(config: Config) -> Iterator[Finding]:
    """Settings whose effect depends on the version and on the root's model."""
    doubts: dict[tuple[str, ...], str] = {}
    if config.get("agents", "max_depth") is not None:
        doubts["agents", "max_depth"] = "Codex 0.177 does not enforce `agents.max_depth` under current models"
    if ("features", "multi_agent") in depths(config) and config.get("agents", "enabled") is not False:
        doubts["features", "multi_agent"] = "this does not stop current models spawning. Set `agents.enabled = false`"
    if config.get("approval_policy") == "untrusted":
        doubts["approval_policy",] = 'Codex 0.177 does not start with `approval_policy = "untrusted"`'
    for keys, message in doubts.items():
        yield codes.SETTING_LOST.warning(message, *config.place(*keys))


def merged(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(lower)
    for key, value in upper.items():
        both_tables = isinstance(value, dict) and isinstance(lower.get(key), dict)
        result[key] = merged(lower[key], value) if both_tables else value
    return result
