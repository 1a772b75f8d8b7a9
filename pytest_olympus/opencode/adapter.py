"""What shared code may ask about OpenCode."""

from __future__ import annotations

from pytest_olympus.adapters import Adapter
from pytest_olympus.opencode import versions


class OpenCodeAdapter(Adapter):
    package = "pytest_olympus.opencode"
    name = "opencode"
    title = "OpenCode"
    program = "opencode"
    # Its install script puts the binary in place. npm 12 runs that only if it is allowed, and else leaves a stub.
    install_command = "npm install -g --allow-scripts=@opencode/cli @opencode/cli"
    tested_version = versions.TESTED
    older_lines = ("1",)

    project_folder = ".opencode"
    home_folder = ".config/opencode"
    # OpenCode 2.2.5 looks for these in every parent, even past a Git root.
    inherited = ("opencode.json", "opencode.jsonc", ".opencode", ".claude/skills", ".agents/skills")

    def cannot_drive(self, version: str) -> str | None:
        line, driven_line = (int(each.partition(".")[0]) for each in (version, versions.TESTED))
        if line >= driven_line or version == versions.PREVIEW:
            return None
        return (
            f"PATH has OpenCode {version}, and RUNTIME can drive only OpenCode {driven_line}, whose server has another "
            f"API; put that first on PATH, or run `npm uninstall -g opencode-ai` and then `{self.install_command}`"
        )


ADAPTER = OpenCodeAdapter()
