"""Finds a plugin's hooks, and those that cannot fire. OpenCode takes any name and lists none, so the code is read."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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
_REGISTERED = re.compile(rf"""\b({"|".join(_HOOKS)}|aisdk)\s*\.\s*hook\(\s*(?:["']([\w.-]+)["']\s*,)?""")
_FOR_ONE_PROVIDER = re.compile(r",\s*\{\s*providerID\b[^{}]*\}\s*,?\s*\)")
_COMPARED = re.compile(rf"""\btool\s*[=!]==?\s*["']({"|".join(_RENAMED_TOOLS)})["']""")


@dataclass(frozen=True)
class Hook:
    """A place where a plugin registers a hook. `name` is None if the code computes it."""

    domain: str
    name: str | None
    file: str
    line: int
    may_name_provider: bool

    @property
    def is_slip(self) -> bool:
        if self.name is None or self.domain not in _HOOKS or self.name in _HOOKS[self.domain]:
            return False
        every_hook = [hook for hooks in _HOOKS.values() for hook in hooks]
        looks_alike = difflib.get_close_matches(self.name, every_hook, cutoff=_LEAST_LIKENESS)
        return bool(looks_alike or _NAME_OF_V1.fullmatch(self.name))


def hooks_in(files: Sequence[PackFile]) -> Iterator[Hook]:
    for file, code in _scripts(files).items():
        names_provider = bool(_FOR_ONE_PROVIDER.search(code))
        for match in _REGISTERED.finditer(code):
            domain, name = match.groups()
            yield Hook(domain, name, file, _line_of(match), names_provider and domain in ("session", "aisdk"))


def dead_hook_findings(files: Sequence[PackFile]) -> Iterator[Finding]:
    """`files` are those of one plugin."""
    for hook in hooks_in(files):
        if hook.is_slip:
            message = f"OpenCode 2 fires no {hook.domain} hook {hook.name!r}. It has {', '.join(_HOOKS[hook.domain])}"
            yield codes.HOOK_NEVER_FIRES.warning(message, hook.file, hook.line)
    scripts = _scripts(files)
    whole = "\n".join(scripts.values())
    for file, code in scripts.items():
        for line, message in _unknown_tools(code, whole):
            yield codes.HOOK_NEVER_FIRES.warning(message, file, line)


def _scripts(files: Sequence[PackFile]) -> dict[str, str]:
    scripts = {}
    for file in files:
        if re.search(r"\.[cm]?[jt]s$", file.dest):
            scripts[file.name] = without_templates(without_comments(text_of(file).encode())).decode()
    return scripts


def _line_of(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1


def _unknown_tools(code: str, whole: str) -> Iterator[tuple[int, str]]:
    """A plugin that has the new name anywhere may serve both lines of OpenCode."""
    if not _REGISTERED.search(code):
        return
    for match in _COMPARED.finditer(code):
        new_name = _RENAMED_TOOLS[match[1]]
        if not re.search(f"[\"']{new_name}[\"']", whole):
            yield _line_of(match), f"this waits for the tool {match[1]!r}, which OpenCode 2 calls {new_name!r}"
