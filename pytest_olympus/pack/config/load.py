"""Finds olympus.yaml and the source that it describes."""

from __future__ import annotations

import re
from pathlib import Path

from pytest_olympus.adapters import adapters
from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import load_yaml
from pytest_olympus.formats.lines import line_of
from pytest_olympus.pack.config.expect import check_runtime_names
from pytest_olympus.pack.config.model import Config
from pytest_olympus.pack.config.runtimes import check_runtimes
from pytest_olympus.pack.config.setup import Setup, real_path

FILE_NAME = "olympus.yaml"
# Windows' Notepad adds `.txt`, and its Explorer hides an extension, so that a second one is typed.
_MISNAMED = re.compile(r"\.?(pytest[-_])?olympus(\.ya?ml){1,2}(\.txt)? *", re.IGNORECASE)


def find_setup(cwd: Path, source: Path | None = None, file: Path | None = None) -> Setup:
    """Resolve `--olympus-source` and `--olympus-config`, either of which may be absent or relative to `cwd`."""
    cwd = cwd.resolve()
    if source is not None:
        source = real_path(cwd / source)
        if not source.is_dir():
            raise InputError("the source is not a folder", source)
    if file is not None:
        file = cwd / file
        file = real_path(file.parent) / file.name
        return _read(file, source, cwd)
    found = _file_in(source) if source else nearest_file(cwd)
    if found is None:
        return Setup(source or cwd)
    # From a subfolder with no pack of its own, such as suites/, the file describes the folder that it lies in.
    folders = [".agents", *(adapter.project_folder for adapter in adapters())]
    here = source is None and any((cwd / name).exists() for name in folders)
    return _read(found, None, cwd if here else found.parent)


def read_setup(source: Path, file: Path | None) -> Setup:
    """The setup whose two places are already known."""
    return _read(file, source, source) if file else Setup(source)


def _read(file: Path, source: Path | None, default: Path) -> Setup:
    config, lines = load_yaml(file, Config)
    check_runtimes(config.runtimes, file, lines)
    check_runtime_names(config.expect, file, lines)
    if source is None:
        source = default if config.source is None else real_path(file.parent / config.source)
        if not source.is_dir():
            raise InputError(f"source: {config.source!r} is not a folder", file, line_of(lines, ["source"]))
    return Setup(source, config, file, lines)


def nearest_file(start: Path) -> Path | None:
    """Outside Git there is no root to stop at, so only `start` itself is looked in."""
    folders = [start, *start.parents]
    root = next((index for index, folder in enumerate(folders) if (folder / ".git").exists()), 0)
    for folder in folders[: root + 1]:
        if file := _file_in(folder):
            return file
    return None


def _file_in(folder: Path) -> Path | None:
    file = folder / FILE_NAME
    if file.exists() or file.is_symlink():
        return file
    for other in sorted(folder.glob("*")):
        if _MISNAMED.fullmatch(other.name):
            raise InputError(f"this file would be ignored; rename it to {FILE_NAME}", other)
    return None
