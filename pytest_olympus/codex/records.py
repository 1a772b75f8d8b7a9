"""Codex's rollouts, as shared trace code asks about them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pytest_olympus.codex.driver.wiring import PROVIDER
from pytest_olympus.codex.reader.texts import BUILT_IN_ROLES
from pytest_olympus.codex.traces.read import read_rollouts
from pytest_olympus.codex.traces.rows import read_meta
from pytest_olympus.errors import InputError
from pytest_olympus.pack.model import Pack
from pytest_olympus.traces.model import Family
from pytest_olympus.traces.records import Declared

KIND = "rollouts"
SUFFIX = ".jsonl"


def lie_in(folder: Path) -> bool:
    return any(folder.glob("*.jsonl")) or any(folder.rglob("rollout-*.jsonl"))


def read(path: Path, root: str | None) -> Family:
    if path.is_dir():
        return read_rollouts(path, root)
    if (meta := read_meta(path)) is None:
        raise InputError("the rollout is empty, or cut in its first line", path)
    return read_rollouts(_folder_of(path), root or meta.id)


def was_scripted(path: Path, sessions: Collection[str]) -> bool:
    for file in _folder_of(path).rglob("*.jsonl"):
        with suppress(InputError):  # another session's rollout may be of any age
            meta = read_meta(file)
            if meta and meta.id in sessions and meta.model_provider == PROVIDER:
                return True
    return False


def _folder_of(path: Path) -> Path:
    if path.is_dir():
        return path
    # Codex files each rollout under the day on which it began, so a child may lie in another day's folder.
    return next((folder for folder in path.resolve().parents[:4] if folder.name == "sessions"), path.parent)


def roles(pack: Pack, root: str | None) -> set[str]:
    if not pack.codex:
        return set()
    return {*pack.codex.roles, *BUILT_IN_ROLES, *filter(None, [root])}


def may_have_more_roles(pack: Pack) -> bool:
    return False


def declared(pack: Pack, role: str, is_root: bool) -> list[Declared] | None:
    """The root has no role file, so config.toml speaks for it. A rollout does not show which profile was chosen."""
    codex = pack.codex
    if codex is None:
        return None
    found = []
    if is_root:
        found.append(_declared(codex.config.settings))
    elif role in codex.roles:
        found.append(_declared(codex.roles[role].settings))
    for name, profile in codex.profiles.items():
        if is_root:
            found.append(_declared(profile.data, f"the profile {name}"))
        elif role in profile.roles:
            only_with = f"the profile {name}" if role in codex.roles else None
            found.append(_declared(profile.roles[role].settings, only_with))
    return found if found or role in BUILT_IN_ROLES else None


def _declared(settings: Mapping[str, Any], only_with: str | None = None) -> Declared:
    model, effort, tier = (settings.get(key) for key in ("model", "model_reasoning_effort", "service_tier"))
    return Declared(model, effort, tier, only_with)
