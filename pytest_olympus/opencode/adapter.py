"""What shared code may ask about OpenCode."""

from __future__ import annotations

from pytest_olympus.adapters import Adapter
from pytest_olympus.opencode import versions


class OpenCodeAdapter(Adapter):
    package = "pytest_olympus.opencode"
    name = "opencode"
    title = "OpenCode"
    program = "opencode"
    install_command = "npm install -g @opencode/cli"
    tested_version = versions.TESTED

    project_folder = ".opencode"
    home_folder = ".config/opencode"
    # OpenCode 2.2.5 looks for these in every parent, even past a Git root.
    inherited = ("opencode.json", "opencode.jsonc", ".opencode", ".claude/skills", ".agents/skills")


ADAPTER = OpenCodeAdapter()
