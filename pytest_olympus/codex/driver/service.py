"""Real Codex in one disposable project and home, wired to the scripted model's server."""

from __future__ import annotations

import os
import re
import tempfile
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pytest_olympus.codex.driver import replies, wiring
from pytest_olympus.codex.driver.client import Client, Exited, Refused
from pytest_olympus.codex.driver.dialect import CodexDialect
from pytest_olympus.codex.driver.events import Events
from pytest_olympus.codex.reader.config import merged, with_profile
from pytest_olympus.codex.reader.model import CodexPack
from pytest_olympus.codex.reader.model import Config as CodexConfig
from pytest_olympus.codex.reader.subjects import is_external
from pytest_olympus.errors import HarnessError, NotRun, PackFault
from pytest_olympus.pack.reader import read_installed
from pytest_olympus.sandbox.tools import find_program

if TYPE_CHECKING:
    from pytest_olympus.pack.config.model import Config
    from pytest_olympus.runtimes.server import ModelServer
    from pytest_olympus.sandbox.home import Home
    from pytest_olympus.sandbox.project import GitProject

ROOT = "root"
"""What the root thread is called, unless `rules.root` in olympus.yaml names it."""

_ONLY_STRICT = re.compile("unknown configuration field|duplicate field|unknown feature")
_NARROW_ROLES = (0, 177)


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
        self.root = (config.rules and config.rules.root) or ROOT
        self.events = Events()
        self.dialect = CodexDialect(self.root, self.permit, lambda id: self.events.threads[id].status)
        self.strict_complaint: str | None = None
        """Why `--strict-config` failed, if Codex runs only without it."""
        self._project, self._server = project, server
        self._started: Client | ConfigRefused | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if isinstance(self._started, Client):
            self._started.stop()

    @cached_property
    def installed(self) -> CodexPack:
        """What the project and the home declared when Codex started."""
        return self._read()

    @property
    def project(self) -> GitProject:
        """The project. A `codex` that its commands start is the real one, wired like ours."""
        installed = self._read()
        layers = {"": (), **{name: (profile,) for name, profile in installed.profiles.items()}}
        by_profile = {name: self._overrides(with_profile(installed.config, *layer)) for name, layer in layers.items()}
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

    def new_thread(self, **settings: object) -> replies.Settings:
        __tracebackhide__ = True
        if isinstance(own := settings.get("config"), dict) and own.keys() & {"permissions", "default_permissions"}:
            profiles = merged(self.installed.config.get("permissions") or {}, own.get("permissions", {}))
            default = own.get("default_permissions", self.installed.config.get("default_permissions"))
            settings["config"] = merged(own, wiring.without_tmp(profiles, default))
        try:
            thread = self.client.call(replies.Settings, "thread/start", cwd=str(self.directory), **settings)
        except Refused as refusal:
            if refusal.problem.startswith("Invalid request"):
                raise
            raise ConfigRefused(self.client.version, refusal.problem) from None
        if thread.model_provider != wiring.PROVIDER:
            raise HarnessError(
                f"Codex {self.client.version} would use {thread.model_provider}, not the scripted model."
            )
        return thread

    def permit(self, name: str) -> None:
        """Raise `NotRun` for a role that would reach past the scripted model. No override beats a role's own file."""
        rosters = (self.installed.roles, *(profile.roles for profile in self.installed.profiles.values()))
        for role in filter(None, (roles.get(name) for roles in rosters)):
            external = any(map(is_external, role.settings.get("mcp_servers", {}).values()))
            if "model_provider" not in role.settings and not (external and self.external != "run"):
                continue
            version = self.client.version
            if tuple(map(int, re.findall(r"\d+", version)[:2])) < _NARROW_ROLES:
                raise NotRun(f"Codex {version} would use the provider or external MCP server in {role.file}")

    @cached_property
    def sandbox_fault(self) -> str | None:
        """Why Codex's sandbox cannot run a command on this host, or None if it can."""
        command = ["cmd", "/c", "exit"] if os.name == "nt" else ["true"]
        try:
            ran = self.client.call(
                replies.Executed,
                "command/exec",
                command=command,
                cwd=str(self.directory),
                sandboxPolicy={"type": "readOnly"},
            )
        except Refused as refusal:
            return refusal.problem
        return (ran.stderr.strip() or f"exit {ran.exit_code}") if ran.exit_code else None

    @cached_property
    def catalogue(self) -> dict[str, replies.Model]:
        return {model.model: model for model in self.client.pages(replies.Model, "model/list", includeHidden=True)}

    @property
    def _env(self) -> dict[str, str]:
        return self.home.env | ({} if self.external == "run" else self._server.offline_env())

    @cached_property
    def _base_url(self) -> str:
        return self._server.mount(self.dialect)

    def _read(self) -> CodexPack:
        return read_installed(self.directory, self.home.env).codex or CodexPack()

    def _overrides(self, config: CodexConfig) -> list[str]:
        return wiring.overrides(config, self._base_url, self.directory, offline=self.external != "run")

    def _start(self, *, strict: bool = True) -> Client | ConfigRefused:
        """Strict first: after any other fault a lenient server would start on defaults, without our overrides."""
        argv = [
            self.program,
            "app-server",
            *(["--strict-config"] if strict else []),
            *self._overrides(self.installed.config),
        ]
        try:
            return Client(argv, self.directory, self._env, self.events.listen)
        except Exited as exited:
            complaint = exited.result.stderr.rpartition("Error: ")[2].strip()
            if exited.result.exit != 1:
                raise
            self._start_without_pack()
            if not (strict and _ONLY_STRICT.search(complaint)):
                return ConfigRefused(exited.version, complaint)
        self.strict_complaint = complaint
        return self._start(strict=False)

    def _start_without_pack(self) -> None:
        """Raises `Exited` if the fault is the host's or our overrides', and so not the pack's."""
        with tempfile.TemporaryDirectory(dir=self.home.temp) as empty:
            argv = [self.program, "app-server", "--strict-config", *self._overrides(CodexConfig())]
            Client(argv, Path(empty), self._env | {"CODEX_HOME": empty}, lambda _: None).stop()
