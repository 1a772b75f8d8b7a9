"""Recognises what is OpenCode's in a checkout that has no olympus.yaml yet."""

from __future__ import annotations

import glob
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase

from msgspec.structs import replace

from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.adoption.layout import FOLDER, are_variants, first_places
from pytest_olympus.adoption.package import Package
from pytest_olympus.adoption.runtime import Adoption, MeantFor
from pytest_olympus.formats.node_modules import import_closure
from pytest_olympus.opencode import versions
from pytest_olympus.opencode.reader.model import OpenCodePack
from pytest_olympus.pack.config.model import Config
from pytest_olympus.pack.model import Pack

_HOME = rf"({FOLDER}*(?:\.config/opencode/)?)(?:(?:agent|command|skill|plugin)s?/.+|opencode\.jsonc?)"
_AGENT = re.compile(
    r"^(?:mode: *[\"']?(?:subagent|primary|all)|permissions?:|temperature:|tools:\s*\n +[\w\"'*-]+: *(?:true|false))",
    re.MULTILINE,
)
_CLAUDE_SETTING = re.compile(r"^(?:model: *[\"']?(?:opus|sonnet|haiku|inherit)[\"']?\s*$|tools: *[A-Z])", re.MULTILINE)
_PLUGIN_APIS = {"@opencode-ai/plugin", "@opencode/plugin"}
_ADDS_A_PLUGIN = re.compile(r'\bopencode plugin |"plugins?" *: *\[')


class OpenCodeAdoption(Adoption):
    agent_marks = ("mode: subagent",)
    home_mentions = (r"\.config\W{1,6}opencode", "XDG_CONFIG_HOME")

    def home_folders(self, checkout: Checkout) -> Iterator[str]:
        found = [(match[1], match[0]) for match in checkout.matching(_HOME)]
        configured = {folder for folder, name in found if name.removeprefix(folder).startswith("opencode.json")}
        with_parts = (folder for folder, name in found if "/" in name.removeprefix(folder))
        for folder in first_places(
            f for f in with_parts if f in configured or posixpath.basename(f[:-1]) == "opencode"
        ):
            # Beside a .opencode/, a config is a project's. The folders next to it are its sources or another tool's.
            if not any(name.startswith(f"{folder}.opencode/agent") for name in checkout.names):
                yield folder

    def loose_agents(self, checkout: Checkout, at_root: Pack) -> dict[str, str]:
        if any(agent.file and agent.file.endswith(".md") for agent in at_root.agents.values()):
            return {}
        return _loose_parts(checkout)

    def as_plugin(self, checkout: Checkout, package: Package, config: Config) -> Config | None:
        entry = _plugin_entry(package)
        if entry is None:
            return None
        is_built = entry not in checkout.names and "build" in package.scripts
        if not (entry in checkout.names or is_built or _is_published_as_it_is(package)):
            return None
        name = re.sub(r"[^\w-]", "-", str(package.data.get("name") or "plugin").rpartition("/")[2])
        files = dict.fromkeys(map(glob.escape, _shipped(checkout, package, entry)), f".opencode/plugins/{name}")
        prepare = package.build if is_built else None
        return replace(config, files=files | config.files, prepare=prepare, package=".")

    def plugins_come_by_name(self, checkout: Checkout, package: Package, pack: Pack) -> bool:
        entry = _entry(package)
        if not (entry and pack.opencode and _ADDS_A_PLUGIN.search(checkout.text("README.md"))):
            return False
        own = {"package.json", *_imported(checkout, entry)}
        files = {plugin.file for plugin in pack.opencode.plugins if not plugin.external}
        return bool(files) and files <= own

    def meant_for(self, pack: Pack, package: Package) -> MeantFor | None:
        if not pack.opencode:
            return None
        line_1, line_2 = pack.opencode.as_release(versions.READ_AS["1"]), pack.opencode
        if _plugin_entry(package):
            # What a package exports is known only once it is built and run.
            if "@opencode/plugin" in _dependencies(package):
                return None
            return MeantFor(["1"], "The package depends only on the plugin library of OpenCode 1.")
        if _has_only_v1_code(line_1, line_2):
            why = "Its plugins or tools load only in OpenCode 1. Add 2, which RUNTIME needs, once they are ported."
            return MeantFor(["1"], why, is_sure=True)
        if _faults(line_1) - _faults(line_2):
            return MeantFor(["2"], "OpenCode 1 would not load all of this pack. Add 1 to see why.")
        return MeantFor(["1", "2"], "OpenCode 1 reads this pack too. With this key, FAST keeps it so.")

    def agent_files(self, pack: Pack) -> int:
        return len({*(agent.file for agent in pack.agents.values()), *pack.opencode.dropped}) if pack.opencode else 0

    def counts(self, pack: Pack) -> dict[str, int]:
        if not pack.opencode:
            return {}
        agents = {*pack.agents, *pack.opencode.dropped}
        return {"OpenCode agent": len(agents), "command": len(pack.commands), "plugin": len(pack.opencode.plugins)}

    def external_parts(self, pack: Pack) -> list[str]:
        return [f"{part.kind} {part.name}" for part in pack.opencode.external] if pack.opencode else []


ADOPTION = OpenCodeAdoption()


def _has_only_v1_code(line_1: OpenCodePack, line_2: OpenCodePack) -> bool:
    """Whether the pack has code for line 1, and none that is for line 2."""
    has_v1_code = line_1.tools or any(not plugin.external for plugin in line_1.plugins)
    return bool(has_v1_code) and all(plugin.external for plugin in line_2.plugins)


