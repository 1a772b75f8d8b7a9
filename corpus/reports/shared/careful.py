"""What the corpus's installers share, so that each has no fault but the one in its report."""

import os
import sys
import tomllib
from pathlib import Path

SOURCE = Path(__file__).resolve().parent
CODEX_HOME = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def shipped(folder):
    """The bytes of each file under a folder of the source, by its path from there."""
    files = {}
    for path in sorted((SOURCE / folder).rglob("*")):
        if path.is_file():
            files[path.relative_to(SOURCE / folder).as_posix()] = path.read_bytes()
    return files


def text_of(path):
    if path.exists():
        return path.read_text(encoding="utf-8")
    return ""


def settings_of(path):
    return tomllib.loads(text_of(path))


def install(root, files, rewritten=None):
    """Writes `files` and replaces `rewritten`. Over a link or a changed file it refuses, before any write."""
    root = root.resolve()
    everything = dict(files)
    for name, text in (rewritten or {}).items():
        everything[name] = text.encode()
    for name, content in everything.items():
        path = root / name
        if path.resolve() != path:
            sys.exit(f"{name} lies behind a link")
        if name in files and path.exists() and path.read_bytes() != content:
            sys.exit(f"{name} exists and differs")
    for name, content in everything.items():
        path = root / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            fresh = path.with_name(path.name + ".new")
            fresh.write_bytes(content)
            fresh.replace(path)
