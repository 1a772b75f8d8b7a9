"""Words a proposal as a short, commented olympus.yaml. A guess is a key behind `# `; prose is behind `## `."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator

from pytest_olympus.adapters import adapters
from pytest_olympus.adoption.external import external_parts
from pytest_olympus.adoption.proposal import Proposal, settings_of
from pytest_olympus.installers.parts import parts_of
from pytest_olympus.pack.config.accept import Accept
from pytest_olympus.pack.config.model import Config
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.model import Pack
from pytest_olympus.phrases import count

_INSTALLED = "No pack lies in the checkout, so it is what the installer leaves. Nothing runs until that is set."
_LEFT_BY_INSTALLER = "The pack is what the installer leaves, so FULL judges it and FAST does not."
_TRIED = "This installed the pack in a disposable project and home. Check that it is how your users call it."
_GUESSES = {
    "render": "A guess at the renderer. FAST runs `check` in the checkout, and FULL runs `write` in a copy.",
    "prepare": "What the installer seems to need first. It runs in a copy of the checkout.",
    "installer": "A guess at the installer, which FULL and RUNTIME would run. Check its arguments and its scope.",
    "checks": "Scripts that may be checks. Each would run in the checkout, and must not write to it.",
}
_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)(?:-{0,2}|\.)[A-Za-z_][\w./-]*", re.ASCII)


def draft(proposal: Proposal, accept: list[Accept]) -> str:
    sections = [*_places(proposal), *_rest(proposal)]
    if accept:
        sections.append(accept_section(accept))
    return "\n\n".join(sections) + "\n"


def accept_section(entries: list[Accept]) -> str:
    rows = [{"code": entry.code, "file": entry.file, "reason": entry.reason} for entry in entries]
    return _section("Findings that do not fail a run. Remove each entry when its fault is fixed.", {"accept": rows})


def contents(pack: Pack) -> str:
    """Such as `3 commands, 1 skill`."""
    counts = Counter[str]()
    for adapter in adapters():
        counts.update(adapter.adoption.counts(pack))
    counts["skill"] = len({skill.file for skill in pack.skills.values()})
    named = [count(number, kind) for kind, number in counts.items() if number]
    if named and any(key.kind == "instructions" and key.name == "AGENTS.md" for key in parts_of(pack)):
        named.append("AGENTS.md")
    return ", ".join(named) or "no agent, command or skill that loads as it stands"


def placement(pack: Pack) -> dict[str, object]:
    """`root`, `layout` and `files`, where they are not the defaults."""
    config = pack.setup.config
    keys: dict[str, object] = {}
    if config.root != ".":
        keys["root"] = config.root
    if config.layout != "project":
        keys["layout"] = config.layout
    if config.files:
        keys["files"] = config.files
    return keys


def flow(value: object) -> str:
    """YAML on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    text = str(value)
    if isinstance(value, int) or _PLAIN.fullmatch(text):
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _about_placement(config: Config) -> str:
    if config.layout == "installed":
        return _LEFT_BY_INSTALLER if config.installer else _INSTALLED
    for adapter in adapters():
        if config.layout == adapter.home_layout:
            return f"The pack is a global config folder: ~/{adapter.home_folder}."
    return "Each glob goes to where a runtime reads it." if config.files else "The folder that holds the pack."


def _places(proposal: Proposal) -> Iterator[str]:
    config = proposal.pack.setup.config
    yield "## Run: pytest --olympus-profile=FAST, FULL or RUNTIME. To use a setting behind `# `, take that away."
    if keys := placement(proposal.pack):
        yield _section(_about_placement(config), keys)
    if config.prepare:
        about = "Runs in a copy of the checkout, before FULL and RUNTIME."
        yield _section(about, {"prepare": config.prepare})
    if config.package:
        yield _section("FULL and RUNTIME judge what `npm pack` holds of this folder.", {"package": config.package})
    if config.marketplace:
        yield _section("RUNTIME installs each plugin from here, as a user does.", {"marketplace": config.marketplace})


def _rest(proposal: Proposal) -> Iterator[str]:
    pack = proposal.pack
    if proposal.meant_for:
        yield _runtimes_section(proposal)
    if release := pack.setup.config.release:
        sources = [{"file": s.file, **({"key": s.key} if s.key else {})} for s in listed(release.version)]
        yield _section("Where the version is written. All must agree.", {"release": {"version": sources}})
    if parts := external_parts(pack):
        about = f"{len(parts)} part(s) need the network, and are NOT RUN until this is `skip` or `run`."
        yield _section(about, {"external": "skip"}, is_guess=True)
    for installer in listed(pack.setup.config.installer):
        yield _section(_TRIED, {"installer": settings_of(installer)})
    for key, value in proposal.guesses.items():
        yield _section(_GUESSES[key], {key: value}, is_guess=True)
    if agent := next(iter(pack.agents.values()), None):
        expect = {"agents": {agent.id: {"mode": agent.mode}}}
        yield _section("What must stay true of agents and their permissions.", {"expect": expect}, is_guess=True)


def _runtimes_section(proposal: Proposal) -> str:
    """The key can be written only once, so what is sure leaves no room for a guess."""
    sure = {name: each for name, each in proposal.meant_for.items() if each.is_sure}
    shown = sure or proposal.meant_for
    runtimes = {name: [int(line) for line in each.lines] for name, each in shown.items()}
    return _section(" ".join(each.why for each in shown.values()), {"runtimes": runtimes}, is_guess=not sure)


def _section(about: str, keys: dict[str, object], *, is_guess: bool = False) -> str:
    lines = []
    for key, value in keys.items():
        if isinstance(value, dict):
            lines += [f"{key}:", *(f"  {flow(name)}: {flow(item)}" for name, item in value.items())]
        elif isinstance(value, list) and isinstance(value[0], dict):
            lines += [f"{key}:", *(f"  - {flow(item)}" for item in value)]
        else:
            lines.append(f"{key}: {flow(value)}")
    return "\n".join([f"## {about}", *(f"# {line}" if is_guess else line for line in lines)])
