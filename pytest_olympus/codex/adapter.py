"""What shared code may ask about Codex."""

from __future__ import annotations

from pytest_olympus.adapters import Adapter
from pytest_olympus.codex import versions


class CodexAdapter(Adapter):
    package = "pytest_olympus.codex"
    name = "codex"
    title = "Codex"
    program = "codex"
    install_command = "npm install -g @openai/codex"
    workflow_setup = (
        "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 # Codex's sandbox needs user namespaces",
    )
    tested_version = versions.TESTED

    project_folder = ".codex"
    home_folder = ".codex"
    home_variables = {"CODEX_HOME": home_folder}
    # Codex goes up to the nearest `.git`.
    inherited = (".codex", ".agents/skills")
    reads_through_shell = True

    @property
    def code_modules(self) -> tuple[str, ...]:
        return (f"{self.package}.reader.codes", *super().code_modules)


ADAPTER = CodexAdapter()
