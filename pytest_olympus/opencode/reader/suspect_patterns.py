"""Patterns that do not match what they seem to. What the author meant is a guess, so each is only a warning."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader.permissions import PATH_ACTIONS, Actions, Rule, decide
from pytest_olympus.opencode.reader.wildcard import is_literal
from pytest_olympus.pack import codes

_TOOL_CALL = re.compile(r"([A-Z][A-Za-z]+)\((.+)\)")
_PREFIX_WITH_COLON = re.compile(r"([\w./-]+(?: [\w-]+)*):\*")
# Their tasks have colons in their names, as in `npm run test:unit`.
_TASK = re.compile(
    r"(.* (run|run-script|artisan|\S*console)|(.* )?(pnpm|yarn|bun|\S*(rake|rails|gradlew?|mvnw?)|make|just|task|mise"
    r"|composer|nx|turbo|heroku)( \S+)*) (?!(add|install|publish|remove|run|exec|dlx)$)\S+"
)
_CHAINED = re.compile(r"[^'\"]*?(\|\|?|&&|(?<!\\);)[^'\"]*")
_REGEX = re.compile(r"^\^|\\[sdw][+*]|\\\.\w+\$$|\(\w[\w -]*(\|[\w -]+)+\)|\[\w-\w[^\]]*\]")
_CHOICE = re.compile(r"\{([\w -]+)(,[\w -]+)+\}")
_NEEDS_ARGUMENTS = re.compile(
    r"sudo|rm|rmdir|mv|dd|chmod|chown|curl|wget|ssh|scp|kill|git|docker|kubectl|rm -\w+|git [a-z-]+( --?[a-z-]+)*"
)
_SYSTEM_FOLDER = re.compile(
    r"/(bin|boot|dev|etc|home|lib\w*|media|mnt|nix|opt|private|proc|root|run|sbin|snap|srv|sys|tmp|usr|var|workspaces?"
    r"|[A-Z]\w*|[a-z]|[^/]*[*?][^/]*)(/|$)"
)
_FOLDER_NAME = re.compile(
    r"[a-z_][a-z0-9_-]+|\.(git|github|ssh|aws|gnupg|kube|opencode|codex|claude|agents|vscode|idea|venv|husky|config)"
)
_FILE_WITHOUT_EXTENSION = re.compile(
    r"(.*/)?(credentials|id_\w+|\w+_keys?|known_hosts|\w*file|gradlew|mvnw|configure|artisan|token|secret)"
    r"|(.*/)?(bin|scripts|hooks|etc|proc|dev|\.[\w-]+)/[^/]+"
)


class _Guess(NamedTuple):
    """What is wrong with a rule, and the action and the pattern that it seems to mean."""

    problem: str
    action: str
    resource: str


def suspect(rule: Rule, whole: Sequence[Rule], actions: Actions) -> Iterator[Finding]:
    """A warning if `whole`, the agent's list, would decide otherwise with the rule as it seems to be meant."""
    guess = _other_syntax(rule, actions) or _command(rule, actions) or _path(rule)
    if guess is None:
        yield from _chained(rule, whole, actions)
        return
    meant = rule._replace(action=guess.action, resource=guess.resource)
    as_meant = [meant if each == rule else each for each in whole]
    action, example = guess.action.replace("*", "x"), re.sub(r"\*+|\?", "x", guess.resource)
    effect = decide(whole, action, example).effect
    if effect != decide(as_meant, action, example).effect:
        message = f"{rule} misses what it seems to mean: {action} on {example!r} gets {effect}. {guess.problem}"
        yield codes.RULE_NEVER_MATCHES.warning(message, rule.file, rule.line)


