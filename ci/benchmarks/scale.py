"""The profiles that need no runtime, and each command, on many agents, many files and much output."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from ci.benchmarks.growth import AGENTS, Cost, cost, growth, growth_in_agents
from ci.benchmarks.measure import Row
from ci.benchmarks.packs import add_files, add_installer, commit, generate_pack, generate_roles, python
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.git import git

_CLI = "pytest_olympus.cli"
_FAST, _FULL = ("pytest", "--olympus-profile=FAST"), ("pytest", "--olympus-profile=FULL")
_FLOOD = "import sys\nfor _ in range({megabytes}): sys.stdout.write(('x' * 99 + '\\n') * 10_000)"


def measure(work: Path) -> Iterator[Row]:
    by_size = [dict(_costs(generate_pack(work / f"agents-{n}", n))) for n in AGENTS]
    for name in by_size[0]:
        yield from growth_in_agents(name, *(costs[name] for costs in by_size))

    few, many = (dict(_costs(add_files(generate_pack(work / f"files-{n}", 2), n))) for n in (5000, 50_000))
    for name in few:
        yield from growth(f"{name}, 50,000 files", "5,000 files", few[name], many[name])

    roles = (cost(generate_roles(work / f"roles-{n}", n), *_FAST) for n in (200, 2000))
    yield from growth("FAST, 2,000 Codex roles", "200 roles", *roles)
    accepted = (_accepting(generate_pack(work / f"faulty-{n}", n)) for n in (200, 2000))
    yield from growth("FAST, 2,000 accepted findings", "200 findings", *accepted)
    for kind in ("command", "test"):
        floods = (_flooded(generate_pack(work / f"{kind}-{n}", 2), kind, n) for n in (100, 1000))
        yield from growth(f"FAST, a {kind} that prints 1 GB", "100 MB", *floods)


def _costs(pack: Path) -> Iterator[tuple[str, Cost]]:
    yield "init", cost(pack, _CLI, "init", undo=(pack / "olympus.yaml").unlink)
    yield "FAST", cost(pack, *_FAST)
    yield "verify", cost(pack, _CLI, "verify", str(max((pack / ".olympus").glob("*Z-*"))))
    yield "FAST at a ref", cost(pack, *_FAST, "--olympus-ref=HEAD")
    yield "doctor", cost(pack, _CLI, "doctor")
    yield "explain", cost(pack, _CLI, "explain", "agent1", "edit", "area1/x")
    yield "diff", cost(pack, _CLI, "diff", "HEAD")

    write_file(pack, "VERSION", "1.0.0\n")
    release = {"version": {"file": "VERSION"}, "profiles": ["FAST"]}
    write_file(pack, "olympus.yaml", json.dumps({"installer": add_installer(pack), "release": release}))
    commit(pack)
    yield "FULL with an installer", cost(pack, *_FULL, rounds=1)
    yield "FULL with reuse", cost(pack, *_FULL, "--olympus-reuse")
    git(pack.parent, "init", "--quiet", "--bare", remote := f"{pack}.git")
    yield "gate candidate", cost(pack, _CLI, "gate", "candidate", f"--remote={remote}", rounds=1)


def _accepting(pack: Path) -> Cost:
    for agent in pack.glob(".opencode/agents/*"):
        agent.write_text(agent.read_text().replace("description:", "descripton:"))
    python(pack, "-m", _CLI, "init", "--accept-findings")()
    return cost(pack, *_FAST)


def _flooded(pack: Path, kind: str, megabytes: int) -> Cost:
    code = _FLOOD.format(megabytes=megabytes)
    write_file(pack, "test_flood.py", f"import pytest\n@pytest.mark.fast\ndef test_flood(): exec({code!r})\n")
    configs = {"command": {"checks": [{"name": "flood", "run": ["{python}", "-c", code]}]}, "test": {"suites": "."}}
    write_file(pack, "olympus.yaml", json.dumps(configs[kind]))
    return cost(pack, *_FAST)
