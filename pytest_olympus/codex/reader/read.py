"""Reads a pack's Codex files. A broken file is a finding, never an exception."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from pytest_olympus.codex.reader.config import read_config, read_profiles
from pytest_olympus.codex.reader.hooks import hooks_in, read_hooks
from pytest_olympus.codex.reader.instructions import read_instructions
from pytest_olympus.codex.reader.model import CodexPack, Config, Profile
from pytest_olympus.codex.reader.places import CONFIG, FOLDER, HOOKS, PROFILE, ROLES, RULES, Places
from pytest_olympus.codex.reader.roles import Roster
from pytest_olympus.codex.reader.rules import is_meant_as_rules, read_rules
from pytest_olympus.findings import Finding
from pytest_olympus.pack.files import PackFile

_OWN = (CONFIG, HOOKS, f"{ROLES}/", f"{RULES}/", f"{FOLDER}/AGENTS.")


def read_codex(files: Sequence[PackFile]) -> CodexPack | None:
    """None if the files hold nothing for Codex. A project's AGENTS.md alone does not make a Codex pack."""
    places = Places(files)
    if not any(file.dest.startswith(_OWN) or PROFILE.fullmatch(file.dest) or is_meant_as_rules(file) for file in files):
        return None
    findings: list[Finding] = []
    config = read_config(places, findings)
    roster = Roster(places, config, findings)
    profiles = {
        name: Profile(each.file, each.data, each.locate, roster.changed_by(each), tuple(hooks_in(each, findings)))
        for name, each in read_profiles(places, findings).items()
    }
    hooks = read_hooks(places, config, findings)
    instructions = tuple(read_instructions(places, config, findings))
    rules = tuple(read_rules(places, findings))
    declared = [
        *(file.name for file in files if file.dest in (CONFIG, HOOKS)),
        *(profile.file.name for profile in profiles.values()),
        *(role.file for role in roster.roles.values()),
        *(role.file for profile in profiles.values() for role in profile.roles.values()),
        *(each.file.name for each in instructions),
        *(finding.file for finding in findings if finding.file),
    ]
    judged = tuple(sorted(set(declared)))
    return CodexPack(roster.roles, config, hooks, instructions, judged, tuple(dict.fromkeys(findings)), profiles, rules)


def instruction_warnings(files: Sequence[PackFile]) -> list[Finding]:
    """For a pack of skills alone. Its AGENTS.md may be only for those who work on it, so no fault is an error."""
    findings: list[Finding] = []
    list(read_instructions(Places(files), Config(), findings))
    return [replace(finding, warning=True) for finding in findings]
