"""Reads a family from whatever a user points at."""

from __future__ import annotations

from pathlib import Path

from pytest_olympus.codex.traces.read import read_rollouts
from pytest_olympus.codex.traces.rows import read_meta
from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.opencode.traces.read import read_export_files
from pytest_olympus.traces.artifact import decode_family, is_family_artifact
from pytest_olympus.traces.lineage import MAX_FILE_BYTES
from pytest_olympus.traces.model import Family


def read_family(path: Path, root: str | None = None) -> Family:
    """`path` is a folder of exports or of rollouts, one export, a root's rollout, or a family from a bundle."""
    if not path.exists():
        raise InputError("no such file or folder", path)
    if path.is_dir():
        exports = sorted(path.glob("*.json"), key=str)
        has_rollouts = any(path.glob("*.jsonl")) or any(path.rglob("rollout-*.jsonl"))
        if exports and has_rollouts:
            raise InputError(
                "holds both .json and .jsonl files; give a folder of exports, or Codex's sessions folder", path
            )
        if not exports and not has_rollouts:
            raise InputError("holds no OpenCode exports (*.json) and no Codex rollouts (*.jsonl)", path)
        return read_export_files(exports, root, path) if exports else read_rollouts(path, root)
    if path.suffix == ".jsonl":
        if (meta := read_meta(path)) is None:
            raise InputError("the rollout is empty, or cut in its first line", path)
        # Codex files each rollout under the day on which it began, so a child may lie in another day's folder.
        days = next((folder for folder in path.resolve().parents[:4] if folder.name == "sessions"), path.parent)
        return read_rollouts(days, root or meta.id)
    if is_family_artifact(path.name):
        return decode_family(read_bytes(path, MAX_FILE_BYTES), path).family
    return read_export_files([path], root, path)
