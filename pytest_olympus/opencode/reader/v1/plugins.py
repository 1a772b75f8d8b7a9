"""The plugins that 1.x would try to load: each file of a plugins folder, and those that a config names."""

from __future__ import annotations

import posixpath
import re
from dataclasses import replace

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader import advice, plugins
from pytest_olympus.opencode.reader.config_file import ConfigFile
from pytest_olympus.opencode.reader.model import Plugin
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, Scope
from pytest_olympus.pack.tree import Tree

_REACHES_AGENTS = re.compile(rb"\bconfig[\"']?\s*[:(]|\bpermission\.ask\b")
_V2_ENTRY = re.compile(rb"\bsetup\s*[:(,}]")
_OBJECT = rb"\s+(?:[\w.]*define\w*)?\(?\s*\{"
_DATA = rb"""(?::[^=\n]{1,100})?\s*=\s*(?:["'\[\d/]|new (?:Set|Map|RegExp)\b|true\b|false\b)"""
_DECLARED_DATA = re.compile(rb"^(export )?(?:const|let|var) ([\w$]+)" + _DATA, re.MULTILINE)
_EXPORT_LIST = re.compile(rb"^export\s*\{([^{}]{1,4000})\}(?!\s*from\b)", re.MULTILINE)
_OTHER_MODULE = re.compile(rb"""\bfrom\s*["'](?!node:)""")
_V1_ENTRY = re.compile(rb"(?<![.\w])server[\"']?\s*[:(,}]")


def folder_plugins(tree: Tree, scope: Scope, folder: str, findings: list[Finding], declared: list[str]) -> list[Plugin]:
    found = []
    for dest, files in plugins.folder_entries(tree, scope, folder).items():
        if files[0].dest == dest and dest.endswith((".js", ".ts")):
            declared.append(files[0].name)
            found += _file_plugin(files[0], findings)
    return found


def unloaded_folders(tree: Tree, scope: Scope, folder: str, loaded: list[Plugin], declared: list[str]) -> list[Finding]:
    """The folders that 2.x would load as plugins. Beside a plugin that does load, one may be that plugin's library."""
    findings = []
    places = {(plugin.scope, plugin.dest or "") for plugin in loaded}
    beside_a_plugin = any(place[0] == scope and place[1].startswith(f"{folder}/plugin") for place in places)
    for dest, files in plugins.folder_entries(tree, scope, folder).items():
        plugin = plugins.folder_plugin(files, dest) if files[0].dest != dest else None
        if plugin and plugin.server and (scope, dest) not in places:
            declared.append(plugin.name)
            report = codes.PLUGIN_DROPPED.warning if beside_a_plugin else codes.PLUGIN_DROPPED.error
            message = "OpenCode loads only the files at the top of a plugins folder. List this folder under `plugin`"
            findings.append(report(message, plugin.file))
    return findings


def configured_plugins(config: ConfigFile, tree: Tree, findings: list[Finding]) -> list[Plugin]:
    source = config.source
    found = []
    for target, line in config.plugins:
        if not target.startswith((".", "/", "file://")):
            found.append(Plugin(target, source.name, line, source.scope))
            continue
        place = tree.locate(target.removeprefix("file://"), source.scope, posixpath.dirname(source.dest))
        files = tree.pull(*place, "opencode") if place else []
        if place and (file := tree.get(*place)):
            found += (replace(plugin, file=source.name, line=line) for plugin in _file_plugin(file, findings))
        elif place and files and (plugin := plugins.folder_plugin(files, place[1])):
            changes_agents = plugins.mentions(files, _REACHES_AGENTS)
            found.append(replace(plugin, file=source.name, line=line, changes_agents=changes_agents))
        else:
            found += plugins.missing_plugin(config, target, line, place, tree, findings)
    return found


def _file_plugin(file: PackFile, findings: list[Finding]) -> list[Plugin]:
    if _has_only_v2_export(file):
        message = f"its default export has `setup` but no `server`, so it fails to load. {advice.PLUGIN_FOR_BOTH}"
        findings.append(codes.PLUGIN_DROPPED.error(message, file.name, 1))
        return []
    if exported := _exported_data(file):
        name, line = exported
        message = f"it exports {name}, which is not a function, so it fails to load. Move that to another module"
        findings.append(codes.PLUGIN_DROPPED.error(message, file.name, line))
        return []
    changes_agents = plugins.mentions([file], _REACHES_AGENTS)
    return [Plugin(file.name, file.name, None, file.scope, file.dest, changes_agents=changes_agents)]


def _has_only_v2_export(file: PackFile) -> bool:
    """Whether the text leaves no doubt that the default export is an object with `setup`, and without `server`."""
    try:
        code = plugins.code_of(file)
    except InputError:
        return False
    if _V1_ENTRY.search(code) or not _V2_ENTRY.search(code):
        return False
    named = re.search(rb"^export default (\w+);?\s*$", code, re.MULTILINE)
    start = rb"const %b(?:: [\w.]+)? =" % named[1] if named else rb"^export default"
    return re.search(start + _OBJECT, code, re.MULTILINE) is not None


def _exported_data(file: PackFile) -> tuple[str, int] | None:
    """The name and line of an export that is plainly no function.

    1.x takes every export for a plugin, unless the default one is an object with `server`.
    """
    try:
        code = plugins.code_of(file)
    except InputError:
        return None
    may_have_server = _V1_ENTRY.search(code) or _OTHER_MODULE.search(code)
    if may_have_server and plugins.has_default_export(code) and not plugins.exported_function(code):
        return None
    listed: set[bytes] = set()
    for exports in _EXPORT_LIST.finditer(code):
        listed.update(re.findall(rb"(?:^|,)\s*([\w$]+)", exports[1]))
    for declaration in _DECLARED_DATA.finditer(code):
        if declaration[1] or declaration[2] in listed:
            if code.count(b"`", 0, declaration.start()) % 2:
                return None  # it may be text in a template
            return declaration[2].decode(), plugins.line_at(code, declaration.start())
    return None
