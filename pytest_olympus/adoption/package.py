"""What a package.json says: its scripts, its programs and how it is built."""

from __future__ import annotations

import posixpath

from pytest_olympus.adoption.checkout import Checkout

_LOCKS = {"bun.lock": "bun", "bun.lockb": "bun", "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn"}


class Package:
    def __init__(self, checkout: Checkout, folder: str = ".") -> None:
        self._checkout, self._folder = checkout, folder
        self.data = checkout.json(posixpath.normpath(f"{folder}/package.json"))
        self.scripts = list(self.table("scripts"))
        self.runner = next((runner for lock, runner in _LOCKS.items() if lock in checkout.names), "npm")

    def command(self, script: str) -> list[str]:
        return [self.runner, "run", script]

    def expanded(self, script: str) -> str:
        """The script's text, with that of each script that it runs by name."""
        scripts = self.table("scripts")
        words = str(scripts[script]).split()
        return " ".join([*words, *(str(scripts[word]) for word in words if word in scripts)])

    @property
    def build(self) -> list[list[str]]:
        """For a copy of the source, which has no node_modules."""
        install = "ci" if self.runner == "npm" and "package-lock.json" in self._checkout.names else "install"
        return [[self.runner, install], self.command("build")]

    @property
    def programs(self) -> list[str]:
        """The files under `bin` that are in the checkout, or that its build may make."""
        given = self.table("bin").values() or [self.data.get("bin")]
        names = (posixpath.normpath(f"{self._folder}/{name}") for name in given if isinstance(name, str))
        return [name for name in names if name in self._checkout.names or "build" in self.scripts]

    def prepare_for(self, program: str) -> list[list[str]]:
        """What must run in a copy of the source before one of its `programs` can."""
        install = ["npm", "install", "--ignore-scripts", "--no-save"]
        if self._folder != ".":  # with `--prefix`, npm would not read the system's settings
            install.append(f"./{self._folder}")
        if program not in self._checkout.names:
            return [install, ["npm", "run", "build", "--prefix", self._folder]]
        if self.table("dependencies"):
            return [[*install, "--omit=dev"]]
        return []

    def table(self, key: str) -> dict[str, object]:
        table = self.data.get(key)
        return table if isinstance(table, dict) else {}
