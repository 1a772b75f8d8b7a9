"""Finds the programs of a checkout that may install its pack."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import tomli

from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.adoption.layout import FOLDER
from pytest_olympus.adoption.package import Package
from pytest_olympus.adoption.scripts import RUNNERS, command_for, scripts_named

_FOR_CONTRIBUTORS = re.compile(r"[-_](?:git[-_]?hooks|tests?|dev)\.\w+$")


@dataclass(frozen=True)
class Program:
    """`name` is what its documents call it. `text` is that of `file`, and of the scripts that it hands over to.

    `prepare` fetches its dependencies, or builds it. `verb` is the subcommand with which a guide has it install.
    """

    name: str
    file: str
    command: list[str]
    text: str
    env: dict[str, str] = field(default_factory=dict)
    prepare: list[list[str]] = field(default_factory=list)
    verb: str = ""

    def mentions(self, word: str) -> bool:
        return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", self.text) is not None

    def has_subcommand(self, word: str) -> bool:
        """As a parser's string, or as a shell's `case`."""
        return re.search(rf"""["']{word}["']|^\s*{word}\)""", self.text, re.MULTILINE) is not None


def installer_programs(checkout: Checkout, root: str) -> list[Program]:
    """The likeliest first."""
    folders = "scripts?|bin|install|tools"
    folders += f"|{re.escape(root)}(?:/(?:{folders}))?"
    scripts = scripts_named(checkout, folders, r"install|setup(?!\.py)|bootstrap")
    found = [_script(checkout, name) for name in scripts]
    found += _told_to_install(checkout)
    found += (_script(checkout, name) for name in _named_installers(checkout))
    found = [program for program in found if not _FOR_CONTRIBUTORS.search(program.file)]
    for package in (Package(checkout, root), *_packages_told_to_install(checkout)):
        found += _package_programs(checkout, package)
    found += _python_programs(checkout)
    if re.search(r"^install *:", checkout.text("Makefile"), re.MULTILINE):
        found.append(Program("make install", "Makefile", ["make", "-C", "{source}", "install"], ""))
    by_file: dict[str, Program] = {}
    for program in found:
        by_file.setdefault(program.file, program)
    return list(by_file.values())


def _script(checkout: Checkout, file: str) -> Program:
    text = checkout.text(file)
    stem = posixpath.splitext(file)[0]
    # A one-liner's shell script often only starts its namesake in another language.
    for ending in RUNNERS:
        if stem + ending != file and posixpath.basename(stem) + ending in text:
            text += checkout.text(stem + ending)
    return Program(posixpath.basename(file), file, command_for(file), text)


def _told_to_install(checkout: Checkout) -> Iterator[Program]:
    """Scripts of any name that the README, or a guide that it names, runs with `install` or a word like it."""
    readme = checkout.text("README.md")
    guides = checkout.matching(rf"{FOLDER}*(?:docs/)?(?i:install|installation|setup|bootstrap)\.md")
    for text in (readme, *(checkout.text(guide[0]) for guide in guides if guide[0] in readme)):
        for match in re.finditer(r"(?:\.?/)?([\w./-]{1,200}\.\w{2,3}) (install|bootstrap)\b", text):
            if match[1] in checkout.names and posixpath.splitext(match[1])[1] in RUNNERS:
                yield replace(_script(checkout, match[1]), verb=match[2])


def _packages_told_to_install(checkout: Checkout) -> Iterator[Package]:
    """The packages in subfolders that the README runs by name with `install`, as in `npx NAME install`."""
    told = re.findall(r"\b(?:npx|bunx|dlx) +(?:-\S+ +)?(@?[\w./-]+)(?:@\S+)? +install\b", checkout.text("README.md"))
    if not told:
        return
    for match in checkout.matching(rf"({FOLDER}+)package\.json"):
        package = Package(checkout, match[1].removesuffix("/"))
        if package.data.get("name") in told:
            yield package


def _named_installers(checkout: Checkout) -> Iterator[str]:
    """Install scripts in any folder, if the README names them with that folder."""
    readme = checkout.text("README.md")
    for name in scripts_named(checkout, f"{FOLDER}*[^/]+", "install"):
        if "/".join(name.split("/")[-2:]) in readme:
            yield name


def _package_programs(checkout: Checkout, package: Package) -> Iterator[Program]:
    for file in package.programs:
        if posixpath.splitext(file)[1] in RUNNERS:
            program = _script(checkout, file)
            # One that is not built yet is known only by its likely source.
            text = program.text or checkout.text(re.sub(r"\b(?:dist|build|lib)/(.+)\.\w+", r"src/\1.ts", file))
            name = str(package.data.get("name") or program.name)
            yield replace(program, name=name, text=text, prepare=package.prepare_for(file))


def _python_programs(checkout: Checkout) -> Iterator[Program]:
    """The console scripts of pyproject.toml that have an `install` command, and that run as a module."""
    try:
        scripts = dict(tomli.loads(checkout.text("pyproject.toml"))["project"]["scripts"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return
    for name, entry in scripts.items():
        module = str(entry).partition(":")[0]
        package = module.partition(".")[0]
        for folder in ("", "src/"):
            file = f"{folder}{module.replace('.', '/')}.py"
            env = {"PYTHONPATH": f"{{source}}/{folder}".rstrip("/")}
            program = Program(name, file, ["{python}", "-m", package], checkout.text(file), env)
            if f"{folder}{package}/__main__.py" in checkout.names and program.has_subcommand("install"):
                yield program
