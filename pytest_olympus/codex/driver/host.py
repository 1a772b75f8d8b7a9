"""What Codex takes from the machine and not from its disposable home, and what it needs of the machine."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pytest_olympus.codex.driver import replies
from pytest_olympus.codex.driver.client import Client, Refused
from pytest_olympus.runtimes.mcp_startup import require_machine

IS_WINDOWS = sys.platform == "win32"
"""There Codex asks the system for the home that holds `.agents`, and no variable changes the answer."""

NO_WINDOWS_SANDBOX = "no Windows sandbox is set up in the disposable home. Run this on Linux, on macOS or under WSL"


def may_have_skills() -> bool:
    return IS_WINDOWS or os.path.isdir("/etc/codex/skills")


def list_skills(client: Client, directory: Path) -> replies.Skills:
    found = client.pages(replies.Skills, "skills/list", cwds=[str(directory)])
    return client.only_one(found, "skills/list")


def skills_outside(client: Client, home: Path) -> list[str]:
    """The paths of the skills that a Codex with an empty home finds, less those that it brings itself."""
    paths = [skill.path for skill in list_skills(client, home).skills]
    return [path for path in paths if not Path(path).resolve().is_relative_to(home.resolve())]


def add_home_skills(client: Client, home: Path) -> None:
    """Show Codex the skills of the disposable home, where it would not look by itself."""
    folder = home / ".agents" / "skills"
    if IS_WINDOWS and folder.is_dir():
        client.call(object, "skills/extraRoots/set", extraRoots=[str(folder)])


def sandbox_fault(client: Client, directory: Path) -> str | None:
    # Without its Windows sandbox Codex still runs commands, but turns workspace-write into read-only.
    if IS_WINDOWS and client.call(replies.Readiness, "windowsSandbox/readiness").status != "ready":
        return NO_WINDOWS_SANDBOX
    command = ["cmd", "/c", "exit"] if os.name == "nt" else ["true"]
    policy = {"type": "readOnly"}
    try:
        ran = client.call(replies.Executed, "command/exec", command=command, cwd=str(directory), sandboxPolicy=policy)
    except Refused as refusal:
        return refusal.problem
    if ran.exit_code:
        return ran.stderr.strip() or f"exit {ran.exit_code}"
    return None


def require_for_server(name: str, server: Mapping[str, Any], env: Mapping[str, str], project: Path) -> None:
    command = [str(word) for word in (server["command"], *server.get("args", ()))] if "command" in server else []
    variables = [*server.get("env_http_headers", {}).values()]
    if "bearer_token_env_var" in server:
        variables.append(server["bearer_token_env_var"])
    for variable in server.get("env_vars", ()):
        variables.append(variable.get("name") if isinstance(variable, dict) else variable)
    own_env = {**env, **server.get("env", {})}
    require_machine(name, command, map(str, variables), own_env, project / str(server.get("cwd", "")))
