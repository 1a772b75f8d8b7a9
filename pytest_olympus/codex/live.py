"""Codex in a live trial."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.codex.reader.root import root_name
from pytest_olympus.codex.reader.subjects import external_parts
from pytest_olympus.errors import NotRun
from pytest_olympus.live.cases import Case
from pytest_olympus.live.runtime import READABLE_HINT, TrialSite, keep_nothing, require_working
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.run import Run
from pytest_olympus.sandbox.tools import find_program

TYPICAL_TOKENS = 50_000

_BUBBLEWRAP = "codex-resources/bwrap"


def objection(case: Case, pack: Pack) -> str | None:
    if case.command:
        return "Codex has no commands of a pack's; mention a skill in `prompt`."
    if case.agent not in (None, root(pack)):
        return f"In Codex a role runs only as a child, so a case cannot begin with {case.agent!r}."
    return None


def external(pack: Pack) -> list[str]:
    return [".".join(keys) for keys in external_parts(pack.codex)] if pack.codex else []


def require_tools(pack: Pack) -> None:
    """Codex brings all that they need."""


@contextmanager
def started(site: TrialSite, case: Case, model: str | None) -> Iterator[Run]:
    """Codex shapes its tools for the model, in forms that a server for other models may refuse."""
    with CodexService(site.project, site.home, site.server, site.pack.setup.config) as service:
        for role in service.installed.roles:  # the model may call any of them
            service.permit(role)
        if service.sandbox_fault:
            raise NotRun(f"Codex's sandbox cannot run a command here: {service.sandbox_fault}")
        runtime = CodexRuntime(service, site.model, keep_nothing)
        run = runtime.session(model=model) if model else runtime.session()
        servers = service.events.threads[run.session].mcp.copy().values()
        require_working({f"the MCP server {each.name}": each.error for each in servers if each.status == "failed"})
        yield run.prompt(prompt=case.prompt)
        for hook in run.hook_outcomes():
            if hook.status == "failed":
                said = "; ".join(text for _, text in hook.messages)
                raise NotRun(
                    f"a {hook.event} hook failed in the trial ({said}), so the model chose without it. {READABLE_HINT}"
                )


def delegates(pack: Pack) -> dict[str, str]:
    return {name: role.description for name, role in pack.codex.roles.items()} if pack.codex else {}


def root(pack: Pack) -> str:
    return root_name(pack.setup.config)


def bundled_bubblewrap() -> Path | None:
    """It lies beside the program's folder or, after npm's install, in the package for this platform."""
    program = find_program("codex")
    if program is None:
        return None
    package = Path(program).resolve().parent.parent
    for_platform = f"codex-linux-*/vendor/*/{_BUBBLEWRAP}"
    found = [*package.glob(_BUBBLEWRAP), *package.glob(f"node_modules/@openai/{for_platform}")]
    if package.parent.name == "@openai":
        found += package.parent.glob(for_platform)
    return found[0] if found else None
