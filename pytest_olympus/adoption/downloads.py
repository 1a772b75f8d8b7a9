"""Finds the addresses from which an installer fetches its own repository."""

from __future__ import annotations

import re

from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.sandbox.git import GitError, query

_FETCHES = re.compile(r"^[^#\n]*\b(?:curl|wget|git\b.*\bclone)\b", re.MULTILINE)
_ASSIGNMENT = re.compile(
    r"""^\s*(?:export |readonly |local )?(\w+)=["']?(?:\$\{\w+:?-)?([\w./:@${}-]+?)\}?["']?\s*(?:#.*)?$""", re.MULTILINE
)
_ADDRESS = re.compile(
    r"(?P<site>https://(?:raw\.githubusercontent\.com|(?:codeload\.)?github\.com|api\.github\.com/repos)/"
    r"|git@github\.com:)(?P<repository>[\w.-]+/[\w.-]+?)(?:\.git)?(?![\w.-])(?P<rest>[^\s\"']*)"
)


def guess_downloads(checkout: Checkout, script: str) -> list[str]:
    """Another project's repository is left out, since the source cannot stand in for it."""
    text = checkout.text(script)
    if not _FETCHES.search(text):
        return []
    text = _with_variables_filled(text)
    own = _own_repositories(checkout, script, text)
    prefixes = []
    for address in _ADDRESS.finditer(text):
        if address["repository"].lower() not in own:
            continue
        prefix = address["site"] + address["repository"]
        if address["site"].startswith("https://raw."):
            prefixes.append(f"{prefix}/*")
        elif address["site"].startswith("https://api."):
            if address["rest"].startswith(("/tarball", "/zipball")):
                prefixes.append(prefix)
        else:
            prefixes.append(prefix)
    return list(dict.fromkeys(prefixes))


def _with_variables_filled(text: str) -> str:
    for name, value in _ASSIGNMENT.findall(text):
        if "$" not in value:
            text = re.sub(rf"\$(?:{name}\b|\{{{name}\}})", value, text)
    return text


def _own_repositories(checkout: Checkout, script: str, text: str) -> set[str]:
    """Those of its remotes, the one from which the script itself is offered, and one of the checkout's name."""
    try:
        remotes = query(checkout.source, "remote", "--verbose")
    except GitError:
        remotes = ""
    own = {address["repository"].lower() for address in _ADDRESS.finditer(remotes)}
    for address in _ADDRESS.finditer(text + _with_variables_filled(checkout.text("README.md"))):
        repository = address["repository"].lower()
        name = repository.partition("/")[2]
        is_named_so = checkout.source.name.lower() == name
        offers_script = address["rest"].rstrip(")`").endswith(f"/{script}")
        if is_named_so or (offers_script and not own):
            own.add(repository)
    return own
