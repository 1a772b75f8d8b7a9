"""What a plugin's code may do. Code that we cannot read may do anything."""

from __future__ import annotations

import re

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.formats.node_modules import import_closure
from pytest_olympus.opencode.reader.model import Plugin
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.references.model import text_of

_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
# The module that is imported may lie outside the plugin's own files.
_IMPORTS = rb"""\b(?:require|import)\s*\(|\b(?:from|import)\s*["'](?!@opencode/|node:)"""
_WATCHES_SESSIONS = re.compile(rb"\b(?:hook|subscribe)\b|" + _IMPORTS)
_READS_PARTS = re.compile(
    rb"""["']node:|\bBun\b|\b(?:agent|command|skill)\s*\.\s*(?:transform|list|get)\b|""" + _IMPORTS
)


def files_of(pack: Pack, plugin: Plugin) -> list[PackFile]:
    return [file for file in pack.files if f"{file.dest}/".startswith(f"{plugin.dest}/")]


def files_with_imports(pack: Pack, plugin: Plugin) -> list[PackFile]:
    """The plugin's files, and those of the pack that they import."""
    by_dest = {file.dest: file for file in pack.files if file.scope == plugin.scope}
    own = files_of(pack, plugin)
    scripts = [file.dest for file in own if file.dest in by_dest and _SCRIPT.search(file.dest)]
    imports = import_closure(scripts, by_dest, lambda dest: text_of(by_dest[dest]).encode())
    return list(dict.fromkeys([*own, *(by_dest[each.found] for each in imports if each.found)]))


def may_watch_sessions(pack: Pack, *, offline: bool) -> bool:
    """Whether a plugin may act on one session because of what it saw in another."""
    return _any_may(pack, _WATCHES_SESSIONS, offline)


def may_read_parts(pack: Pack, *, offline: bool) -> bool:
    """Whether a plugin may read a prompt, a rule or a skill's file, and act on any agent because of it."""
    return _any_may(pack, _READS_PARTS, offline)


def _any_may(pack: Pack, sign: re.Pattern[bytes], offline: bool) -> bool:
    for plugin in pack.opencode.plugins if pack.opencode else ():
        if plugin.external and not offline:
            return True
        if plugin.server and any(_may_hold(file, sign) for file in files_of(pack, plugin)):
            return True
    return False


def _may_hold(file: PackFile, sign: re.Pattern[bytes]) -> bool:
    try:
        return bool(_SCRIPT.search(file.dest) and sign.search(read_bytes(file.path)))
    except InputError:
        return True
