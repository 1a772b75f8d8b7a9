"""Real Codex in one disposable project and home, wired to the scripted model's server."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pytest_olympus.codex import versions
from pytest_olympus.codex.driver import hooks, host, replies, wiring
from pytest_olympus.codex.driver.client import Client, Exited, Message, Refused
from pytest_olympus.codex.driver.dialect import CodexDialect
from pytest_olympus.codex.driver.events import Events
from pytest_olympus.codex.reader.config import merged, with_profile
from pytest_olympus.codex.reader.model import CodexPack
from pytest_olympus.codex.reader.model import Config as CodexConfig
from pytest_olympus.codex.reader.root import root_name
from pytest_olympus.codex.reader.subjects import is_external
from pytest_olympus.errors import HarnessError, NotRun, PackFault
from pytest_olympus.pack.reader import read_installed
from pytest_olympus.sandbox.tools import find_program, require_start

if TYPE_CHECKING:
    from pytest_olympus.pack.config.model import Config
    from pytest_olympus.runtimes.server import ModelServer
    from pytest_olympus.sandbox.home import Home
    from pytest_olympus.sandbox.project import GitProject


_ONLY_STRICT = re.compile("unknown configuration field|duplicate field|unknown feature")


class ConfigRefused(PackFault):
    """Codex does not run on the pack's config."""

    def __init__(self, version: str, problem: str) -> None:
        super().__init__(f"Codex {version} refuses the pack's config: {problem}")
        self.problem = problem


