"""The plugins that OpenCode would try to load: those in a plugins folder, and those that a config names."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.formats.javascript import without_comments
from pytest_olympus.formats.node_modules import import_closure
from pytest_olympus.opencode.reader import advice
from pytest_olympus.opencode.reader.config_file import ConfigFile
from pytest_olympus.opencode.reader.model import Plugin
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile, Scope
from pytest_olympus.pack.references.model import text_of
from pytest_olympus.pack.tree import Tree

_SCRIPT = r"\.(?:[cm]?[jt]s|[jt]sx)"
_SERVER_ENTRY = re.compile(rf"(?:index|server|server/index){_SCRIPT}|package\.json")
_TUI_ENTRY = re.compile(rf"(?:tui|tui/index){_SCRIPT}")
_REACHES_AGENTS = re.compile(rb"\bagent\s*\.\s*transform\b|\bpermission\s*\.\s*hook\b")
_DEFAULT_EXPORT = re.compile(
    rb"export\s+default\b|\bdefault\s*[,}]|\bmodule\.exports\b|\bexports\s*[.\[,=)]|\bas\s+.?default\b"
)
_EXPORTED = re.compile(rb"^export default\s+([^\n]{1,200})", re.MULTILINE)
# A first argument that is a plain word or an option may be meant for OpenCode's own command line.
_STARTS_OWN_PROGRAM = re.compile(
    rb"\b(?:spawn|execFile)(?:Sync)?\(\s*(?:process\.execPath\s*,\s*\[|\[\s*process\.execPath\s*,)"
    rb"(?!\s*(?:[\"'`][\w-]+[\"'`]|\.\.\.|\]))"
)
_EXPORTED_FLAT_OBJECT = re.compile(rb"^export default\s*\{([^{}]{1,400})\}", re.MULTILINE)
_FUNCTION = rb"(?:async\b|function\b|\([^()\n]{0,200}\)\s*=>)"


def folder_entries(tree: Tree, scope: Scope, folder: str) -> dict[str, list[PackFile]]:
    """Each file and folder at the top of a plugins folder, with the files that it consists of."""
    by_entry: dict[str, list[PackFile]] = {}
    for plugins in (f"{folder}/plugin", f"{folder}/plugins"):
        for file in tree.under(scope, plugins):
            by_entry.setdefault(f"{plugins}/{file.dest[len(plugins) + 1 :].partition('/')[0]}", []).append(file)
    return by_entry


def folder_plugins(tree: Tree, scope: Scope, folder: str, findings: list[Finding], declared: list[str]) -> list[Plugin]:
    found = []
    for dest, files in folder_entries(tree, scope, folder).items():
        is_file = files[0].dest == dest
        plugin = _file_plugin(files[0]) if is_file else folder_plugin(files, dest)
        if plugin:
            declared.append(plugin.name)
            if not is_file or _may_load(files[0], findings):
                found.append(plugin)
    return found


def configured_plugins(config: ConfigFile, tree: Tree, findings: list[Finding]) -> list[Plugin]:
    source, found = config.source, []
    for target, line in config.plugins:
        if target.startswith(("-", "opencode.")) or not target:
            continue
        if not target.startswith(("./", "../", "/", "file://")):
            found.append(Plugin(target, source.name, line, source.scope))
            continue
        place = tree.locate(target.removeprefix("file://"), source.scope, posixpath.dirname(source.dest))
        files = tree.pull(*place, "opencode") if place else []
        if place and tree.get(*place):
            # A file in a plugins folder loads from there all the same.
            loads = posixpath.basename(posixpath.dirname(place[1])) in ("plugin", "plugins")
            report = codes.PLUGIN_DROPPED.warning if loads else codes.PLUGIN_DROPPED.error
            findings.append(report(f"{target} is a file, and OpenCode takes only a folder here", source.name, line))
        elif place and files and (plugin := folder_plugin(files, place[1])):
            found.append(replace(plugin, file=source.name, line=line))
        else:
            found += missing_plugin(config, target, line, place, tree, findings)
    return found


def missing_plugin(
    config: ConfigFile, target: str, line: int, place: tuple[Scope, str] | None, tree: Tree, findings: list[Finding]
) -> list[Plugin]:
    """Report a path that leads to no plugin. It counts as one all the same while `prepare` may still make it."""
    message = f"the pack has no plugin at {target}. A relative path starts at this file"
    report = codes.REFERENCE_MISSING.error if config.is_certain(target) else codes.REFERENCE_MISSING.warning
    findings.append(report(message, config.source.name, line))
    return [Plugin(target, config.source.name, line, *place)] if place and tree.built_later else []


def _file_plugin(file: PackFile) -> Plugin | None:
    if not file.dest.endswith((".js", ".ts")):
        return None
    return Plugin(file.name, file.name, None, file.scope, file.dest, changes_agents=mentions([file], _REACHES_AGENTS))


def files_of(tree: Tree, scope: Scope, dest: str) -> list[PackFile]:
    """The files of the plugin at `dest`, and those of the pack that they import."""
    by_dest = {file.dest: file for file in tree.under(scope, "")}
    own = [name for name in by_dest if name == dest or name.startswith(f"{dest}/")]
    scripts = [name for name in own if re.search(f"{_SCRIPT}$", name)]
    imports = import_closure(scripts, by_dest, lambda name: text_of(by_dest[name]).encode())
    return [by_dest[name] for name in (*own, *(each.found for each in imports)) if name]


def scripts_given_to_opencode(tree: Tree, plugin: Plugin) -> Iterator[Finding]:
    """Where a plugin takes `process.execPath` for Node. Its other scripts may well run in Node, and are left alone."""
    if not plugin.dest:
        return
    entry = plugin.dest
    for file in tree.under(plugin.scope, plugin.dest):
        if _SERVER_ENTRY.fullmatch(file.dest.removeprefix(f"{plugin.dest}/")) and file.path.name != "package.json":
            entry = file.dest
    if not tree.get(plugin.scope, entry):
        return
    for file in dict.fromkeys(files_of(tree, plugin.scope, entry)):
        try:
            code = code_of(file)
        except InputError:
            continue
        # With BUN_BE_BUN set, OpenCode's program acts as Bun.
        if b"BUN_BE_BUN" not in code and (start := _STARTS_OWN_PROGRAM.search(code)):
            message = "in a plugin, process.execPath is OpenCode itself, so this script does not run. Start `node`"
            yield codes.PLUGIN_STARTS_RUNTIME.warning(message, file.name, line_at(code, start.start()))


def line_at(code: bytes, position: int) -> int:
    return code.count(b"\n", 0, position) + 1


def code_of(file: PackFile) -> bytes:
    """Raises `InputError` for a file that cannot be read."""
    return without_comments(read_bytes(file.path))


def mentions(files: list[PackFile], pattern: re.Pattern[bytes]) -> bool:
    """Whether any script among these files may hold the pattern."""
    try:
        return any(pattern.search(code_of(file)) for file in files if re.search(f"{_SCRIPT}$", file.dest))
    except InputError:
        return True


def folder_plugin(files: list[PackFile], dest: str) -> Plugin | None:
    inside = {file.dest.removeprefix(f"{dest}/"): file for file in files}
    server = [name for name in inside if _SERVER_ENTRY.fullmatch(name)]
    tui = [name for name in inside if _TUI_ENTRY.fullmatch(name)]
    if not server and not tui:
        return None
    entry = (server or tui)[0]
    name = inside[entry].name.removesuffix(entry).rstrip("/") or entry
    runs = bool(server) and not (tui and server == ["package.json"])
    return Plugin(name, inside[entry].name, None, files[0].scope, dest, runs, runs and mentions(files, _REACHES_AGENTS))


def _may_load(file: PackFile, findings: list[Finding]) -> bool:
    try:
        code = code_of(file)
    except InputError:
        return True  # A bundle may well be past our limit, and the runtime will judge it.
    if not has_default_export(code):
        problem, line = "it has no default export", 1
    elif export := exported_function(code):
        problem, line = "its default export is a function", line_at(code, export.start())
    elif export := _export_with_only_server(code):
        problem, line = "its default export has `server` but no `setup`", line_at(code, export.start())
    else:
        return True
    message = f"{problem}, so it fails to load, as V1 plugins do. {advice.EXPORT_PLUGIN}"
    findings.append(codes.PLUGIN_DROPPED.error(message, file.name, line))
    return False


def _export_with_only_server(code: bytes) -> re.Match[bytes] | None:
    """The default export, if it is plainly `{id, server}`."""
    export = _EXPORTED_FLAT_OBJECT.search(code)
    if not export or len(re.findall(rb"\bexport default\b", code)) != 1:
        return None
    keys = {entry.partition(b":")[0].strip() for entry in export[1].split(b",")} - {b""}
    return export if keys == {b"id", b"server"} else None


def has_default_export(code: bytes) -> bool:
    return _DEFAULT_EXPORT.search(code) is not None


def exported_function(code: bytes) -> re.Match[bytes] | None:
    """The default export, if the text leaves no doubt that it is a function. A second one may be in a string."""
    exports = list(_EXPORTED.finditer(code))
    if len(exports) != 1:
        return None
    value = exports[0][1].strip().removesuffix(b";")
    if re.fullmatch(rb"\w+", value):
        declared = rb"^(?:export )?(?:const %b(?:: \w+)? = %b|(?:async )?function %b\b)" % (value, _FUNCTION, value)
        return exports[0] if re.search(declared, code, re.MULTILINE) else None
    return exports[0] if re.match(_FUNCTION, value) else None
