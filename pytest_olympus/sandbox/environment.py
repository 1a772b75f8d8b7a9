"""What a child process may inherit. It is an allow-list, so no key, token or proxy setting gets through."""

from __future__ import annotations

import os
import re

MOCKS_FOLDER = "olympus-mocks"

_ANYWHERE = ("PATH", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "TZ", "USER", "LOGNAME", "LD_LIBRARY_PATH")
# Without these, Windows programs cannot open a socket, find a shell or load .NET.
_WINDOWS = (
    *("PATHEXT", "COMSPEC", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "OS", "USERNAME"),
    *("PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)", "PROGRAMW6432"),
    *("PROCESSOR_ARCHITECTURE", "NUMBER_OF_PROCESSORS"),
)
_USER_FOLDERS = (
    *("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "TMPDIR"),
    *("USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"),
)
# Where a version manager keeps its programs, and which of them the user has chosen.
_VERSION_MANAGERS = re.compile(
    r"(MISE|ASDF)_(\w+_)?(DIR|FILE|FILENAME|VERSION)|MISE_ENV|MISE_TRUSTED_CONFIG_PATHS"
    r"|VOLTA_HOME|RUSTUP_HOME|RUSTUP_TOOLCHAIN"
)


def base_environment() -> dict[str, str]:
    """Enough to find and start programs. It names no home: `Home.env` adds a disposable one."""
    return {"PATH": os.defpath, **_inherit(*_ANYWHERE, *_WINDOWS), "PYTHONDONTWRITEBYTECODE": "1"}


def user_environment() -> dict[str, str]:
    """The base, and the user's real home and temp folders, for a program that needs the user's own settings."""
    return base_environment() | _inherit(*_USER_FOLDERS, *filter(_VERSION_MANAGERS.fullmatch, os.environ))


def unmocked_path() -> str:
    """This process's PATH, less the mocks and the guard's shims that a test put there."""
    return os.pathsep.join(folder for folder in os.get_exec_path() if os.path.basename(folder) != MOCKS_FOLDER)


def _inherit(*names: str) -> dict[str, str]:
    return {name: os.environ[name] for name in names if name in os.environ}
