"""One folder as a running OpenCode service has loaded it."""

from __future__ import annotations

import logging
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote

from pytest_olympus.errors import HarnessError, NotRun
from pytest_olympus.opencode.driver import replies
from pytest_olympus.opencode.driver.client import Client
from pytest_olympus.opencode.driver.service import OpenCodeService
from pytest_olympus.opencode.driver.wiring import MCP_LIMITS
from pytest_olympus.opencode.reader.permissions import RENAMED_MEDIA_ACTIONS
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.steps import DEADLINE

T = TypeVar("T")

log = logging.getLogger(__name__)

_ROUTING_PASSES = 3


class PluginsNeverActive(HarnessError):
    """A caller that knows the pack to have plugins of its own blames those."""


class Location:
    """Use it in a `with`, or call `evict()`: a service keeps each folder in memory until then."""

    def __init__(self, service: OpenCodeService, directory: Path) -> None:
        self.service, self.directory = service, directory.resolve()
        self._at: dict[str, Any] = {"location[directory]": str(self.directory)}
        self._activated: Client | None = None
        self._asker: str | None = None
        self._confirm_sources()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.evict()

    @property
    def client(self) -> Client:
        """The service's client, once this folder's plugins are active. Until then lists are empty and all is denied."""
        client = self.service.client
        if self._activated is not client:
            self._await_plugins(client)
            self._activated = client
        return client

    def get(self, shape: type[T], path: str) -> T:
        """The `data` of any of the API's lists for this folder."""
        return self.client.data(shape, "GET", path, **self._at)

    def route_models(self) -> None:
        """See to it that every model here is the scripted one. This may restart the service."""
        for _ in range(_ROUTING_PASSES):
            named = [*(agent.model for agent in self.agents().values()), self.default_model()]
            if not self.service.reroute([model.name for model in named if model], self.models().values()):
                return
        raise NotRun(f"OpenCode {self.service.version} would send some of the pack's models past the scripted model.")

    def agents(self) -> dict[str, replies.Agent]:
        """By id, with the default agent first. OpenCode's `title` agent is absent unless the pack declares it."""
        return {agent.id: agent for agent in self.get(list[replies.Agent], "/agent")}

    @cached_property
    def known_agents(self) -> dict[str, replies.Agent]:
        """`agents()`, asked once until the folder is evicted: the answer holds every prompt of the pack."""
        return self.agents()

    @cached_property
    def known_models(self) -> dict[str, replies.Model]:
        """`models()`, asked once until the folder is evicted."""
        return self.models()

    def commands(self) -> dict[str, replies.Command]:
        return {command.name: command for command in self.get(list[replies.Command], "/command")}

    def skills(self) -> dict[str, replies.Skill]:
        return {skill.id: skill for skill in self.get(list[replies.Skill], "/skill")}

    def plugins(self) -> list[replies.Plugin]:
        """The plugins that are not built in."""
        return [plugin for plugin in self.get(list[replies.Plugin], "/plugin") if plugin.source.type != "builtin"]

    def mcp_servers(self) -> dict[str, replies.State]:
        """Each server's state, once none is still starting or the deadline has passed."""

        def states() -> dict[str, replies.State]:
            return {server.name: server.status for server in self.get(list[replies.McpServer], "/mcp")}

        notifier.wait_until(lambda: all(state.status != "pending" for state in states().values()), DEADLINE)
        return states()

    def mcp_settings(self, name: str) -> dict[str, Any]:
        """A server's settings as OpenCode read them, with variables filled in. Empty for one that a plugin adds."""
        settings: dict[str, Any] = {}
        for source in self.client.read(list[replies.ConfigSource], "GET", "/config", **self._at):
            if source.info and source.info.mcp:
                settings = source.info.mcp.servers.get(name, settings)
        return settings

    def retry_mcp_server(self, name: str) -> None:
        """Start a server again under our time limits, if its own are shorter: no overlay can replace those."""
        settings = self.mcp_settings(name)
        own = settings.get("timeout", {})
        if any(own.get(phase, limit) < limit for phase, limit in MCP_LIMITS.items()):
            log.debug("starting the MCP server %s again, with more time", name)
            self.replace_mcp_server(name, settings)

    def replace_mcp_server(self, name: str, settings: dict[str, Any]) -> None:
        """End a server, and start it with these settings and our time limits. That lasts until `evict()`."""
        config = settings | {"timeout": settings.get("timeout", {}) | MCP_LIMITS}
        self.client.send("PUT", f"/experimental/mcp/{quote(name, safe='')}", {"config": config}, **self._at)

    def models(self) -> dict[str, replies.Model]:
        """The catalogue of the routed providers, by `provider/id`."""
        return {model.name: model for model in self.get(list[replies.Model], "/model")}

    def default_model(self) -> replies.Model | None:
        return self.get(replies.Model | None, "/model/default")  # type: ignore[arg-type]

    def project_id(self) -> str:
        return self.client.read(replies.Place, "GET", "/location", **self._at).project.id

    def decide(self, agent: str, action: str, resource: str) -> replies.Effect:
        """The runtime's own answer to a permission question. No model is involved."""
        self._asker = self._asker or self.new_session()
        question = {"agent": agent, "action": self.action_name(agent, action), "resources": [resource]}
        return self.client.data(replies.Verdict, "POST", f"/session/{self._asker}/permission", question).effect

    def action_name(self, agent: str, action: str) -> str:
        """The name under which this release lists the agent's rules for an action. Some are renamed as they load."""
        if action not in RENAMED_MEDIA_ACTIONS or agent not in self.known_agents:
            return action
        listed = {rule["action"] for rule in self.known_agents[agent].permissions}
        if action not in listed and RENAMED_MEDIA_ACTIONS[action] in listed:
            return RENAMED_MEDIA_ACTIONS[action]
        return action

    def new_session(self, agent: str | None = None) -> str:
        body = {
            "location": {"directory": str(self.directory)},
            "title": "Scripted",
            **({"agent": agent} if agent else {}),
        }
        return self.client.data(replies.Identified, "POST", "/session", body).id

    def roots(self) -> list[str]:
        """The root sessions in this folder, oldest first."""
        found = self.client.pages(replies.Session, "/session", directory=str(self.directory), order="asc")
        return [session.id for session in found if session.parent_id is None and session.id != self._asker]

    def evict(self) -> None:
        """End and delete this folder's sessions, and free what the service holds for it."""
        if not self.service.alive:
            return
        client = self.service.client
        for session in filter(None, [*self.roots(), self._asker]):
            client.send("DELETE", f"/session/{session}")
        client.send("DELETE", "/debug/location", **self._at)
        self.service.default_agents.pop(str(self.directory), None)
        self.service.flags.pop(str(self.directory), None)
        self._activated = self._asker = None
        for name in ("known_agents", "known_models"):
            vars(self).pop(name, None)

    def _await_plugins(self, client: Client) -> None:
        """From 2.2.7 no route need wait for them. Their list, which has the built-in ones, is empty until then."""
        log.debug("waiting for the plugins of %s", self.directory)
        if not notifier.wait_until(lambda: client.data(list[object], "GET", "/plugin", **self._at), DEADLINE, 0.025):
            raise PluginsNeverActive(f"The plugins of OpenCode {client.version} did not start within {DEADLINE:g} s.")

    def _confirm_sources(self) -> None:
        """OpenCode 2.2.5 walks up past the Git root, and would take a parent folder's config for the pack's."""
        home = self.service.home.path.resolve()
        for source in self.client.read(list[replies.Source], "GET", "/config", **self._at):
            if source.path and not any(Path(source.path).is_relative_to(own) for own in (self.directory, home)):
                self.evict()
                raise HarnessError(f"OpenCode also loaded {source.path}, which is outside the project and its home.")
