"""What arrives must work: scripts still run, what they need came too, and nothing names this machine."""

from __future__ import annotations

import os
import posixpath
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes
from pytest_olympus.installers.needs import Arrivals, missing_needs, text_of
from pytest_olympus.installers.stage import Stage, name_of
from pytest_olympus.installers.step import Step

_INTERPRETER = r"(?:\b(?:(?:ba|z|da)?sh|python[\d.]*|node|bun|deno|tsx|ruby|perl|pwsh|source|run)|(?:^|\s)\.)"


def faults_on_arrival(stage: Stage, step: Step) -> Iterator[Finding]:
    """`step` is the fresh install that has just been made."""
    arrivals = Arrivals(stage, step)
    for path, original in arrivals.originals.items():
        if finding := _damage(path, original, arrivals):
            yield step.cite(finding)
    yield from map(step.cite, missing_needs(arrivals))
    if stage.installer.scope == "project":
        yield from _machine_paths(stage, step)


def _damage(path: Path, original: Path, arrivals: Arrivals) -> Finding | None:
    with original.open("rb") as file:
        has_shebang = file.read(2) == b"#!"
    is_batch = path.suffix in (".bat", ".cmd")
    if not (has_shebang or is_batch or path.suffix in (".sh", ".bash")):
        return None
    name, before, after = arrivals.name_of(original), text_of(original), text_of(path)
    if is_batch:
        if "\r\n" in before and "\r\n" not in after:
            return codes.SCRIPT_DAMAGED.warning("the script arrives without its CRLF line ends. Copy its bytes", name)
    elif "\r\n" in after and "\r\n" not in before:
        return codes.SCRIPT_DAMAGED.error("the script arrives with CRLF line ends. Copy its bytes", name)
    elif os.name != "nt" and has_shebang and original.stat().st_mode & ~path.stat().st_mode & 0o100:
        message = "the script arrives without its run bit. Copy its mode too, or `chmod +x` it"
        if _needs_no_run_bit(path, arrivals):
            return codes.SCRIPT_DAMAGED.warning(message, name)
        return codes.SCRIPT_DAMAGED.error(message, name)
    return None


def _needs_no_run_bit(script: Path, arrivals: Arrivals) -> bool:
    """Whether the installed files name it only after an interpreter, or do not name it and it is in no part."""
    is_named = False
    for path in arrivals.paths:
        for line in text_of(path).splitlines() if path != script else ():
            if script.name in line:
                is_named = True
                if not re.search(rf"{_INTERPRETER}\s.*{re.escape(script.name)}", line):
                    return False
    return is_named or not arrivals.is_in_a_part(script)


def _machine_paths(stage: Stage, step: Step) -> Iterator[Finding]:
    folders = {"the project": stage.target, "the home": stage.home.path, "the source": stage.source.folder}
    if not sys.executable.startswith(("/usr/bin/", "/bin/")):
        folders["the Python that ran it"] = Path(sys.executable)
    named: dict[str, str] = {}
    for change in step.changes:
        entry, place = change.after, change.path
        if entry is None or not place.startswith("project/") or "/.git/" in place:
            continue
        text = entry.value if entry.kind == "link" else text_of(stage.folder / place)
        for what, folder in folders.items():
            if str(folder) in text or str(folder.resolve()) in text:
                named.setdefault(name_of(place), what)
    for name in _not_ignored(stage, list(named)):
        message = (
            f"it holds the path of {named[name]} on this machine, so once committed it is wrong in every other clone. "
            "Write a path relative to the project, or have Git ignore the file"
        )
        yield step.warning(codes.MACHINE_PATH, message, name)


def _not_ignored(stage: Stage, names: list[str]) -> list[str]:
    if not names:
        return []
    listed = stage.project.git("ls-files", "-coz", "--exclude-standard").split("\0")
    shown = {posixpath.normpath(name) for name in listed}
    return [name for name in names if name in shown]
