"""Confinement by bubblewrap, which gives a command its own view of the files and of the processes.

Unlike Landlock, this lets a runtime's own sandbox mount, hides the sockets in a hidden folder, and leaves the command
no process outside to read or to signal. The network is shared.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path

from pytest_olympus.sandbox.confinement.policy import Confinement, is_within

_PRIVATE_TEMP = (Path("/tmp"), Path("/var/tmp"))


def prefix(program: str, confinement: Confinement) -> tuple[str, ...]:
    """A hidden folder is empty. `shared` is not used: a hidden system temp folder is the command's own."""
    words = [program, "--unshare-user", "--unshare-pid", "--unshare-ipc", "--die-with-parent", "--cap-drop", "ALL"]
    if sys.platform == "linux" and os.getuid() == 0:
        words += ["--cap-add", "CAP_SETFCAP"]  # without it root cannot start a sandbox inside this one
    words += ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
    folders = [path for path in confinement.hidden if path.is_dir()]
    mounts = [(path, ["--tmpfs"]) for path in folders]
    mounts += [(path, ["--ro-bind", os.devnull]) for path in confinement.hidden if path.is_file()]
    mounts += [(place, ["--ro-bind", str(real)]) for place, real in _uncovered(confinement).items()]
    mounts += [(path, ["--bind", str(path)]) for path in confinement.writable]
    # What is mounted deeper must come later.
    for place, options in sorted(mounts, key=lambda mount: len(mount[0].parts)):
        words += [*options, str(place)]
    for folder in folders:
        if folder not in _PRIVATE_TEMP:
            words += ["--remount-ro", str(folder)]
    return (*words, "--")


def _uncovered(confinement: Confinement) -> dict[Path, Path]:
    """For each place in a hidden folder at which something readable must show, its real path."""
    wanted: dict[Path, Path] = {}
    for path in confinement.readable:
        if os.path.exists(path):
            real = path.resolve()
            wanted |= {real: real, _place_of(path, confinement.hidden): real}
    places: dict[Path, Path] = {}
    for place in sorted(wanted, key=lambda path: len(path.parts)):
        above = [folder for folder in (*confinement.hidden, *places) if place.is_relative_to(folder)]
        if above and max(above, key=lambda folder: len(folder.parts)) not in places:
            places[place] = wanted[place]
    return places


def _place_of(path: Path, hidden: tuple[Path, ...]) -> Path:
    """Where the path leads inside the sandbox, in which the links of a hidden folder are gone."""
    place = Path(path.anchor)
    for part in path.parts[1:]:
        place = place / part if is_within(place, hidden) else (place / part).resolve()
    return place
