"""Plays `expect.actions` and `read_only` on real Codex."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pytest_olympus.codex import codes
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.checks.shells import require_proof, with_proof
from pytest_olympus.codex.driver import replies
from pytest_olympus.codex.reader.texts import BUILT_IN_ROLES
from pytest_olympus.errors import HarnessError, NotRun
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import read_text
from pytest_olympus.runtimes.actions import judge_action
from pytest_olympus.runtimes.batch import BATCH_DEADLINE, PlayAlone
from pytest_olympus.runtimes.checks import approve, optional
from pytest_olympus.runtimes.player import Player
from pytest_olympus.runtimes.read_only import by_edit, try_to_write
from pytest_olympus.runtimes.run import AnswerAsk
from pytest_olympus.runtimes.stand_ins import McpFilter, StandIns
from pytest_olympus.runtimes.steps import DEADLINE, Step, delegate, shell
from pytest_olympus.traces.model import Family


def action(context: CodexContext, index: int) -> Iterator[Finding]:
    if context.pack.setup.config.expect.actions[index].kind not in ("mcp", "delegate"):
        _require_sandbox(context)
    return judge_action(CodexPlayer(context), index)


def read_only(context: CodexContext, name: str) -> Iterator[Finding]:
    """A model with scripts makes every call from one. To approve a request would lift the sandbox, so none is."""
    context.role(name)
    if context.share and context.installed.hooks:
        raise PlayAlone("a hook may keep state, and block a write only because of another check")
    _require_sandbox(context)
    ways = {"by an edit": by_edit, "by a command": _by_shell, "through a child": _by_child}
    return try_to_write(CodexPlayer(context), name, ways, lambda ask: ask.reject())


def _by_shell(file: str) -> Step:
    return shell(with_proof(f"echo x > {file}"))


def _by_child(file: str) -> Step:
    return delegate("default", optional(by_edit(file), _by_shell(file)), agent_type=None)


def _require_sandbox(context: CodexContext) -> None:
    """A sandbox that cannot start stops every command, which must not pass for a guard."""
    if fault := context.service.sandbox_fault:
        raise NotRun(f"Codex's sandbox does not work on this host: {context.shortened(fault)}")


class CodexPlayer(Player):
    runtime_name = "codex"
    code = codes.EXPECTATION
    context: CodexContext

    def __init__(self, context: CodexContext) -> None:
        super().__init__(context)
        self._thread_config: dict[str, object] = {}

    def run(self, agent: str | None, steps: Sequence[Step], on_ask: AnswerAsk) -> Family:
        script = optional(*steps)
        if agent is not None and agent != self.context.service.root:
            script = optional(delegate(agent, script))
        self.context.runtime.trust_hooks = True
        run = self.context.runtime.start(script, config=self._thread_config)
        family = run.answering(on_ask).join(BATCH_DEADLINE if self.context.share else DEADLINE)
        # A call that this release does not understand does nothing, which must not pass for a guard that held.
        for call in family.calls:
            if "failed to parse function arguments" in (call.error or ""):
                raise HarnessError(f"{self.context.release} does not understand our call of `{call.tool}`")
        return family

    def require_fair_try(self, family: Family) -> None:
        super().require_fair_try(family)
        require_proof(self.context, family)

    def agents(self) -> list[str]:
        return [self.context.service.root, *self.context.installed.roles, *BUILT_IN_ROLES]

    def skill_text(self, name: str) -> str | None:
        for skill in self.context.service.skills().skills:
            if name in (skill.name, skill.name.rpartition(":")[2]):
                return read_text(Path(skill.path))
        return None

    def mcp_tools(self, server: str, sought: str) -> list[str] | None:
        settings = self.context.installed.config.get("mcp_servers", server)
        if settings is None:
            return None
        # Codex lists no tool that the config takes away, so this thread takes none away.
        config = self._thread_config | {f"mcp_servers.{server}.disabled_tools": []}
        if "enabled_tools" in settings:
            config[f"mcp_servers.{server}.enabled_tools"] = [*settings["enabled_tools"], sought]
        run = self.context.runtime.session(config=config)
        run.await_mcp()
        for listed in self.context.service.client.pages(
            replies.McpServer, "mcpServerStatus/list", threadId=run.session
        ):
            if listed.name == server and listed.tools:
                return list(listed.tools)
        raise NotRun(f"the MCP server {server!r} is not running, so no call of it can be played; see codex::mcp")

    @contextmanager
    def filtering(self, server: str, mcp_filter: McpFilter) -> Iterator[None]:
        settings = self.context.installed.config.get("mcp_servers", server) or {}
        roles = self.context.installed.roles.values()
        # A role's own entry for the server may win over the thread's.
        if "command" in settings and not any(server in role.settings.get("mcp_servers", {}) for role in roles):
            program, *arguments = mcp_filter.around([settings["command"], *settings.get("args", ())])
            self._thread_config = {f"mcp_servers.{server}.command": program, f"mcp_servers.{server}.args": arguments}
        yield

    def is_refusal(self, error: str | None) -> bool:
        """Codex marks a refusal as such."""
        return False

    def shell_step(self, command: str, stand_ins: StandIns) -> Step:
        """A login shell, and the snapshot that Codex takes of one, would set PATH anew."""
        for role in self.context.installed.roles.values():
            if "shell_environment_policy" in role.settings:
                raise NotRun(f"{role.file} has a `shell_environment_policy`, which may hide our stand-ins")
        self._thread_config = {"features.shell_snapshot": False}
        for name, value in stand_ins.variables.items():
            self._thread_config[f"shell_environment_policy.set.{name}"] = value
        if stand_ins.look_up:
            runtime = self.context.runtime
            runtime.trust_hooks = False
            run = runtime.start(optional(shell(stand_ins.look_up, login=False)), config=self._thread_config)
            run.answering(approve).join()
            stand_ins.require_found("\n".join(runtime.model.requests[-1].results))
        return shell(command, login=False)

    def absent_guards(self) -> list[str]:
        if self.context.service.external == "run":
            return []
        return [f"the plugin {name}" for name in self.context.installed.config.enabled("plugins")]

    def files_changed(self, paths: Sequence[Path]) -> None:
        """Each new thread reads the files afresh."""
