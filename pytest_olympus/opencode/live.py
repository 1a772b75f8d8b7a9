"""OpenCode in a live trial."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager

from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.live.cases import Case
from pytest_olympus.live.runtime import TrialSite, keep_nothing
from pytest_olympus.opencode.driver.installation import Installation
from pytest_olympus.opencode.driver.pool import ServicePool
from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.run import Run

TYPICAL_TOKENS = 20_000


def objection(case: Case, pack: Pack) -> str | None:
    declared = pack.opencode
    if declared is None or declared.has_plugins:  # a plugin may register what no file declares
        return None
    if case.agent and case.agent not in declared.roster:
        return f"OpenCode loads no agent {case.agent!r} from this pack.{did_you_mean(case.agent, declared.roster)}"
    return None


@contextmanager
def started(site: TrialSite, case: Case, model: str | None) -> Iterator[Run]:
    """OpenCode offers plain function tools to every model, so only the relay need know of another one."""
    offline = site.pack.setup.config.external != "run"
    with closing(Installation(site.project, site.home, ServicePool(site.server), offline=offline)) as installation:
        installation.private = True
        run = OpenCodeRuntime(installation, site.model, keep_nothing).session(case.agent)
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
