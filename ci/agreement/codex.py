"""Asks the real Codex and our reader about the same generated role files: `python -m ci.agreement.codex`."""

from __future__ import annotations

import re
import sys
from collections import Counter
from pathlib import Path
from random import Random

from ci.agreement import codex_inputs
from ci.agreement.comparison import Comparison, main
from pytest_olympus.codex.checks.loading import listed_roles
from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.codex.driver.service import CodexService
from pytest_olympus.pack.config.model import Config
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject

_BUILT_IN = {"default", "explorer", "worker"}


def compare(work: Path, seed: int, role_files: int) -> Comparison:
    """We may disagree on whether a role loads, and on its description, model and effort."""
    home = Home.create(work)
    project = GitProject.create(work / "project", env=home.env)
    for name, content in codex_inputs.role_files(Random(seed), role_files).items():
        project.write(name, content)
    with ModelServer() as server, server.playing() as model, CodexService(project, home, server, Config()) as service:
        listed = listed_roles(CodexRuntime(service, model, lambda name, data: None))
        ours = {name: (role.description, role.model, role.effort) for name, role in service.installed.roles.items()}
    real = {name: _understood(said) for name, said in listed.items() if name not in _BUILT_IN}
    differing = sorted(name for name in ours.keys() | real.keys() if ours.get(name) != real.get(name))
    return Comparison(
        Counter({"role files": role_files, "roles loaded": len(real)}),
        [f"{name!r} is {ours.get(name)} to us, and {real.get(name)} to Codex" for name in differing],
    )


def _understood(said: str) -> tuple[str, str | None, str | None]:
    description, _, notes = said.partition("\n- This role's ")
    route = dict(re.findall(r"(model|effort) is set to `([^`]*)`", notes))
    return description, route.get("model"), route.get("effort")


if __name__ == "__main__":
    sys.exit(main(__doc__, compare, role_files=500))
