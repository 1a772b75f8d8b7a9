"""What a test drives: real OpenCode, with the pack installed and wired to the scripted model."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_olympus.errors import PackFault
from pytest_olympus.opencode.driver import replies
from pytest_olympus.opencode.driver.client import Refused
from pytest_olympus.opencode.driver.installation import Installation
from pytest_olympus.opencode.driver.location import Location
from pytest_olympus.opencode.driver.run import BranchRun, OpenCodeRun
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.runtime import Attach, Runtime
from pytest_olympus.runtimes.steps import PROMPT, Step
from pytest_olympus.sandbox.folders import disposable_folder
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject

if TYPE_CHECKING:
    from pytest_olympus.opencode.driver.tui import Tui
    from pytest_olympus.traces.model import Family


class OpenCodeRuntime(Runtime[OpenCodeRun]):
    """Besides each joined family, `attach` is given each screen of the terminal UI."""

    title = "OpenCode"

    def __init__(self, installation: Installation, model: ScriptedModel, attach: Attach) -> None:
        super().__init__(model, attach)
        self.installation = installation
        self._screens = count(1)
        self._open = ExitStack()

    @property
    def project(self) -> GitProject:
        """Where the sessions run. The pack's files in it are not committed."""
        return self.installation.project

    @property
    def home(self) -> Home:
        return self.installation.home

    @property
    def version(self) -> str:
        return self.installation.service.version

    @property
    def url(self) -> str:
        """The service's address, for `opencode --server`."""
        return self.loaded.client.url

    @property
    def placeholders(self) -> dict[str, str]:
        return {"url": self.url}

    @property
    def env(self) -> dict[str, str]:
        """The whole environment for a launcher of the pack's that runs `opencode --server URL`."""
        return self.loaded.service.env

    @property
    def loaded(self) -> Location:
        """What OpenCode loaded in the project: `.agents()`, `.commands()`, `.skills()`, `.plugins()`, `.decide()`."""
        return self.loaded_in(self.project.path)

    def loaded_in(self, directory: Path) -> Location:
        """What OpenCode loaded in another folder, such as a worktree."""
        return self.installation.location(directory)

    def session(self, agent: str | None = None, directory: Path | None = None) -> OpenCodeRun:
        """A new root session that has not been prompted, of `agent` or else of the default one."""
        __tracebackhide__ = True
        location = self.loaded_in(directory or self.project.path)
        if agent and agent not in location.known_agents and agent not in (loaded := location.agents()):
            raise PackFault(f"OpenCode {self.version} loaded no agent {agent!r}: {', '.join(loaded)}.")
        self._runs.append(OpenCodeRun(location, location.new_session(agent), self.model, self.keep_family))
        return self._runs[-1]

    def start(
        self, *steps: Step, agent: str | None = None, prompt: str = PROMPT, directory: Path | None = None
    ) -> OpenCodeRun:
        """Prompt a new root session, which follows `steps`."""
        __tracebackhide__ = True
        return self.session(agent, directory).prompt(*steps, prompt=prompt)

    def command(self, name: str, *steps: Step, arguments: str = "", child: Sequence[Step] = ()) -> OpenCodeRun:
        """Run a slash command in a new root session. See `OpenCodeRun.command`."""
        __tracebackhide__ = True
        return self.session().command(name, *steps, arguments=arguments, child=child)

    def branch(self, session: str) -> BranchRun:
        """A child of another runtime's root session, which ends with that root."""
        return BranchRun(self.loaded, session, self.model, self.keep_family)

    def tui(self, run: OpenCodeRun | None = None) -> Tui:
        """Open the terminal UI on a run's root session, or on a new one. It is closed when the test ends."""
        from pytest_olympus.opencode.driver.tui import Tui

        folder = self._open.enter_context(disposable_folder("tui"))
        return self._open.enter_context(Tui(run or self.session(), folder, self._keep_screen))

    def reload(self) -> None:
        """End every run, and have OpenCode read the project afresh, as it must be told to after a file changes."""
        self._runs.clear()
        self.loaded.evict()
        self.installation.await_mcp(self.loaded)

    def restart(self, *, resume: bool = True) -> None:
        """Kill OpenCode and start it on the same data. Runs stay usable, and held replies are lost.

        With `resume` it comes back as the user's background service, which takes up interrupted work.
        """
        self.installation.service.crash(resume=resume)
        self.loaded.agents()

    def worktree(self, name: str = "scripted", *, setup: str | None = None) -> Path:
        """Have OpenCode make one of its own worktrees, after setting the project's start command to `setup`."""
        __tracebackhide__ = True
        client, project = self.loaded.client, self.loaded.project_id()
        if setup is not None:
            client.send("PATCH", f"/project/{project}", {"commands": {"start": setup}})
        try:
            made = client.read(replies.Worktree, "POST", "/worktree", {"projectID": project, "name": name})
        except Refused as refusal:
            if refusal.status != 400:
                raise
            raise PackFault(f"OpenCode could not set up the worktree: {refusal.text}") from None
        return Path(made.directory)

    def close(self) -> None:
        """Close each UI and end each run."""
        with self._open:
            for run in self._runs:
                if run.location.service.alive:
                    run.delete()

    def _join_launched(self, session: str, timeout: float) -> Family:
        __tracebackhide__ = True
        self._runs.append(OpenCodeRun(self.loaded, session, self.model, self.keep_family))
        return self._runs[-1].join(timeout)

    def _keep_screen(self, screen: str) -> None:
        self._attach(f"screen-{next(self._screens)}.txt", screen)
