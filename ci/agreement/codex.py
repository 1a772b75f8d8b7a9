"""Asks the real Codex and our reader about the same generated role files: `python -m ci.agreement.codex`."""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path
from random import Random

from ci.agreement.codex_inputs import role_files
from pytest_olympus.pack.config.model import Config
from pytest_olympus.runtimes.codex.loading import listed_roles
from pytest_olympus.runtimes.codex.runtime import CodexRuntime
from pytest_olympus.runtimes.codex.service import CodexService
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.sandbox.folders import new_folder, remove_folder
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.project import GitProject

_BUILT_IN = {"default", "explorer", "worker"}


def compare(work: Path, seed: int, count: int) -> tuple[int, list[str]]:
    """How many roles Codex loads, and each role on whose loading, description, model or effort we disagree."""
    home = Home.create(work)
    project = GitProject.create(work / "project", env=home.env)
    for name, content in role_files(Random(seed), count).items():
        project.write(name, content)
    with ModelServer() as server, server.playing() as model, CodexService(project, home, server, Config()) as service:
        listed = listed_roles(CodexRuntime(service, model, lambda name, data: None))
        ours = {name: (role.description, role.model, role.effort) for name, role in service.installed.roles.items()}
    real = {name: _understood(said) for name, said in listed.items() if name not in _BUILT_IN}
    differing = sorted(name for name in ours.keys() | real.keys() if ours.get(name) != real.get(name))
    return len(real), [f"{name!r} is {ours.get(name)} to us, and {real.get(name)} to Codex" for name in differing]


def _understood(said: str) -> tuple[str, str | None, str | None]:
    description, _, notes = said.partition("\n- This role's ")
    route = dict(re.findall(r"(model|effort) is set to `([^`]*)`", notes))
    return description, route.get("model"), route.get("effort")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--role-files", type=int, default=500)
    args = parser.parse_args()
    work = new_folder("agreement")
    loaded, disagreements = compare(work, args.seed, args.role_files)
    print(
        *disagreements, f"{args.role_files} role files, {loaded} loaded, {len(disagreements)} disagreements", sep="\n"
    )
    if disagreements:
        print(f"The files are in {work}")
        return 1
    remove_folder(work)
    return 0


if __name__ == "__main__":
    sys.exit(main())
