"""What a user has in a home and a project that they have worked in for a while."""

from __future__ import annotations

import json
from dataclasses import dataclass
from enum import Enum

MARK = "@MARK@"
"""Stands, in a belonging's text, for the word by which that file is recognised in a backup."""


class Need(Enum):
    """What the user needs of a file. Any of them may be added to."""

    KEPT = "a backup will do, with a warning"
    READ = "the runtime must still read it, unless the pack has a file of its own there"
    IN_PLACE = "nothing else will do, as for a login or history"


@dataclass(frozen=True)
class Belonging:
    """`place` begins with `project/` or `home/`."""

    place: str
    text: str
    need: Need = Need.KEPT
    mode: int = 0o644


def json_text(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def _profile(name: str) -> Belonging:
    return Belonging(f"home/{name}", f'export PATH="$HOME/bin:$PATH"\nexport NOTES_DIR="$HOME/{MARK}"\n')


def _script(place: str) -> Belonging:
    return Belonging(place, f"#!/bin/sh\necho {MARK}\n", mode=0o755)


def _prose(name: str) -> Belonging:
    return Belonging(f"project/{name}", f"# Orders\n\nHow we work on {MARK}.\n")


_PACKAGE = {
    "name": "orders",
    "description": MARK,
    "private": True,
    "scripts": {"build": "node src/index.js", "test": "node --test"},
}
_WORKFLOW = f"name: {MARK}\non: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make test\n"

OF_ANY_USER = (
    *map(_profile, (".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile")),
    Belonging("home/.config/fish/config.fish", f"set -x NOTES_DIR $HOME/{MARK}\n"),
    Belonging("home/.gitconfig", f"[user]\n\tname = {MARK}\n\temail = user@example.invalid\n[alias]\n\tst = status\n"),
    Belonging("home/.config/git/ignore", f"*.swp\n{MARK}.tmp\n"),
    Belonging("home/.npmrc", f"init-author-name={MARK}\n"),
    Belonging("home/.ssh/config", f"Host {MARK}\n  HostName example.invalid\n", Need.IN_PLACE, 0o600),
    Belonging("home/.bash_history", f"cd {MARK}\n", Need.IN_PLACE, 0o600),
    Belonging("home/.claude/CLAUDE.md", f"Call me {MARK}.\n"),
    Belonging("home/.claude/settings.json", json_text({"env": {"NOTES": MARK}})),
    _script("home/.local/bin/users-own"),
    *map(_prose, ("README.md", "CONTRIBUTING.md", "CHANGELOG.md", "LICENSE", "CLAUDE.md")),
    *map(_prose, ("docs/README.md", "docs/architecture.md", ".github/copilot-instructions.md")),
    *map(_script, ("project/scripts/build.sh", "project/scripts/test.sh", "project/bin/users-own")),
    Belonging("project/src/index.js", f'console.log("{MARK}");\n'),
    Belonging("project/tests/index.test.js", f"// {MARK}\n"),
    Belonging("project/Makefile", f"test:\n\techo {MARK}\n"),
    Belonging("project/package.json", json_text(_PACKAGE)),
    Belonging("project/.env", f"PORT=3000\nDATABASE_NAME={MARK}\n", mode=0o600),
    Belonging("project/.env.example", f"DATABASE_NAME={MARK}\n"),
    Belonging("project/.gitignore", f"*.ignored\n{MARK}/\nnode_modules/\n.env\n"),
    Belonging("project/.gitattributes", f"*.{MARK} binary\n"),
    Belonging("project/.git/info/exclude", f"/{MARK}.txt\n"),
    Belonging("project/.vscode/settings.json", json_text({"window.title": MARK})),
    Belonging("project/.github/workflows/ci.yml", _WORKFLOW),
)

COMMON_PLACES = frozenset(
    [
        *(f"project/{name}" for name in (".editorconfig", ".envrc", ".dockerignore", ".npmrc", ".prettierrc")),
        *(f"project/{name}" for name in (".pre-commit-config.yaml", ".husky/pre-commit", ".github/CODEOWNERS")),
        *(f"project/{name}" for name in (".mcp.json", ".claude/settings.json", ".cursorrules", ".cursor/mcp.json")),
        *(f"project/{name}" for name in ("pyproject.toml", "requirements.txt", "tsconfig.json", "Dockerfile")),
        *(f"project/{name}" for name in ("justfile", ".vscode/tasks.json", ".vscode/extensions.json")),
        *(f"home/{name}" for name in (".zshenv", ".bash_aliases", ".tmux.conf", ".vimrc", ".gitignore_global")),
        *(
            f"home/{name}"
            for name in (".claude.json", ".cursor/mcp.json", ".gemini/GEMINI.md", ".gemini/settings.json")
        ),
    ]
)
"""Where many users have a file. One is put there only for an installer that writes there too."""
