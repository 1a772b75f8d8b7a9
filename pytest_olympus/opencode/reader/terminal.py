"""The settings of OpenCode 2's terminal client, which lie in the global cli.json alone."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import read_bytes
from pytest_olympus.formats.jsonc import parse_jsonc
from pytest_olympus.formats.lines import Items, Table
from pytest_olympus.opencode.layout import HOME_FOLDER
from pytest_olympus.opencode.reader.frontmatter import decode
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.tree import Tree


def settings_file(tree: Tree) -> PackFile | None:
    """Where there is no cli.json, OpenCode makes one from the global tui.json."""
    return tree.get("home", f"{HOME_FOLDER}/cli.json") or tree.get("home", f"{HOME_FOLDER}/tui.json")


def judge_settings(file: PackFile, tree: Tree) -> Iterator[Finding]:
    """The plugins that it names are added to `tree`."""
    try:
        settings, _ = parse_jsonc(decode(read_bytes(file.path)))
        if not isinstance(settings, Table):
            raise InputError("it must be one JSON object", line=1)
    except InputError as error:
        yield codes.CONFIG_DROPPED.error(f"OpenCode ignores this file: {error.problem}", file.name, error.line)
        return
    if "plugin" in settings and file.dest.endswith("/cli.json"):
        message = "`plugin` has no effect in cli.json. Write `plugins`"
        yield codes.SETTING_LOST.error(message, file.name, settings.lines["plugin"])
    plugins = settings.get("plugins")
    for entry, line in plugins.entries() if isinstance(plugins, Items) else ():
        target = entry.get("package") if isinstance(entry, dict) else entry
        if isinstance(target, str) and target.startswith("./"):
            place = tree.locate(target, "home", HOME_FOLDER)
            if place and not tree.pull(*place, "opencode"):
                message = f"the pack has no plugin at {target}. A relative path starts at this file"
                yield codes.REFERENCE_MISSING.error(message, file.name, line)
