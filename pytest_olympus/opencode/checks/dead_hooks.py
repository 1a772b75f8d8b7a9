"""Finds hooks of a plugin that never fire. OpenCode takes any name for a hook, and lists none, so the code is read."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Sequence

from pytest_olympus.findings import Finding
from pytest_olympus.formats.javascript import without_comments, without_templates
from pytest_olympus.opencode import codes
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.references.model import text_of

# Those of OpenCode 2.2.5. Later releases add some, so a name is reported only if it looks like a slip.
_HOOKS = {
    "tool": ("execute.before", "execute.after"),
    "permission": ("evaluate",),
    "shell": ("create.before",),
    "session": (
        *("prompt", "context", "compaction", "generate", "title", "retry"),
        *("model.request", "http.request", "http.response"),
    ),
}
_NAME_OF_V1 = re.compile(r"(?:tool|chat|permission|shell|command|experimental\.(?:chat|session))\..+|ask|env")
_LEAST_LIKENESS = 0.85
_RENAMED_TOOLS = {"bash": "shell", "task": "subagent", "apply_patch": "patch"}
_REGISTERED = re.compile(rf"""\.({"|".join(_HOOKS)})\s*\.\s*hook\(\s*["']([\w.]+)["']""")
_COMPARED = re.compile(rf"""\btool\s*[=!]==?\s*["']({"|".join(_RENAMED_TOOLS)})["']""")


def dead_hook_findings(files: Sequence[PackFile]) -> Iterator[Finding]:
    """`files` are those of one plugin."""
    scripts = {}
    for file in files:
        if re.search(r"\.[cm]?[jt]s$", file.dest):
            scripts[file.name] = without_templates(without_comments(text_of(file).encode())).decode()
    whole = "\n".join(scripts.values())
    for name, code in scripts.items():
        for position, message in (*_unknown_hooks(code), *_unknown_tools(code, whole)):
            yield codes.HOOK_NEVER_FIRES.warning(message, name, code.count("\n", 0, position) + 1)


def _unknown_hooks(code: str) -> Iterator[tuple[int, str]]:
    every_hook = [hook for hooks in _HOOKS.values() for hook in hooks]
    for match in _REGISTERED.finditer(code):
        domain, name = match.groups()
        if name in _HOOKS[domain]:
            continue
        if _NAME_OF_V1.fullmatch(name) or difflib.get_close_matches(name, every_hook, cutoff=_LEAST_LIKENESS):
            yield match.start(), f"OpenCode 2 fires no {domain} hook {name!r}. It has {', '.join(_HOOKS[domain])}"


def _unknown_tools(code: str, whole: str) -> Iterator[tuple[int, str]]:
    """A plugin that has the new name anywhere may serve both lines of OpenCode."""
    if not _REGISTERED.search(code):
        return
    for match in _COMPARED.finditer(code):
        new_name = _RENAMED_TOOLS[match[1]]
        if not re.search(f"[\"']{new_name}[\"']", whole):
            yield match.start(), f"this waits for the tool {match[1]!r}, which OpenCode 2 calls {new_name!r}"