class CodexService:
    """It starts on first use, and reads the project and the home then. Use it in a `with`."""

    def __init__(self, project: GitProject, home: Home, server: ModelServer, config: Config) -> None:
        if not (program := find_program("codex")):
            raise NotRun("needs codex, which is not on PATH")
        self.program, self.home = os.path.abspath(program), home
        self.directory = project.path.resolve()
        self.external = config.external
        self.root = root_name(config)
        self.events = Events()
        self.dialect = CodexDialect(self.root, self.permit, lambda id: self.events.threads[id].status)
        self.strict_complaint: str | None = None
        """Why `--strict-config` failed, if Codex runs only without it."""
        self._project, self._server = project, server
        self._started: Client | ConfigRefused | None = None
        self._launcher_trust: dict[tuple[bytes, ...], dict[str, object]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if isinstance(self._started, Client):
            self._started.stop()

    @cached_property
    def installed(self) -> CodexPack:
        """What the project and the home declared when Codex started."""
        return self._read()

    def wired_project(self, *, trust_hooks: bool) -> GitProject:
        """The project. A `codex` that its commands start is the real one, wired like ours."""
        installed = self._read()
        asked = self._without_host_skills | (self._trust_for_launcher(installed) if trust_hooks else {})
        layers = {"": (), **{name: (profile,) for name, profile in installed.profiles.items()}}
        by_profile = {}
        for name, layer in layers.items():
            by_profile[name] = self._overrides(with_profile(installed.config, *layer)) + wiring.as_arguments(asked)
        shims = self.home.temp / "olympus-codex"
        wiring.write_shim(shims, self.program, by_profile)
        return replace(self._project, env=self._env | {"PATH": f"{shims}{os.pathsep}{self._env['PATH']}"})

    @property
    def client(self) -> Client:
        """Raises `ConfigRefused` if Codex does not start."""
        self._started = self._started or self._start()
        if isinstance(self._started, ConfigRefused):
            raise self._started
        return self._started

    @cached_property
    def runs(self) -> bool:
        """Whether Codex can start a thread on the pack's config."""
        try:
            self.new_thread(ephemeral=True)
        except ConfigRefused:
            return False
        return True

    @property
    def sessions(self) -> Path:
        return Path(self._env["CODEX_HOME"]) / "sessions"

    def hooks(self) -> replies.Hooks:
        """The hooks that Codex finds now."""
        return hooks.list_hooks(self.client, self.directory)

    def skills(self) -> replies.Skills:
        """The skills that Codex finds now, less those of this machine."""
        found = host.list_skills(self.client, self.directory)
        return replies.Skills([skill for skill in found.skills if skill.path not in self._host_skills], found.errors)

    def new_thread(self, *, trust_hooks: bool = False, **settings: object) -> replies.Settings:
        __tracebackhide__ = True
        own = settings.get("config") or {}
        if isinstance(own, dict) and (config := self._thread_config(own, trust_hooks)):
            settings["config"] = config
        try:
            thread = self.client.call(replies.Settings, "thread/start", cwd=str(self.directory), **settings)
        except Refused as refusal:
            if refusal.problem.startswith("Invalid request"):
                raise
            self._rule_out_machine(refusal)
            raise ConfigRefused(self.client.version, refusal.problem) from None
        if settings.get("sandbox") == "workspace-write" and thread.sandbox.type == "readOnly":
            raise NotRun(f"Codex {self.client.version} turns workspace-write into read-only: {host.NO_WINDOWS_SANDBOX}")
        if thread.model_provider != wiring.PROVIDER:
            raise HarnessError(
                f"Codex {self.client.version} would use {thread.model_provider}, not the scripted model."
            )
        return thread

    def require_machine_for(self, name: str, server: Mapping[str, Any]) -> None:
        """Raise `NotRun` if an MCP server that has failed lacks something on this machine."""
        host.require_for_server(name, server, self._env, self.directory)

    def permit(self, name: str) -> None:
        """Raise `NotRun` for a role that would reach past the scripted model. No override beats a role's own file."""
        rosters = (self.installed.roles, *(profile.roles for profile in self.installed.profiles.values()))
        for role in filter(None, (roles.get(name) for roles in rosters)):
            external = any(map(is_external, role.settings.get("mcp_servers", {}).values()))
            if "model_provider" not in role.settings and not (external and self.external != "run"):
                continue
            version = self.client.version
            if versions.line_of(version) < versions.NARROW_ROLES:
                raise NotRun(f"Codex {version} would use the provider or external MCP server in {role.file}")

    @cached_property
    def sandbox_fault(self) -> str | None:
        """Why Codex's sandbox cannot run a command on this host, or None if it can."""
        return host.sandbox_fault(self.client, self.directory)

    @cached_property
    def catalogue(self) -> dict[str, replies.Model]:
        return {model.model: model for model in self.client.pages(replies.Model, "model/list", includeHidden=True)}

    @property
    def _env(self) -> dict[str, str]:
        return self.home.env | ({} if self.external == "run" else self._server.offline_env())

    @cached_property
    def _base_url(self) -> str:
        return self._server.mount(self.dialect)

    @cached_property
    def _host_skills(self) -> list[str]:
        """The paths of the skills that Codex finds on this machine, whatever its home."""
        if not host.may_have_skills():
            return []
        with self._without_pack() as (client, empty):
            return host.skills_outside(client, empty)

    @property
    def _without_host_skills(self) -> dict[str, object]:
        switched_off = [{"path": path, "enabled": False} for path in self._host_skills]
        return {"skills.config": switched_off} if switched_off else {}

    def _thread_config(self, own: dict[str, Any], trust_hooks: bool) -> dict[str, Any]:
        if own.keys() & {"permissions", "default_permissions"}:
            profiles = merged(self.installed.config.get("permissions") or {}, own.get("permissions", {}))
            default = own.get("default_permissions", self.installed.config.get("default_permissions"))
            own = merged(own, wiring.without_tmp(profiles, default))
        trust = hooks.trust_settings(self.hooks()) if trust_hooks else {}
        return merged(self._without_host_skills | trust, own)

    def _trust_for_launcher(self, installed: CodexPack) -> dict[str, object]:
        """Only Codex knows a hook's hash. Another server is asked, since ours must not start before a test is ready."""
        files = tuple(hook.file.path.read_bytes() for hook in installed.hooks)
        if files and files not in self._launcher_trust:
            self._launcher_trust[files] = {}
            # A config that stops Codex shows in the launcher's own run.
            if isinstance(client := self._launch(installed.config, lambda _: None), Client):
                with client:
                    self._launcher_trust[files] = hooks.trust_settings(hooks.list_hooks(client, self.directory))
        return self._launcher_trust.get(files, {})

    def _read(self) -> CodexPack:
        return read_installed(self.directory, self.home.env).codex or CodexPack()

    def _overrides(self, config: CodexConfig) -> list[str]:
        return wiring.overrides(config, self._base_url, self.directory, offline=self.external != "run")

    def _start(self) -> Client | ConfigRefused:
        started = self._launch(self.installed.config, self.events.listen)
        if isinstance(started, Client):
            self._started = started  # so that it is stopped, even if the next call fails
            host.add_home_skills(started, self.home.path)
        return started

    def _launch(
        self, config: CodexConfig, listen: Callable[[Message], None], *, strict: bool = True
    ) -> Client | ConfigRefused:
        """Strict first: after any other fault a lenient server would start on defaults, without our overrides."""
        argv = [self.program, "app-server", *(["--strict-config"] if strict else []), *self._overrides(config)]
        try:
            return Client(argv, self.directory, self._env, listen, self.home.confinement)
        except Exited as exited:
            require_start("codex", [self.program, "app-server"], self._server.offline_env())
            complaint = exited.result.stderr.rpartition("Error: ")[2].strip()
            if exited.result.exit != 1:
                raise
            self._confirm_works_without_pack()
            if not (strict and _ONLY_STRICT.search(complaint)):
                return ConfigRefused(exited.version, complaint)
        self.strict_complaint = complaint
        return self._launch(config, listen, strict=False)

    def _rule_out_machine(self, refusal: Refused) -> None:
        """Raise unless it is the pack's fault that Codex refused to start a thread."""
        for name, server in (self.installed.config.get("mcp_servers") or {}).items():
            if server.get("required") and "MCP" in refusal.problem and f"{name}:" in refusal.problem:
                self.require_machine_for(name, server)
        self._confirm_works_without_pack()

    def _confirm_works_without_pack(self) -> None:
        """Raises `HarnessError` if the fault is the host's, our overrides' or that of a Codex that we do not know."""
        with self._without_pack() as (client, empty):
            client.call(object, "thread/start", cwd=str(empty), ephemeral=True)

    @contextmanager
    def _without_pack(self) -> Iterator[tuple[Client, Path]]:
        """Another Codex, and the empty folder that is its home and its project."""
        with tempfile.TemporaryDirectory(dir=self.home.temp, ignore_cleanup_errors=True) as empty:
            argv = [self.program, "app-server", "--strict-config", *self._overrides(CodexConfig())]
            env = self._env | dict.fromkeys(("HOME", "CODEX_HOME"), empty)
            with Client(argv, Path(empty), env, lambda _: None) as client:
                yield client, Path(empty)
