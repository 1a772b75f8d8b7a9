"""Asks the real OpenCode 1.x and our reader about the same generated packs: `python -m ci.agreement.opencode_1`.

One refused value stops all of 1.x. So each pack is asked about without the files that we call fatal, and some of those
files each alone.
"""

from __future__ import annotations

import base64
import json
import secrets
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import urlencode

from ci.agreement.comparison import Comparison, main
from ci.agreement.opencode import differences
from ci.agreement.opencode_inputs import pack_files
from ci.environment import OPENCODE_1, install_npm
from pytest_olympus.opencode import versions
from pytest_olympus.opencode.reader.model import Agent, OpenCodePack
from pytest_olympus.opencode.reader.read import read_opencode
from pytest_olympus.pack import codes
from pytest_olympus.pack.discovery import gather_installed
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import OwnedProcess
from pytest_olympus.sandbox.processes.service import free_port

_FILES_IN_A_PACK = 100
_OWN_COMMANDS = ("init", "review")
_OFFLINE = {
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "npm_config_offline": "true",
}


class Server:
    """A running `opencode serve` of line 1."""

    def __init__(self, port: int, password: str, home: Home) -> None:
        self.home = home
        self._port = port
        self._headers = {"Authorization": f"Basic {base64.b64encode(f'opencode:{password}'.encode()).decode()}"}

    def get(self, project: Path, path: str) -> Any:
        """The reply, or None if OpenCode refuses the project's configuration."""
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=120)) as connection:
            connection.request("GET", f"{path}?{urlencode({'directory': project})}", headers=self._headers)
            reply = connection.getresponse()
            body = reply.read()
        if reply.status not in (200, 400):
            raise RuntimeError(f"{path} answered {reply.status} for {project}: {body[:500]!r}")
        return json.loads(body) if reply.status == 200 else None


@contextmanager
def serving(program: Path, work: Path) -> Iterator[Server]:
    home, password = Home.create(work / "home"), secrets.token_hex(16)
    env = {**home.env, **_OFFLINE, "OPENCODE_SERVER_PASSWORD": password}
    with free_port() as port:
        argv = [str(program), "serve", "--hostname", "127.0.0.1", "--port", str(port)]
        with OwnedProcess(argv, cwd=work, env=env, pipe_stdout=True) as process:
            # A request that comes before this line is never answered, although the port is open.
            if not (process.stdout and b"listening" in process.stdout.readline()):
                raise RuntimeError(f"OpenCode did not start: {process.log()}")
            yield Server(port, password, home)


def compare(work: Path, seed: int, agent_files: int, fatal_files: int) -> Comparison:
    comparison, random = Comparison(), Random(seed)
    fatal: list[tuple[str, bytes]] = []
    with serving(install_npm(OPENCODE_1) / "opencode", work) as server:
        for done in range(0, agent_files, _FILES_IN_A_PACK):
            project = work / f"pack-{done}"
            files = pack_files(random, min(_FILES_IN_A_PACK, agent_files - done), line_1=True)
            for name, content in files.items():
                write_file(project, name, content)
            for name in _fatal_files(_read(project, server)):
                (project / name).unlink()
                fatal.append((name, files[name]))
            _compare_pack(project, server, comparison)
        for number, (name, content) in enumerate(random.sample(fatal, min(fatal_files, len(fatal)))):
            project = work / f"fatal-{number}"
            write_file(project, name, content)
            comparison.counts["fatal files"] += 1
            if server.get(project, "/agent") is not None:
                comparison.disagreements.append(f"{project.name}: only we call {name} fatal")
    return comparison


def _read(project: Path, server: Server) -> OpenCodePack:
    return read_opencode(gather_installed(project, server.home.env), versions.READ_AS["1"])


def _fatal_files(ours: OpenCodePack) -> list[str]:
    return sorted({str(finding.file) for finding in ours.findings if finding.code == codes.CONFIG_FATAL.name})


def _compare_pack(project: Path, server: Server, comparison: Comparison) -> None:
    ours, home = _read(project, server), server.home.env["HOME"]
    agents = server.get(project, "/agent")
    if agents is None:
        comparison.disagreements.append(f"{project.name}: OpenCode refuses a file that we do not call fatal")
        return
    real_agents = {agent["name"]: _without_own_rules(agent, project) for agent in agents}
    commands = {
        command["name"]: command
        for command in server.get(project, "/command")
        if command["source"] == "command" and command["name"] not in _OWN_COMMANDS
    }
    skills = {skill["name"]: skill for skill in server.get(project, "/skill") if skill["location"] != "<built-in>"}
    our_commands = {
        name: {"description": each.description, "agent": each.agent, "model": each.model, "subtask": each.subagent}
        for name, each in ours.commands.items()
    }
    found = [
        *differences("agent", {name: _as_listed(agent, home) for name, agent in ours.roster.items()}, real_agents),
        *differences("command", our_commands, commands),
        *differences("skill", {name: {"description": each.description} for name, each in ours.skills.items()}, skills),
    ]
    comparison.disagreements += (f"{project.name}: {difference}" for difference in found)
    for kind, loaded in (("agents", ours.agents), ("commands", ours.commands), ("skills", ours.skills)):
        comparison.counts[f"{kind} loaded"] += len(loaded)
    for code in (codes.AGENT_DROPPED, codes.SKILL_DROPPED, codes.FRONTMATTER_UNREAD):
        comparison.counts[code.name] += sum(finding.code == code.name for finding in ours.findings)


def _as_listed(agent: Agent, home: str) -> dict[str, object]:
    provider, _, model = (agent.model or "").partition("/")
    texts = {"prompt": agent.system, "description": agent.description}
    return {
        "mode": agent.mode,
        "hidden": agent.hidden,
        "steps": agent.steps,
        "model": {"providerID": provider, "modelID": model} if agent.model else None,
        "variant": agent.variant,
        "permission": [(rule.action, _expanded(rule.resource, home), rule.effect) for rule in agent.permissions],
        **{key: text for key, text in texts.items() if text is not None or not agent.builtin},
    }


def _expanded(pattern: str, home: str) -> str:
    if pattern == "~" or pattern.startswith("~/"):
        return home + pattern[1:]
    return home + pattern.removeprefix("$HOME") if pattern.startswith("$HOME") else pattern


def _without_own_rules(agent: Mapping[str, Any], project: Path) -> dict[str, Any]:
    """Our reader leaves out the rules that open OpenCode's data folders and those of skills."""
    rules = []
    for rule in agent["permission"]:
        pattern = rule["pattern"]
        if not (rule["action"] == "allow" and ("/opencode/" in pattern or pattern.startswith(str(project)))):
            rules.append((rule["permission"], pattern, rule["action"]))
    return {**agent, "hidden": bool(agent.get("hidden")), "permission": rules}


if __name__ == "__main__":
    sys.exit(main(__doc__, compare, agent_files=500, fatal_files=60))
