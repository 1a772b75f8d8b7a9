"""The differences between two revisions in what Codex does. A setting that is not known to be harmless is widening."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pytest_olympus.codex.reader.model import CodexPack
from pytest_olympus.codex.reader.root import root_name
from pytest_olympus.pack.diff.change import Change, Weight, from_to, paired
from pytest_olympus.pack.model import Pack

_ROUTE = re.compile(r"(?:review_)?model|model_(?:reasoning_\w+|verbosity)|service_tier|agents\.default_subagent_\w+")
_WORDING = re.compile(
    r"(?:agents\.[^.]+\.)?(?:description|nickname_candidates|config_file)|name|developer_instructions|personality"
    r"|tui\..*|project_doc_\w+|model_instructions_file"
)
_SWITCH = re.compile(r"features\.[^.]+|(?:agents|mcp_servers\.[^.]+)\.enabled|.*\.network_access")
_GUARD = re.compile("hook|approval|guardian|sandbox|policy")
_CAP = re.compile(r".*\.max_(?:concurrent_threads_per_session|threads|depth)")
_LEAST_FIRST = {
    "sandbox_mode": ("read-only", "workspace-write", "danger-full-access"),
    "web_search": ("disabled", "cached", "live"),
}


def changes(before: Pack, after: Pack) -> Iterator[Change]:
    old, new = before.codex or CodexPack(), after.codex or CodexPack()
    yield from _role_changes(old, new)
    yield from _config_changes(old, new)
    yield from _hook_changes(old, new)
    old_files, new_files = _instruction_files(old), _instruction_files(new)
    if old_files != new_files:
        yield Change("changed", "Codex setting", "instructions", from_to("read from", old_files, new_files))


def own_text(pack: Pack) -> dict[str, dict[str, int]]:
    if not (pack.codex or pack.codex_skills):
        return {}
    codex = pack.codex or CodexPack()
    skills = 0
    for skill in pack.codex_skills:
        if skill.offered:
            skills += len(f"- {skill.name}: (file: r1/{skill.id}/SKILL.md)\n")
            # By default Codex 0.177 lists no descriptions, and it cuts those that it does list.
            if codex.config.get("features", "omit_skill_descriptions") is False:
                skills += len((skill.description or "")[:1024]) + 1
    shared = {"instruction files": sum(_length(each.text) for each in codex.instructions), "skills list": skills}
    roots_prompt = str(codex.config.get("developer_instructions") or "")
    sizes = {root_name(pack.setup.config): {"prompt": _length(roots_prompt), **shared}}
    for name, role in codex.roles.items():
        sizes[name] = {"prompt": _length(role.instructions or roots_prompt), **shared}
    return sizes


def _length(text: str) -> int:
    """Git may check the two revisions out with different line ends."""
    return len(text.replace("\r\n", "\n"))


def _role_changes(before: CodexPack, after: CodexPack) -> Iterator[Change]:
    for name, old, new in paired(before.roles, after.roles):
        if old and new:
            for weight, key, text in _setting_changes(old.settings, new.settings):
                yield Change(weight, "Codex role", name, f"{key} {text}")
        elif new:
            model = new.model or "inherited"
            yield Change("widened", "Codex role", name, f"new, model {model}; any agent may spawn it")
        else:
            yield Change("narrowed", "Codex role", name, "removed, or no longer loads")


def _config_changes(before: CodexPack, after: CodexPack) -> Iterator[Change]:
    for weight, key, text in _setting_changes(before.config.settings, after.config.settings):
        if not key.startswith("hooks."):
            yield Change(weight, "Codex setting", key, text)
    for name, old, new in paired(before.profiles, after.profiles):
        for weight, key, text in _setting_changes(old.data if old else {}, new.data if new else {}):
            yield Change(weight, "Codex profile", name, f"{key} {text}")


def _hook_changes(before: CodexPack, after: CodexPack) -> Iterator[Change]:
    old, new = _hook_actions(before), _hook_actions(after)
    for event, matcher, action in sorted(old ^ new):
        verb = "now runs" if (event, matcher, action) in new else "no longer runs"
        yield Change("widened", "Codex hook", event, f"{verb} {action} on {matcher}")


def _hook_actions(pack: CodexPack) -> set[tuple[str, str, str]]:
    """Each hook's event and matcher, and what it runs."""
    actions = set()
    for hook in pack.hooks:
        action = "a tool" if hook.command is None else hook.command
        if hook.windows_command is not None:
            action += f" (on Windows: {hook.windows_command})"
        actions.add((hook.event, hook.matcher or "*", action.strip()))
    return actions


def _instruction_files(pack: CodexPack) -> str | None:
    return ", ".join(each.file.dest for each in pack.instructions) or None


def _setting_changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[tuple[Weight, str, str]]:
    for key, old, new in paired(_flat(before), _flat(after)):
        if old == new:
            continue
        if _ROUTE.fullmatch(key):
            yield "changed", key, from_to("", old, new)
        elif _WORDING.fullmatch(key):
            yield "changed", key, "differs"
        else:
            yield "narrowed" if _narrows(key, old, new) else "widened", key, _describe(key, old, new)


def _describe(key: str, old: Any, new: Any) -> str:
    """Numbers and known choices are shown. Other text may be a token, and is not."""
    are_numbers = isinstance(old, int | None) and isinstance(new, int | None)
    if are_numbers or key in (*_LEAST_FIRST, "approval_policy"):
        return from_to("", old, new)
    if old is None:
        return "is set"
    if new is None:
        return "is unset"
    return "differs"


def _narrows(key: str, old: object, new: object) -> bool:
    """An unset value is the user's own, which may be anything."""
    if order := _LEAST_FIRST.get(key):
        return (order.index(old) if old in order else 0) >= (order.index(new) if new in order else len(order) - 1)
    if _CAP.fullmatch(key):
        return isinstance(old, int) and isinstance(new, int) and new < old
    return new is False and bool(_SWITCH.fullmatch(key)) and not _GUARD.search(key.rpartition(".")[2])


def _flat(table: Mapping[str, Any], prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in table.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return flat
