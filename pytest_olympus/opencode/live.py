"""OpenCode in a live trial."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager

from pytest_olympus.errors import NotRun
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.live.cases import Case
from pytest_olympus.live.runtime import TrialSite, keep_nothing, require_working
from pytest_olympus.opencode.driver.installation import Installation
from pytest_olympus.opencode.driver.pool import ServicePool
from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.run import Run
from pytest_olympus.sandbox.tools import find_program

TYPICAL_TOKENS = 20_000

_NOT_WORKING = ("failed", "needs_auth", "pending")


def objection(case: Case, pack: Pack) -> str | None:
    declared = pack.opencode
    if declared is None or declared.has_plugins:  # a plugin may register what no file declares
        return None
    if case.agent and case.agent not in declared.roster:
        return f"OpenCode loads no agent {case.agent!r} from this pack.{did_you_mean(case.agent, declared.roster)}"
    return None


def external(pack: Pack) -> list[str]:
    return [f"{part.kind} in {part.file}" for part in pack.opencode.external] if pack.opencode else []


def require_tools(pack: Pack) -> None:
    if pack.setup.config.external != "run" and not find_program("rg"):
        raise NotRun("OpenCode's grep and glob tools need ripgrep, which it cannot download here; put `rg` on PATH")


@contextmanager
def started(site: TrialSite, case: Case, model: str | None) -> Iterator[Run]:
    """OpenCode offers plain function tools to every model, so only the relay need know of another one."""
    offline = site.pack.setup.config.external != "run"
    with closing(Installation(site.project, site.home, ServicePool(site.server), offline=offline)) as installation:
        installation.private = True
        runtime = OpenCodeRuntime(installation, site.model, keep_nothing)
        states = {f"the MCP server {name}": state for name, state in runtime.loaded.mcp_servers().items()}
        states |= {f"the plugin {each.id or each.source.type}": each.state for each in runtime.loaded.plugins()}
        require_working({name: state.error for name, state in states.items() if state.status in _NOT_WORKING})
        run = runtime.session(case.agent)
        if case.command:
            yield run.command(case.command.removeprefix("/"), arguments=case.prompt)
        else:
            yield run.prompt(prompt=case.prompt)


def delegates(pack: Pack) -> dict[str, str]:
    declared = pack.opencode
    if declared is None or root(pack) not in declared.roster:
        return {}
    callable_ids = declared.delegates(root(pack))
    return {
        name: agent.description for name, agent in declared.agents.items() if agent.description and name in callable_ids
    }


def root(pack: Pack) -> str:
    return (pack.opencode and pack.opencode.default_agent) or "build"


def bundled_bubblewrap() -> None:
    return None
