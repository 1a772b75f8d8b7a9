"""Runs the shell parts of a command. OpenCode puts their output in the prompt, and ignores how they ended."""

from __future__ import annotations

import shutil
from collections.abc import Iterator

from pytest_olympus.findings import Finding
from pytest_olympus.opencode import codes
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.opencode.reader.model import Command
from pytest_olympus.opencode.reader.texts import ARGUMENT, SHELL_PART
from pytest_olympus.pack.references.model import MAX_WARNINGS, Part
from pytest_olympus.pack.references.paths import paths_in


def judge_shell_parts(context: OpenCodeContext, command: Command) -> Iterator[Finding]:
    """A part that runs a file of the pack must succeed. Any other may need the user's project, so it is only parsed."""
    source = next((file for file in context.pack.files if file.name == command.file), None)
    if source is None or not shutil.which("bash"):
        return
    part = Part("command", command.name, source, command.template)
    own = {each.name for each in context.pack.references.get(command.file, ()) if each.kind == "file" and each.files}
    for match in list(SHELL_PART.finditer(command.template))[:MAX_WARNINGS]:
        script = match[1]
        runs_own_file = any(path in own for path, _ in paths_in(script)) and not ARGUMENT.search(script)
        result = context.runtime.project.run(
            ["bash", "-c" if runs_own_file else "-nc", script], env=context.runtime.env
        )
        if result.exit:
            cause = result.stderr.strip().rpartition("\n")[2][:200] or "it printed no error"
            message = f"this shell part ends with exit code {result.exit} in an empty project: {cause}"
            yield part.warning(codes.SHELL_PART_FAILED, message, match.start())
