"""A pack in a disposable project and home, and the service that loads it when first asked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path

from pytest_olympus.errors import PackFault
from pytest_olympus.installers.deploy import deployed_in_scope
from pytest_olympus.opencode import versions
from pytest_olympus.opencode.driver.location import Location, PluginsNeverActive
from pytest_olympus.opencode.driver.pool import ServicePool
from pytest_olympus.opencode.driver.run import OpenCodeRun
from pytest_olympus.opencode.driver.service import OpenCodeService
from pytest_olympus.opencode.driver.wiring import Wiring
from pytest_olympus.opencode.reader.model import OpenCodePack
from pytest_olympus.pack.config.installer import InstallScope
from pytest_olympus.pack.config.runtimes import numbers
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_installed
from pytest_olympus.runtimes import say
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.sandbox.clock import waiting
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject

# On a busy host one turn can outlast the deadline, so the tools are also looked for a number of times.
_MCP_TOOLS_DEADLINE, _MCP_TOOLS_TRIES = 10.0, 5
_TIMED_OUT = re.compile(r"timed out|timeout", re.IGNORECASE)


class Installation:
    """Until `service` is first used, a test may change the project and the home.

    The service is a shared one unless the home holds a file, or `private` is set. Without `tracks_changes`, a family
    need not show the files that each step changed.
    """

    def __init__(self, project: GitProject, home: Home, pool: ServicePool, *, offline: bool = True) -> None:
        self.project, self.offline = project, offline
        self.private = False
        self.tracks_changes = True
        self.mcp_offered: set[str] = set()
        self._home, self._pool = home, pool
        self._owned = ExitStack()
        self._readings: dict[int, tuple[OpenCodePack, OpenCodePack]] = {}
        self._locations: dict[Path, Location] = {}

    @property
    def home(self) -> Home:
        if "service" in vars(self):
            return self.service.home
        self.private = True
        return self._home

    @cached_property
    def pack(self) -> Pack:
        """What is installed, as our reader has it. An installer may have rewritten the pack's files."""
        return read_installed(self.project.path, self._home.env)

    @cached_property
    def service(self) -> OpenCodeService:
        wiring = Wiring.of(self.pack.opencode, offline=self.offline, tracks_changes=self.tracks_changes)
        if self.private or any(entry.kind != "folder" for entry in self._home.snapshot().entries.values()):
            return self._owned.enter_context(OpenCodeService(self._home, self._pool.server, wiring))
        return self._owned.enter_context(self._pool.lend(wiring))

    def as_loaded(self, pack: OpenCodePack) -> OpenCodePack:
        """`pack` as the running release reads its files."""
        if id(pack) not in self._readings:  # the entry keeps `pack` alive, so its id stays its own
            self._readings[id(pack)] = pack, pack.as_release(self._reads_as)
        return self._readings[id(pack)][1]

    @cached_property
    def _reads_as(self) -> str:
        """Its own version, unless its agents show that it takes their ids as a release across that change does."""
        version, installed = self.service.version, self.pack.opencode
        if numbers(version) < numbers(versions.TESTED):
            version = versions.TESTED
        if installed is None:
            return version
        listed = self.location(self.project.path).known_agents.keys()

        def unlisted(release: str) -> int:
            return len(installed.as_release(release).agents.keys() - listed)

        if not unlisted(version):
            return version
        by_name = versions.READER_CHANGES["NAME_SETS_ID"]
        earlier = [each for each in versions.READER_CHANGES.values() if numbers(each) < numbers(by_name)]
        return min((version, max(earlier, key=numbers), by_name), key=unlisted)

    def location(self, directory: Path) -> Location:
        """A folder, loaded and ready for a session."""
        if directory not in self._locations:
            location = self._owned.enter_context(Location(self.service, directory))
            try:
                location.route_models()
            except PluginsNeverActive as problem:
                if self.pack.opencode and self.pack.opencode.has_plugins:
                    raise PackFault(f"{problem} Does the setup of one of the pack's plugins never return?") from None
                raise
            self._locations[directory] = location
            self.await_mcp(location)
        return self._locations[directory]

    def await_mcp(self, location: Location) -> None:
        """OpenCode 2.2.5 calls a server connected before it offers its tools, and only a request shows when it does."""
        with waiting():
            states = location.mcp_servers()
            late = [name for name, state in states.items() if _TIMED_OUT.search(state.error or "")]
            for name in late:
                location.retry_mcp_server(name)
            if late:
                states = location.mcp_servers()
            for name, state in states.items():
                if state.status == "connected" and self._offers_tools(location, name):
                    self.mcp_offered.add(name)

    def close(self) -> None:
        self._owned.close()

    def _offers_tools(self, location: Location, server: str) -> bool:
        prefix = "".join(letter if letter.isalnum() or letter == "-" else "_" for letter in server) + "_"
        catalogue = location.models()
        agents = [agent.id for agent in location.agents().values() if not agent.model or agent.model.name in catalogue]
        named = [
            (agent, rule["action"])
            for agent, listed in location.agents().items()
            for rule in listed.permissions
            if agent in agents and rule["action"].startswith(prefix)
        ]
        tries = [*((agent, prefix + "tool") for agent in agents), *named]
        user = next((agent for agent, tool in tries if location.decide(agent, tool, "*") != "deny"), None)

        def offered() -> bool:
            with self._pool.server.playing() as model:
                run = OpenCodeRun(location, location.new_session(user), model, lambda _: None)
                run.prompt(say("Ready.")).join()
                run.delete()
                # By default a server's tools are listed in the instructions, to be called through `execute`.
                listed = f"\n- {prefix[:-1]} ("
                return any(
                    listed in request.instructions or any(tool.startswith(prefix) for tool in request.tools)
                    for request in model.requests
                )

        if user is None:
            return False
        in_time = notifier.wait_until(offered, _MCP_TOOLS_DEADLINE)
        return in_time or any(offered() for _ in range(_MCP_TOOLS_TRIES))


@contextmanager
def installed(
    pack: Pack, scratch: Path, project: GitProject, home: Home, pool: ServicePool, scope: InstallScope | None = None
) -> Iterator[Installation]:
    """Install the pack, by its own installer if it has one, in `scope` or else in its usual one."""
    with (
        deployed_in_scope(pack, scratch, project.path, home, "opencode", scope),
        closing(Installation(project, home, pool, offline=pack.setup.config.external != "run")) as installation,
    ):
        yield installation
