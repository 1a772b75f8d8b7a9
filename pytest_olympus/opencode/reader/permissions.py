"""Permission rules, and the decision that a list of them gives."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from pytest_olympus.opencode.reader.wildcard import matches

Effect = Literal["allow", "ask", "deny"]

EFFECTS: tuple[Effect, ...] = ("deny", "ask", "allow")
"""From the least authority to the most."""

ANY_HOME = "/~"
"""Stands for the home folder where no real one is given."""

RENAMED_ACTIONS = {"bash": "shell", "task": "subagent", "write": "edit", "patch": "edit", "apply_patch": "edit"}
"""V1 names, which OpenCode translates in `permission` and `tools`, but not in a `permissions` list."""

RENAMED_MEDIA_ACTIONS = {
    "experimental_image_generate": "generate_image",
    "experimental_video_generate": "generate_video",
}


class Actions(NamedTuple):
    """`known` is what a line's own tools ask for; MCP servers and plugins add more.

    `other_names` has the action that each name from another line or tool stands for.
    """

    known: tuple[str, ...]
    other_names: Mapping[str, str]
    shell: str
    subagent: str


_FILE_AND_WEB_ACTIONS = ("read", "edit", "external_directory", "glob", "grep", "webfetch", "websearch")
LINE_2_ACTIONS = Actions(
    (*_FILE_AND_WEB_ACTIONS, "shell", "subagent", "question", "skill", "execute", "todowrite", "browser"),
    RENAMED_ACTIONS | {"agent": "subagent", "fetch": "webfetch"},
    "shell",
    "subagent",
)
LINE_1_ACTIONS = Actions(
    (*_FILE_AND_WEB_ACTIONS, "bash", "task", "question", "skill", "list", "lsp", "todowrite", "doom_loop"),
    dict.fromkeys(("write", "patch", "apply_patch"), "edit")
    | {"shell": "bash", "subagent": "task", "agent": "task", "fetch": "webfetch"},
    "bash",
    "task",
)

PATH_ACTIONS = ("read", "edit", "external_directory")


class Rule(NamedTuple):
    """One rule, with its resource as written. `file` is None for a rule built into OpenCode.

    `alias` is the name under which the action was written, if OpenCode translated it.
    """

    action: str
    resource: str
    effect: Effect
    file: str | None = None
    line: int | None = None
    alias: str | None = None

    def listed(self, home: str) -> dict[str, str]:
        """The rule as `GET /api/agent` gives it to a user with that home folder."""
        return {"action": self.action, "resource": at_home(self.action, self.resource, home), "effect": self.effect}

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.file else "built into OpenCode"

    def __str__(self) -> str:
        return f'{self.action} "{self.resource}": {self.effect}'


class Decision(NamedTuple):
    effect: Effect
    rule: Rule


def at_home(action: str, resource: str, home: str = ANY_HOME) -> str:
    """Expand `~` and `$HOME`, which OpenCode does for the actions that take a path."""
    if action not in PATH_ACTIONS or not resource.startswith(("~", "$HOME")):
        return resource
    if resource in ("~", "$HOME"):
        return home
    for prefix in ("~/", "$HOME/", "$HOME\\"):
        if resource.startswith(prefix):
            rest = resource.removeprefix(prefix)
            return posixpath.normpath(f"{home}/{rest}") + ("/" if rest.endswith("/") else "")
    return resource


def matching(rules: Sequence[Rule], action: str, resource: str, home: str = ANY_HOME) -> Iterator[Rule]:
    """The rules that match, from the last to the first."""
    resource = at_home(action, resource, home)
    for rule in reversed(rules):
        if matches(action, rule.action) and matches(resource, at_home(rule.action, rule.resource, home)):
            yield rule


def decide(rules: Sequence[Rule], action: str, resource: str, home: str = ANY_HOME) -> Decision:
    """The last matching rule wins. With none, OpenCode asks."""
    rule = next(matching(rules, action, resource, home), None) or Rule(action, "*", "ask")
    return Decision(rule.effect, rule)
