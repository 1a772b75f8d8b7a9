"""A pack in real OpenCode: what it declares, and how to get a script in front of any of its agents."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from itertools import product

from pytest_olympus.errors import HarnessError, NotRun, OlympusError, PackFault
from pytest_olympus.findings import Code, Finding, Place
from pytest_olympus.opencode import codes
from pytest_olympus.opencode.checks.subjects import ONLY_TEXT
from pytest_olympus.opencode.driver import replies
from pytest_olympus.opencode.driver.run import OpenCodeRun
from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime
from pytest_olympus.opencode.reader.model import Command, OpenCodePack
from pytest_olympus.opencode.reader.permissions import at_home
from pytest_olympus.opencode.reader.texts import SHELL_PART
from pytest_olympus.pack.config.installer import InstallScope
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes import Step, delegate
from pytest_olympus.runtimes.batch import BATCH_DEADLINE, PlayAlone, Share
from pytest_olympus.runtimes.checks import DONE, CheckContext, approve, optional
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.run import AnswerAsk
from pytest_olympus.runtimes.steps import DEADLINE, Delegate
from pytest_olympus.traces.model import Family


class OpenCodeContext(CheckContext[OpenCodeRuntime]):
    """`declared` is the pack in its source, and `installed` what our reader finds where OpenCode looks.

    Both are read as the running release reads them, which need not be the one that named the checks.
    """

    def __init__(self, pack: Pack, runtime: OpenCodeRuntime, scope: InstallScope = "project") -> None:
        super().__init__(pack, runtime, scope)
        installed = runtime.installation.pack.opencode
        if pack.opencode is None or installed is None:
            message = "nothing that OpenCode reads was installed in this scope"
            raise PackFault(message, codes.NOT_LOADED.error(message))
        self._as_named: OpenCodePack = pack.opencode
        self.declared = runtime.installation.as_loaded(pack.opencode)
        self.installed = runtime.installation.as_loaded(installed)
        self.loaded = loaded = runtime.loaded
        self.home = runtime.home.path.as_posix()
        # Through `self`, the cache would refer back to this context, and keep its check's requests in memory.
        self._delegating = cache(lambda caller, target: loaded.decide(caller, "subagent", target))

    @property
    def agents(self) -> dict[str, replies.Agent]:
        return self.loaded.known_agents

    @property
    def catalogue(self) -> dict[str, replies.Model]:
        return self.loaded.known_models

    def agent_id(self, name: str) -> str:
        """The running release's id for the agent after which a check is named. From 2.4.3, frontmatter can set it."""
        named = self._as_named.agents.get(name)
        if named is None:
            return name
        same_file = [agent.id for agent in self.declared.agents.values() if named.file in agent.files]
        if name in same_file or not same_file:
            return name
        return same_file[0]

    def place(self, agent: str) -> Place:
        found = self.declared.roster.get(agent)
        return (found.file, found.line) if found else (self.declared.dropped.get(agent), None)

    def finding(self, code: Code, agent: str, message: str) -> Finding:
        return code.error(message, *self.place(agent))

    def why_unknown(self, agent: str) -> str | None:
        """Why nothing can be said of an agent that no file declares, if a plugin that may register it is off."""
        off = [plugin.name for plugin in self.declared.plugins if plugin.external]
        is_declared = agent in self.declared.roster or agent in self.declared.dropped
        if not off or is_declared or agent in self.agents or self.pack.setup.config.external == "run":
            return None
        return f"the agent {agent!r} may come from {', '.join(off)}, and npm plugins load only with `external: run`"

    def unknown_agent(self, agent: str, message: str, place: Place) -> Finding:
        """Raises NotRun if a plugin that is off may register it, unless `external` says to skip that."""
        why = self.why_unknown(agent)
        if why is None or all(reference.agent != agent for reference in self.declared.unresolved):
            return codes.UNKNOWN_AGENT.error(message, *place)
        if self.pack.setup.config.external is None:
            raise NotRun(why)
        return codes.NOT_EXERCISED.warning(why, *place)

    def runnable(self, agent: str) -> bool:
        """Whether it is loaded, with a model and an effort that exist."""
        if agent not in self.agents:
            return False
        wanted = self.agents[agent].model
        if wanted is None:
            return True
        model = self.catalogue.get(wanted.name)
        return model is not None and wanted.variant in (None, "default", *(variant.id for variant in model.variants))

    def require_loaded(self, agent: str) -> None:
        self.require_listed(agent)
        if agent not in self.installed.roster:
            raise NotRun(f"No installed file that loads declares {agent!r}, so its rules are unknown.")

    def require_listed(self, agent: str) -> None:
        if agent not in self.agents:
            raise NotRun(f"{self.release} does not list {agent!r} in the test, so it cannot be run.")

    def require_runnable(self, agent: str) -> None:
        self.require_listed(agent)
        if not self.runnable(agent):
            raise NotRun(f"{self.release} lacks the agent's model or effort; see opencode::agent_runs.")

    def decide(self, agent: str, action: str, resource: str) -> replies.Effect:
        return self.loaded.decide(agent, action, at_home(action, resource, self.home))

    def first_agent(self, suits: Callable[[str], bool], what: str) -> str:
        """The first agent that suits and can be reached, a root agent if there is one."""
        for agent in self._usable():
            with suppress(NotRun):
                if suits(agent) and self.way_to(agent):
                    return agent
        raise NotRun(f"No agent that can be reached, and whose model exists, {what}.")

    def _usable(self) -> Iterator[str]:
        """The agents that can use tools, less those that OpenCode keeps for itself: roots first, and the pack's own."""
        for as_child, own in product((False, True), (True, False)):
            for name, agent in self.agents.items():
                is_next = (agent.mode == "subagent") == as_child and (name in self.installed.agents) == own
                if is_next and (as_child or not agent.hidden) and agent.steps != ONLY_TEXT and self.runnable(name):
                    yield name

    def command_agent(self, command: Command) -> tuple[str, bool]:
        """The agent that a command runs, and whether it does so in a child."""
        agent = command.agent or next(iter(self.agents))
        by_mode = bool(command.agent) and agent in self.agents and self.agents[agent].mode == "subagent"
        return agent, by_mode if command.subagent is None else command.subagent

    def way_to(self, agent: str) -> list[str] | Command:
        """A shortest chain of delegations from a root agent, or else a command that starts the agent."""
        self.require_listed(agent)
        if self.agents[agent].mode != "subagent":
            return [agent]
        chains, seen = [[agent]], {agent}
        for chain in chains:
            for caller in self._usable():
                is_root = self.agents[caller].mode != "subagent"
                if caller in seen or not (is_root or len(chain) < self.installed.subagent_depth):
                    continue
                if self._delegating(caller, chain[0]) != "deny":
                    if is_root:
                        return [caller, *chain]
                    seen.add(caller)
                    chains.append([caller, *chain])
        if starters := [each for each in self.installed.commands.values() if each.agent == agent and not each.model]:
            command = min(starters, key=lambda each: bool(SHELL_PART.search(each.template)))
            self.leave_batch_for(command)
            return command
        stuck = (name for name in self.agents if name != agent and not self.runnable(name))
        if any(self._delegating(name, agent) != "deny" for name in stuck):
            raise NotRun(f"{self.release} lacks the model or effort of its callers; see opencode::agent_runs.")
        raise NotRun(f"No agent may delegate to {agent!r} and no command starts it, so it cannot be run.")

    def leave_batch_for(self, command: Command) -> None:
        """Raises `PlayAlone` in a batch, if the command has a shell part."""
        if self.share and SHELL_PART.search(command.template):
            raise PlayAlone("a shell part may change the project")

    def depth_of(self, agent: str) -> int:
        way = self.way_to(agent)
        return len(way) - 1 if isinstance(way, list) else int(self.command_agent(way)[1])

    def run_as(self, agent: str | None, *steps: Step, on_ask: AnswerAsk | None = None) -> Family:
        if agent is None:
            return self.settle(self.runtime.start(optional(*steps)), on_ask)
        way, script = self.way_to(agent), optional(*steps)
        if isinstance(way, Command):
            return self.run_command(way, script, on_ask)
        root, *children = way
        for child in reversed(children[1:]):
            script = optional(delegate(child, script))
        if children:
            first = delegate(children[0], script)
            if self.share and self._delegating(root, first.agent) == "allow":
                return self._run_below_shared_root(self.share, root, first, on_ask)
            script = optional(first)
        return self.settle(self.runtime.start(script, agent=root), on_ask)

    def _run_below_shared_root(self, share: Share, root: str, child: Delegate, on_ask: AnswerAsk | None) -> Family:
        session = share.start_child(root, child, partial(self._shared_root, root), lambda: self.loaded.service.alive)
        run = self.runtime.branch(session)
        try:
            return self.settle(run, on_ask)
        except OlympusError:
            run.delete()
            raise

    @contextmanager
    def _shared_root(self, agent: str, model: ScriptedModel, steps: Sequence[Step]) -> Iterator[None]:
        with closing(OpenCodeRuntime(self.runtime.installation, model, lambda name, data: None)) as runtime:
            runtime.start(*steps, agent=agent)
            yield

    def run_command(self, command: Command, script: Step = DONE, on_ask: AnswerAsk | None = None) -> Family:
        root, child = (DONE, script) if self.command_agent(command)[1] else (script, DONE)
        return self.settle(self.runtime.command(command.name, root, arguments="scripted", child=[child]), on_ask)

    def settle(self, run: OpenCodeRun, on_ask: AnswerAsk | None = None) -> Family:
        run.in_company = self.share is not None
        family = run.answering(on_ask or approve).join(BATCH_DEADLINE if self.share else DEADLINE)
        # A call that this release does not understand does nothing, which must not pass for a rule that held.
        for call in family.calls:
            if call.error and call.error.startswith("Invalid arguments"):
                raise HarnessError(f"{self.release} does not understand our call of `{call.tool}`: {call.error}")
        return family


def why_not(family: Family) -> str:
    """The runtime's own reason that something did not run."""
    return next((call.error for call in family.calls if call.error), "it gave no reason")
