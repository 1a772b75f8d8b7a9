"""The `installer` and `render` keys: the pack's own commands that write files."""

from __future__ import annotations

from typing import Literal

from pytest_olympus.pack.config.section import Argv, Section


class Render(Section):
    check: Argv | None = None
    write: Argv | None = None


class Installer(Section):
    install: Argv
    scope: Literal["project", "global"] = "project"
