"""Finds the tokens in command rules that no word of a command is likely to equal."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping

from pytest_olympus.codex.reader import codes
from pytest_olympus.findings import Finding

# An argument of theirs is often text with spaces or stars in it.
_TAKE_TEXT = ("echo", "printf", "ssh", "grep", "rg", "sed", "awk", "jq", "eval", "watch")
_PLAIN_WORDS = re.compile(r"[\w\s./:=@~*+|&-]+")
_PATH = re.compile(r"(/|~|[A-Za-z]:[\\/])(?!.* -)")
_TEXT_OPTION = re.compile(r"-[a-z]*[cem]|/[cC]|--?(i?name|path|[cC]ommand|message|title|body|format|eval|[gG]lob|[gH])")


def suspect_tokens(text: str, file: str) -> Iterator[Finding]:
    """Starlark's syntax is a part of Python's. A file that does not parse is left to Codex, in RUNTIME."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    variables = {}
    for statement in module.body:
        if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            variables[statement.targets[0].id] = statement.value
    for node in ast.walk(module):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "prefix_rule":
            patterns = [*node.args[:1], *(keyword.value for keyword in node.keywords if keyword.arg == "pattern")]
            for pattern in patterns:
                yield from _judge_pattern(pattern, variables, file)


def _judge_pattern(pattern: ast.expr, variables: Mapping[str, ast.expr], file: str) -> Iterator[Finding]:
    previous: list[str] = []
    for position in _items(pattern, variables):
        tokens = []
        for choice in _items(position, variables):
            if isinstance(choice, ast.Constant) and isinstance(choice.value, str):
                tokens.append(choice.value)
                if problem := _problem(choice.value, previous):
                    yield codes.RULE_NEVER_MATCHES.warning(problem, file, choice.lineno)
        previous += tokens[:1]


def _items(node: ast.expr, variables: Mapping[str, ast.expr]) -> list[ast.expr]:
    """The items of a list, or else the value alone."""
    if isinstance(node, ast.Name):
        node = variables.get(node.id, node)
    if isinstance(node, ast.List):
        return node.elts
    return [node]


def _problem(token: str, previous: list[str]) -> str | None:
    if previous and (previous[0] in _TAKE_TEXT or _TEXT_OPTION.fullmatch(previous[-1])):
        return None
    if not _PLAIN_WORDS.fullmatch(token):
        return None
    words = token.split()
    if words and words != [token] and not _PATH.match(token):
        apart = ", ".join(json.dumps(word, ensure_ascii=False) for word in words)
        return f"each token is compared with one word of a command, so {token!r} misses those words. Write {apart}"
    if "*" in token:
        return f"a token has no wildcards, so {token!r} matches only itself. A rule already covers all that follows it"
    return None
