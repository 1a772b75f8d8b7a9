"""A pack on real Codex, as the generated checks see it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pytest_olympus.codex import codes, versions
from pytest_olympus.codex.driver.run import CodexRun
from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.codex.reader.config import layered, with_profile
from pytest_olympus.codex.reader.limits import SANDBOX_KEYS
from pytest_olympus.codex.reader.model import CodexPack, Hook, Role
from pytest_olympus.codex.reader.scoping import owed_in
from pytest_olympus.codex.reader.subjects import ROUTE_KEYS, is_external
from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding, Place
from pytest_olympus.pack.files import PackFile
from pytest_olympus.runtimes.checks import CheckContext, approve, optional
from pytest_olympus.runtimes.mcp_startup import STARTUP_LIMIT
from pytest_olympus.runtimes.run import AnswerAsk
from pytest_olympus.runtimes.steps import Step, delegate, say
from pytest_olympus.traces.model import Family

_GIVEN = (*ROUTE_KEYS, "service_tier", "approval_policy", "permissions", *SANDBOX_KEYS)
_MCP_WAIT = "mcp_optional_startup_grace_ms"
_PROTOCOLS = ("multi_agent", "multi_agent_v2")


@dataclass
class CodexContext(CheckContext[CodexRuntime]):
    """With `profile`, that file lies over the installed config, the roles and hooks are its own alone, and each thread
    is given its settings.
    """

    profile: str | None = None

    @property
    def service(self) -> CodexService:
        return self.runtime.service

    @cached_property
    def declared(self) -> CodexPack:
        """What an install in this scope must carry."""
        if self.profile is None:
            return owed_in(self.pack, self.scope)
        owed = owed_in(self.pack, self.scope).profiles.get(self.profile)
        return CodexPack(owed.roles, layered([owed]), owed.hooks) if owed else CodexPack()

    @cached_property
    def installed(self) -> CodexPack:
        found = self.service.installed
        if self.profile is None:
            return found
        profile = found.profiles[self.profile]
        return replace(found, config=with_profile(found.config, profile), roles=profile.roles, hooks=profile.hooks)

    @property
    def folder(self) -> Path:
        """`runtime.project` would read the whole install again."""
        return self.service.directory

    def require_running(self) -> None:
        """A config that stops Codex is one finding, and not one more for each check."""
        if not self.service.runs:
            raise NotRun("Codex does not start with the pack's config; see codex::config")

    def role(self, name: str) -> Role:
        if name not in self.installed.roles:
            raise NotRun(f"the role {name} is not among the installed ones; see codex::roles")
        return self.installed.roles[name]

    def session(self, overrides: Mapping[str, object] | None = None, /, **settings: object) -> CodexRun:
        config = self._profile_settings() | dict(overrides or {})
        # Codex's first request goes without the MCP servers that are still starting, so its size would vary.
        needs_wait = self.installed.config.enabled("mcp_servers") and self.installed.config.get(_MCP_WAIT) is None
        if needs_wait and versions.line_of(self.runtime.version) >= versions.MCP_GRACE:
            config[_MCP_WAIT] = 10_000
        return self.runtime.session(config=config, **settings)

    def start(self, *steps: Step, **settings: object) -> CodexRun:
        return self.session(**settings).prompt(*steps)

    def _profile_settings(self) -> dict[str, Any]:
        """A thread's own settings beat the project's, as a profile's do not. So each is given as it is in force."""
        if self.profile is None:
            return {}
        own, config = self.installed.profiles[self.profile].data, self.installed.config
        given = {key: config.get(key) for key in _GIVEN if key in own}
        # A whole table would take the place of our own overrides in it.
        given |= {f"features.{k}": config.get("features", k) for k in _PROTOCOLS if k in own.get("features", ())}
        for name in own.get("mcp_servers", ()):
            if not is_external(server := config.get("mcp_servers", name)) or self.service.external == "run":
                given[f"mcp_servers.{name}"] = server | {"startup_timeout_sec": STARTUP_LIMIT}
        agents = {k: config.get("agents", k) for k, v in own.get("agents", {}).items() if not isinstance(v, dict)}
        for name, role in self.installed.roles.items():
            file = {"config_file": str(role.document.file.path)} if role.document else {}
            agents[name] = {"description": role.description, **file}
        return given | ({"agents": agents} if agents else {})

    def spawn(self, name: str, *steps: Step, **settings: object) -> CodexRun:
        """A run in which the root gives one task to a role, which Codex may refuse."""
        self.service.permit(name)
        return self.start(delegate(name, optional(*steps)), say("Done."), **settings)

    def run_as(self, agent: str | None, *steps: Step, on_ask: AnswerAsk | None = None) -> Family:
        is_root = agent in (None, self.service.root)
        run = self.start(optional(*steps)) if is_root else self.spawn(str(agent), *steps)
        return run.answering(on_ask or approve).join()

    def role_place(self, name: str, *keys: str) -> Place:
        return (self.declared.roles.get(name) or self.role(name)).place(*keys)

    def hook_place(self, hook: Hook) -> Place:
        return self.name_of(hook.file.path), hook.line

    def setting_place(self, *keys: str) -> Place:
        """In the source, unless the installer has made the setting up."""
        source = self.declared.config if self.profile else (self.pack.codex or CodexPack()).config
        is_from_source = self.declared.config.source(*keys) or source.get(*keys) == self.installed.config.get(*keys)
        return (source if is_from_source else self.installed.config).place(*keys)

    def not_installed(self, what: str, file: PackFile, line: int | None = None) -> Finding:
        return codes.NOT_INSTALLED.error(f"the {self.scope} install leaves out {what}", file.name, line)

    def lost_settings(self, wanted: Iterable[tuple[str, ...]]) -> Iterator[Finding]:
        """A finding for each of these keys that the source's config has and the installed one lacks."""
        for keys in wanted:
            if (source := self.declared.config.source(*keys)) and not self.installed.config.source(*keys):
                yield self.not_installed(f"`{'.'.join(keys)}`", source.file, source.place(*keys)[1])

    def lost_role_settings(self, name: str, wanted: Iterable[str]) -> Iterator[Finding]:
        source = self.declared.roles.get(name)
        for key in wanted:
            if source and key in source.settings and key not in self.role(name).settings:
                yield codes.NOT_INSTALLED.error(f"the installed role has no `{key}`", *source.place(key))

    def path_of(self, name: str) -> Path:
        """The installed file that one of `installed.findings` names."""
        return self.service.home.path / name[2:] if name.startswith("~/") else self.service.directory / name

    def name_of(self, path: Path | str) -> str:
        """An installed file's name: that of the source file of which it is a copy, or else where it lies."""
        path = Path(path)
        if path.is_file():
            twins = [
                f for f in self.pack.files if f.path.name == path.name and f.path.read_bytes() == path.read_bytes()
            ]
            if twins:
                return max(twins, key=lambda file: path.as_posix().endswith(file.dest)).name
        return self.shortened(path.as_posix())

    def shortened(self, text: str) -> str:
        """Codex's words on one line, without the disposable folders' paths."""
        for folder, short in ((self.service.directory, ""), (self.service.home.path, "~/")):
            text = text.replace(f"{folder.as_posix()}/", short)
        return " ".join(text.split())[:600]
