"""`--olympus-ref`: the setup as one commit has it, whatever the working tree holds."""

from __future__ import annotations

from pathlib import Path

from pytest_olympus.errors import InputError, NotRun
from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.config.setup import Setup, real_path
from pytest_olympus.sandbox.git import query, repository_of
from pytest_olympus.sandbox.history import clone


def setup_at(ref: str, cwd: Path, source: Path | None, file: Path | None, into: Path) -> Setup:
    """Clone the repository, and look for olympus.yaml and the source from the same places in the clone."""
    anchor = real_path(source or (find_setup(cwd, None, file).source if file else cwd))
    top = repository_of(next(folder for folder in (anchor, *anchor.parents) if folder.is_dir()))
    if top is None:
        raise InputError("--olympus-ref needs a source in a Git repository", anchor)
    try:
        copy = clone(top, ref, into).resolve()
    except NotRun as reason:
        raise InputError(f"--olympus-ref: {reason}") from None

    def there(path: Path) -> Path:
        return copy / real_path(path).relative_to(top) if real_path(path).is_relative_to(top) else path

    if not there(anchor).is_dir():
        raise InputError(f"--olympus-ref: the folder {anchor.relative_to(top).as_posix()} does not exist at {ref}")
    if file and not there(file).exists() and query(top, "ls-files", "--", file):
        raise InputError(f"--olympus-ref: the file does not exist at {ref}", file)
    # An olympus.yaml that is untracked, or lies outside the repository, is used as it is today.
    if file and (there(file) == file or not there(file).exists()):
        return find_setup(copy, there(anchor), file)
    setup = find_setup(there(cwd if file else anchor), source and there(source), file and there(file))
    if not setup.source.is_relative_to(copy):
        raise InputError(f"--olympus-ref: at {ref}, `source` leads out of the repository")
    return setup