def _other_syntax(rule: Rule, actions: Actions) -> _Guess | None:
    action, resource = rule.action, rule.resource
    if call := _TOOL_CALL.fullmatch(action) or _TOOL_CALL.fullmatch(resource):
        tool = call[1].lower()
        action = actions.other_names.get(tool, tool)
        resource = call[2].replace(":*", " *").removeprefix("./")
        return _Guess(f'Tool(pattern) is another tool\'s syntax. Write "{resource}" under `{action}`', action, resource)
    if action.startswith("mcp__"):
        action = action.removeprefix("mcp__").replace("__", "_")
        return _Guess(f"An MCP tool's action is SERVER_TOOL. Write `{action}`", action, resource)
    if action == "webfetch" and resource.startswith("domain:"):
        url = f"https://{resource.removeprefix('domain:')}/*"
        return _Guess(f'`domain:` is another tool\'s syntax. Write "{url}"', action, url)
    if action in (*PATH_ACTIONS, actions.shell) and _REGEX.search(resource):
        return _Guess("A pattern is not a regular expression: only * and ? are special", action, _as_glob(resource))
    return None


def _as_glob(expression: str) -> str:
    """Roughly, and with the first of each choice."""
    text = re.sub(r"\(([^|()]*)\|[^()]*\)", r"\1", expression.removeprefix("^").removesuffix("$"))
    text = re.sub(r"\[(\w)[^\]]*\]\+?", r"\1", text)
    text = re.sub(r"\\s[+*]", " ", text)
    return re.sub(r"\.[*+]|\\[dw][+*]", "*", text).replace("\\", "")


def _command(rule: Rule, actions: Actions) -> _Guess | None:
    action, resource = rule.action, rule.resource
    if action != actions.shell:
        return None
    prefix = _PREFIX_WITH_COLON.fullmatch(resource)
    if prefix and not _TASK.fullmatch(prefix[1]):
        return _Guess(f'`:*` is another tool\'s syntax. Write "{prefix[1]} *"', action, f"{prefix[1]} *")
    if _CHOICE.search(resource) and resource.endswith("*"):
        return _Guess("{a,b} is not expanded. Write one rule for each", action, _CHOICE.sub(r"\1", resource))
    if rule.effect != "allow" and _NEEDS_ARGUMENTS.fullmatch(resource):
        return _Guess(f'Without a star it matches no arguments. Write "{resource} *"', action, f"{resource} *")
    return None


def _chained(rule: Rule, whole: Sequence[Rule], actions: Actions) -> Iterator[Finding]:
    """A limit on a pipeline or a list of commands, each of which is allowed."""
    if rule.action != actions.shell or rule.effect == "allow" or not _CHAINED.fullmatch(rule.resource):
        return
    commands = [part.strip().replace("*", "x") or "x" for part in re.split(r"\|\|?|&&|;", rule.resource)]
    if all(decide(whole, rule.action, command).effect == "allow" for command in commands):
        message = f"{rule} misses what it seems to mean: each command of a line is matched by itself. Name one command"
        yield codes.RULE_NEVER_MATCHES.warning(message, rule.file, rule.line)


def _path(rule: Rule) -> _Guess | None:
    action, resource = rule.action, rule.resource
    if action not in PATH_ACTIONS:
        return None
    if action == "external_directory":
        if is_literal(resource):
            inside = f"{resource.rstrip('/')}/*"
            return _Guess(f'OpenCode asks about a folder as FOLDER/*. Write "{inside}"', action, inside)
        return None
    if resource.startswith("/") and not _SYSTEM_FOLDER.match(resource):
        return _Guess("A path in the project is matched without a leading slash. Remove it", action, resource[1:])
    if resource.endswith("/") or _names_a_folder(resource):
        inside = f"{resource.rstrip('/').removeprefix('**/')}/*"
        return _Guess(f'A folder\'s name does not match the files in it. Write "{inside}"', action, inside)
    if resource.startswith("**/") or "/**/" in resource:
        flat = re.sub(r"(^|(?<=/))\*\*/", "", resource)
        return _Guess(f'`**/` needs a folder in its place. Add a rule for "{flat}"', action, flat)
    return None


def _names_a_folder(pattern: str) -> bool:
    return bool(_FOLDER_NAME.fullmatch(pattern.rpartition("/")[2])) and not _FILE_WITHOUT_EXTENSION.fullmatch(pattern)
