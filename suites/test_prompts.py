"""The prompts agree with the roster and with the rules in olympus.yaml. Their wording is free."""

import re

import pytest

pytestmark = pytest.mark.fast


def prompts_of(pack):
    """Each role's instructions as a runtime gets them, as (role, text), by runtime and role."""
    codex = {name: role.settings["developer_instructions"] for name, role in pack.codex.roles.items()}
    codex["kael"] = (pack.source / "CODEX.md").read_text(encoding="utf-8")
    opencode = {agent.id: agent.system for agent in pack.agents.values()}
    return {
        f"{runtime}-{role}": (role, " ".join(text.split()))
        for runtime, texts in {"opencode": opencode, "codex": codex}.items()
        for role, text in texts.items()
    }


def words_for(role, rules):
    """The words by which the rules recognise what this role says and hears."""
    own = rules.roles[role]
    words = [rules.handoff.request, *(own.fields or []), *(own.verdicts or [])]
    if role == rules.root:
        words += [word for word in rules.progress if not word.startswith("MAINTENANCE_")]  # Codex has no Aegis
    if role == rules.root or own.consultations:
        words += ["EVIDENCE_REQUEST", "TARGET_ROLE"]
    if own.entry == "command":
        words += rules.handoff.joined_after
    return words


def test_each_role_is_told_the_words_that_the_rules_look_for(pack):
    rules = pack.setup.config.rules
    prompts = prompts_of(pack).items()
    assert [(name, word) for name, (role, text) in prompts for word in words_for(role, rules) if word not in text] == []


def test_routing_table_leads_to_every_specialist(pack):
    rows = re.findall(r"^\|.+\|(.+)\|$", (pack.source / "core/policies/routing.md").read_text("utf-8"), re.MULTILINE)
    routed = set(re.findall(r"\w+", " ".join(rows).lower()))
    assert set(pack.opencode.delegates("kael")) - routed == set()


def test_no_prompt_holds_a_placeholder_or_a_merge_conflict(pack):
    leftover = re.compile(r"\{\{\w+\}\}|<{7} |>{7} ")
    assert [(name, found) for name, (_, text) in prompts_of(pack).items() for found in leftover.findall(text)] == []
