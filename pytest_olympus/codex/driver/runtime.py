"""What a test sees of real Codex."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from pytest_olympus.codex.driver.run import BranchRun, CodexRun
from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.codex.traces.read import read_rollouts
from pytest_olympus.errors import InputError, OlympusError, PackFault
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.runtime import Attach, Runtime
from pytest_olympus.runtimes.steps import PROMPT, Step
from pytest_olympus.traces.observed import name_root

if TYPE_CHECKING:
    from pytest_olympus.sandbox.home import Home
    from pytest_olympus.sandbox.project import GitProject
    from pytest_olympus.traces.model import Family


class CodexRuntime(Runtime[CodexRun]):
    """With `trust_hooks` the pack's hooks fire in each new session, as they do once a user has reviewed them."""

    title = "Codex"

    def __init__(
        self, service: CodexService, model: ScriptedModel, attach: Attach, *, trust_hooks: bool = True
    ) -> None:
        super().__init__(model, attach)
        self.service, self.trust_hooks = service, trust_hooks

    @property
    def project(self) -> GitProject:
        """`project.run(argv)` runs a command, such as the pack's own launcher, in `env`."""
        return self.service.wired_project(trust_hooks=self.trust_hooks)

    @property
    def home(self) -> Home:
        return self.service.home

    @property
    def env(self) -> Mapping[str, str]:
        """A whole child environment, in which `codex` is the real one and reaches the scripted model."""
        return self.project.env or {}

    @property
    def version(self) -> str:
        return self.service.client.version

    def session(self, **settings: object) -> CodexRun:
        """A new root thread that has no prompt yet. `settings` go to the app server's `thread/start` as they are."""
        __tracebackhide__ = True
        # Codex ignores a key that it does not know, and the test would go on without it.
        for key in settings:
            if "_" in key or key in ("agent", "directory"):
                raise PackFault(
                    f"Codex has no thread setting {key!r}. Its settings are in camel case, such as approvalPolicy; "
                    "those of config.toml go in config={...}; and a role runs only by delegate()."
                )
        thread = self.service.new_thread(trust_hooks=self.trust_hooks, **settings)
        self._runs.append(CodexRun(self.service, thread, self.model, self.keep_family))
        if self.trust_hooks and "mcp_servers" not in str(settings):
            self._runs[-1].await_mcp()
        return self._runs[-1]

    def start(self, *steps: Step, prompt: str = PROMPT, **settings: object) -> CodexRun:
        """Prompt a new root thread, which follows `steps`. `settings` are those of `session`, such as `model=`."""
        __tracebackhide__ = True
        return self.session(**settings).prompt(*steps, prompt=prompt)

    def branch(self, root: CodexRun, child: str) -> CodexRun:
        """A child of another runtime's root thread, which ends with that root."""
        return BranchRun(root, child, self.model, self.keep_family)

    def keep(self, name: str, data: object) -> None:
        """Put an artifact in the record of the running check."""
        self._attach(name, data)

    def close(self) -> None:
        """End this test's threads and put their rollouts aside, so that the service can serve another test.

        A thread that never had a turn is left to end with the service. Its MCP servers may still be starting,
        and Codex then takes two seconds over it.
        """
        for run in self._runs:
            if self.service.events.threads[run.session].turns:
                with suppress(OlympusError):  # the test may have ended the thread itself
                    self.service.client.call(object, "thread/archive", threadId=run.session)

    def _join_launched(self, session: str, timeout: float) -> Family:
        """A launcher has a Codex of its own, so only the rollouts tell of its family. They show no asks."""
        __tracebackhide__ = True
        problems: list[str] = []

        def complete() -> Family | None:
            try:
                family = read_rollouts(self.service.sessions, session, any_version=True)
            except InputError as error:
                problems[:] = [f"{error.problem}. A session that is ephemeral leaves no rollout"]
                return None
            problems[:] = family.unconfirmed
            return None if problems else name_root(family, self.service.root)

        family = notifier.wait_until(complete, timeout)
        self.model.raise_faults()
        if family is None:
            raise PackFault(f"The launched family was not complete after {timeout:g} s: {'; '.join(problems)}.")
        self.keep_family(family)
        self.model.verify(member.id for member in family.members)
        return family
