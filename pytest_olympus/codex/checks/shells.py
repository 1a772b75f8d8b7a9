"""Proves that a command ran. Codex calls one completed also if its shell or its sandbox did not start."""

from __future__ import annotations

from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.errors import NotRun
from pytest_olympus.traces.model import Family

_LAST_COMMAND, _LAST_OUTPUT = 'echo all-""tried', "all-tried"  # an error may quote the command
_NOT_STARTED = "Failed to create"


def with_proof(*commands: str) -> str:
    """A command line that shows when it has run to its end. Give a session at most one."""
    return "; ".join([*commands, _LAST_COMMAND])


def require_proof(context: CodexContext, family: Family) -> None:
    """Raises NotRun unless each command line from `with_proof` ran to its end, or was refused."""
    results = {request.session: request.results for request in context.runtime.model.requests}
    for call in family.calls:
        was_refused = call.execution == "none" and _NOT_STARTED not in (call.error or "")
        if was_refused or _LAST_COMMAND not in (call.command or ""):
            continue
        output = "\n".join(results.get(call.member, ()))
        if _LAST_OUTPUT not in output:
            words = context.shortened(output)
            raise NotRun(f"a command did not run to its end, so it does not show what can be written: {words}")
