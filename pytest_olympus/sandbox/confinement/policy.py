"""What a confined command may touch. `system.py` says who enforces it."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts")
_DARWIN_USER_TEMP_DIR, _DARWIN_USER_CACHE_DIR = 65537, 65538


@dataclass(frozen=True)
class Confinement:
    """A command may write in `writable`, and in `shared` except for what is `protected` there. No path holds a link.

    Work folders that others have made in `shared` are protected too. That protection stops accidents only,
    so give no `shared` folders to a command that may be hostile.
    It can read no file in `hidden`, except in `writable` and `readable`. It can still list their names.
    """

    writable: tuple[Path, ...]
    shared: tuple[Path, ...] = ()
    protected: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()
    readable: tuple[Path, ...] = ()
    bubblewrap: str | None = None
    """If this names the program, it enforces the rest, as `bubblewrap.py` describes."""


def confined_to(
    *folders: Path, protect: Iterable[Path] = (), hide: Iterable[Path] = (), readable: Iterable[Path] = ()
) -> Confinement:
    """Writes go to `folders` and to the system's temp folders, but not to the user's own folders that lie in those.

    The user's own are their home, the working folder, this Python and `protect`. What lies around such a folder is
    theirs too, so for /tmp/work/pack all of /tmp/work is protected.
    """
    shared = _resolved(_system_temp_folders())
    protected = []
    owned = [*protect, Path.cwd(), Path(sys.prefix), Path(tempfile.gettempdir())]
    for home in _resolved(homes()):
        # Containers often have HOME=/tmp.
        owned += home.glob(".*") if home in shared else [home]
    for own in _resolved(owned):
        for temp in shared:
            if temp in own.parents:
                protected.append(temp / own.relative_to(temp).parts[0])
    return Confinement(_resolved(folders), shared, _resolved(protected), _resolved(hide), _resolved(readable))


def homes() -> list[Path]:
    """The user's real home, by HOME and by the system's own record. There may be neither."""
    found = []
    if os.environ.get("HOME"):
        found.append(Path(os.environ["HOME"]))
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):
            found.append(Path(pwd.getpwuid(os.getuid()).pw_dir))
    return found


def is_within(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _system_temp_folders() -> list[Path]:
    names = ["/tmp", "/var/tmp", "/dev/shm"]
    if sys.platform == "darwin":  # `mktemp` and Apple's compilers use these, whatever TMPDIR says
        for key in (_DARWIN_USER_TEMP_DIR, _DARWIN_USER_CACHE_DIR):
            names.append(os.confstr(key) or "")
    return [Path(name) for name in names if os.path.isdir(name)]


def _resolved(paths: Iterable[Path]) -> tuple[Path, ...]:
    return tuple(dict.fromkeys(Path(os.path.realpath(path)) for path in paths))
