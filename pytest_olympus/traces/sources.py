"""Reads a family from whatever a user points at."""

from __future__ import annotations

from pathlib import Path

from pytest_olympus.adapters import Adapter, adapter_for, adapters
from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.traces.artifact import decode_family, is_family_artifact
from pytest_olympus.traces.lineage import MAX_FILE_BYTES
from pytest_olympus.traces.model import Family


def read_family(path: Path, root: str | None = None) -> Family:
    """`path` is a folder of exports or of rollouts, one export, a root's rollout, or a family from a bundle."""
    if not path.exists():
        raise InputError("no such file or folder", path)
    if path.is_dir():
        return _recorder_in(path).records.read(path, root)
    if is_family_artifact(path.name):
        return decode_family(read_bytes(path, MAX_FILE_BYTES), path).family
    # A file that was saved under any other name is taken for the first runtime's.
    adapter = next((each for each in adapters() if path.suffix == each.records.SUFFIX), adapters()[0])
    return adapter.records.read(path, root)


def was_scripted(path: Path, family: Family) -> bool:
    """Whether our scripted model played a part in the family that was read from a runtime's records at `path`."""
    return adapter_for(family.runtime).records.was_scripted(path, {member.id for member in family.members})


def _recorder_in(folder: Path) -> Adapter:
    found = [adapter for adapter in adapters() if adapter.records.lie_in(folder)]
    if not found:
        raise InputError(f"holds no {' and no '.join(map(_records_of, adapters()))}", folder)
    if len(found) > 1:
        raise InputError(f"holds both {' and '.join(map(_records_of, found))}; give a folder of one kind", folder)
    return found[0]


def _records_of(adapter: Adapter) -> str:
    return f"{adapter.title} {adapter.records.KIND} (*{adapter.records.SUFFIX})"