def _faults(model: OpenCodePack) -> set[str]:
    return {finding.place for finding in model.findings if not finding.warning}


def _dependencies(package: Package) -> set[str]:
    kinds = ("dependencies", "peerDependencies", "devDependencies")
    return {name for kind in kinds for name in package.table(kind)}


def _entry(package: Package) -> str | None:
    """The file that OpenCode loads for a user who names the package as a plugin."""
    exports = package.table("exports")
    entry = exports.get("./server") or exports.get(".") or package.data.get("main")
    if isinstance(entry, dict):
        entry = entry.get("import") or entry.get("default")
    return entry.removeprefix("./") if isinstance(entry, str) else None


def _plugin_entry(package: Package) -> str | None:
    """Its entry, if the package is a plugin that does not already lie in a plugins folder."""
    entry = _entry(package)
    if not entry or _PLUGIN_APIS.isdisjoint(_dependencies(package)):
        return None
    return entry if re.fullmatch(r"(?!plugins?/)\w[\w.-]*(?:/\w[\w.-]*)*", entry) else None


def _imported(checkout: Checkout, entry: str) -> list[str]:
    """The entry, and the files that its imports lead to."""
    imports = import_closure([entry], checkout.names, lambda name: checkout.text(name).encode())
    return [entry, *(each.found for each in imports if each.found)]


def _is_published_as_it_is(package: Package) -> bool:
    """Whether it lists files to publish, and npm runs nothing that might make them. A missing entry is then a fault."""
    has_list = "files" in package.data and not package.data.get("private")
    return has_list and {"prepack", "prepare", "prepublish", "prepublishOnly"}.isdisjoint(package.scripts)


def _shipped(checkout: Checkout, package: Package, entry: str) -> list[str]:
    """The top files and folders that the plugin may need: those that it imports, and those listed to be packed."""
    needed = ["package.json", *_imported(checkout, entry)]
    listed = package.data.get("files")
    for pattern in listed if isinstance(listed, list) else ():
        top = posixpath.normpath(str(pattern)).lstrip("/").partition("/")[0]
        needed += [name for name in checkout.names if fnmatchcase(name.partition("/")[0], top)]
    return list(dict.fromkeys(name.partition("/")[0] for name in needed))


def _loose_parts(checkout: Checkout) -> dict[str, str]:
    """Claude Code's agents lie in such folders too, so one of them must use a key that is OpenCode's own."""
    found = list(checkout.matching(rf"({FOLDER}*?)agents?/.+\.md"))
    ours = [m for m in found if _AGENT.search(_frontmatter(checkout.text(m[0])))]
    if not ours:
        return {}
    [(folder, _)] = Counter(m[1] for m in ours).most_common(1)
    at = re.escape(folder)
    files = _named_by_folder(checkout, folder, [m[0] for m in ours if m[1] == folder])
    kinds = "command|skill|plugin" if files else "agent|command|skill|plugin"
    names = [m[1] for m in checkout.matching(rf"{at}((?:{kinds})s?)/.+")]
    skills = [m[1] for m in checkout.matching(rf"{at}skills?/(?:.+/)?([^/]+)/SKILL\.md")]
    if are_variants(skills):
        names = [name for name in names if not name.startswith("skill")]
    tools = checkout.matching(rf"{at}(tools?)/[^/]+\.[jt]s")
    names += [m[1] for m in tools if "@opencode-ai/plugin" in checkout.text(m[0])]
    foreign = [m[0] for m in found if _is_claude_agent(checkout.text(m[0]))]
    for name in first_places(names):
        files |= _all_but(checkout, f"{folder}{name}", f".opencode/{name}", foreign)
    return files


def _is_claude_agent(text: str) -> bool:
    """It has the `name` that Claude Code requires, a model or tools in that tool's form, and no key of OpenCode's."""
    head = _frontmatter(text)
    return "\nname:" in head and bool(_CLAUDE_SETTING.search(head)) and not _AGENT.search(head)


def _all_but(checkout: Checkout, folder: str, dest: str, left_out: list[str]) -> dict[str, str]:
    """`files` for what a folder holds, with as few entries as leave those files out."""
    if not any(name.startswith(f"{folder}/") for name in left_out):
        return {f"{glob.escape(folder)}/*": dest}
    files: dict[str, str] = {}
    for match in checkout.matching(rf"{re.escape(folder)}/([^/]+)(/.+)?"):
        name, is_in_subfolder = match[1], bool(match[2])
        if is_in_subfolder:
            files |= _all_but(checkout, f"{folder}/{name}", f"{dest}/{name}", left_out)
        elif match[0] not in left_out:
            files[glob.escape(match[0])] = dest
    return files


def _named_by_folder(checkout: Checkout, folder: str, agents: list[str]) -> dict[str, str]:
    """If each agent is an `agents/NAME/agent.md`, it is meant to be installed as NAME.md. Only a plain name can be."""
    found = checkout.matching(rf"{re.escape(folder)}agents?/([^/]+)/(?i:agent)\.md")
    files = {m[0]: f".opencode/agents/{m[1]}.md" for m in found if glob.escape(m[0]) == m[0]}
    return files if files.keys() >= set(agents) else {}


def _frontmatter(text: str) -> str:
    parts = text.split("---", 2)
    return parts[1] if len(parts) == 3 else ""
