"""What a package.json says: its scripts, and whether the package is itself an OpenCode plugin."""

from __future__ import annotations

import glob
import posixpath
import re

from pytest_olympus.adoption.checkout import Checkout

_LOCKS = {"bun.lock": "bun", "bun.lockb": "bun", "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn"}
_PLUGIN_APIS = {"@opencode-ai/plugin", "@opencode/plugin"}


class Package:
    def __init__(self, checkout: Checkout, folder: str = ".") -> None:
        self._checkout, self._folder = checkout, folder
        self._data = checkout.json(posixpath.normpath(f"{folder}/package.json"))
        self.scripts = list(self._table("scripts"))
        self.runner = next((runner for lock, runner in _LOCKS.items() if lock in checkout.names), "npm")

    def command(self, script: str) -> list[str]:
        return [self.runner, "run", script]

    @property
    def build(self) -> list[str]:
        """For a copy of the source, which has no node_modules."""
        install = "ci" if self.runner == "npm" and "package-lock.json" in self._checkout.names else "install"
        return ["sh", "-c", f"{self.runner} {install} && {self.runner} run build"]

    @property
    def programs(self) -> list[str]:
        """The files under `bin` that are in the checkout."""
        given = self._table("bin").values() or [self._data.get("bin")]
        names = (posixpath.normpath(f"{self._folder}/{name}") for name in given if isinstance(name, str))
        return [name for name in names if name in self._checkout.names]

    @property
    def plugin_entry(self) -> str | None:
        """The file that OpenCode loads, if the package is a plugin that does not already lie in a plugins folder."""
        kinds = ("dependencies", "peerDependencies", "devDependencies")
        if _PLUGIN_APIS.isdisjoint(name for kind in kinds for name in self._table(kind)):
            return None
        exports = self._table("exports")
        entry = exports.get("./server") or exports.get(".") or self._data.get("main")
        entry = entry.get("import") or entry.get("default") if isinstance(entry, dict) else entry
        if not isinstance(entry, str) or not re.fullmatch(r"(?:\./)?(?!plugins?/)\w[\w.-]*(?:/\w[\w.-]*)*", entry):
            return None
        entry = entry.removeprefix("./")
        return entry if entry in self._checkout.names or "build" in self.scripts else None

    def plugin_files(self, entry: str) -> dict[str, str]:
        """`files` that put the package in a plugins folder."""
        name = re.sub(r"[^\w-]", "-", str(self._data.get("name") or "plugin").rpartition("/")[2])
        return dict.fromkeys(("package.json", glob.escape(entry.partition("/")[0])), f".opencode/plugins/{name}")

    def _table(self, key: str) -> dict[str, object]:
        table = self._data.get(key)
        return table if isinstance(table, dict) else {}
