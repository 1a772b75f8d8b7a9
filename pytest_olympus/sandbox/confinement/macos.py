"""Confinement on macOS, by `sandbox-exec`. docs/platforms.md says how much of it has been run."""

from __future__ import annotations

import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pytest_olympus.sandbox.confinement.policy import DEVICES, Confinement
from pytest_olympus.sandbox.folders import work_folders

_PROGRAM = "/usr/bin/sandbox-exec"


@cache
def can_confine() -> bool:
    """A process that is in a sandbox already cannot enter another."""
    try:
        trial = subprocess.run([*prefix(Confinement(())), "/usr/bin/true"], capture_output=True, check=False, env={})
    except OSError:
        return False
    return trial.returncode == 0


def prefix(confinement: Confinement) -> tuple[str, ...]:
    """The last rule that matches decides. Paths go in as parameters, so that none is read as a part of the profile."""
    rules = ["(version 1)", "(allow default)", "(deny file-write*)", '(allow file-write* (regex #"^/dev/ttys"))']
    parameters: list[str] = []

    def add(verdict: str, paths: Iterable[Path]) -> None:
        for path in paths:
            name = f"PATH{len(rules)}"
            parameters.extend(["-D", f"{name}={path}"])
            rules.append(f'({verdict} (subpath (param "{name}")))')

    add("allow file-write*", map(Path, (*DEVICES, "/dev/fd", "/dev/dtracehelper")))
    add("allow file-write*", confinement.shared)
    add("deny file-write*", confinement.protected)
    for folder in confinement.shared:
        add("deny file-write*", work_folders(folder))
    add("allow file-write*", confinement.writable)
    if confinement.hidden:
        add("deny file-read-data", confinement.hidden)
        add("allow file-read-data", (*confinement.writable, *confinement.readable))
    return (_PROGRAM, *parameters, "-p", "\n".join(rules))
