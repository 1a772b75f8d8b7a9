"""Guesses from its text, and from the README, how an installer is called and where it installs."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from msgspec.structs import replace

from pytest_olympus.adapters import adapters
from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.adoption.downloads import guess_downloads
from pytest_olympus.adoption.programs import Program
from pytest_olympus.adoption.scripts import needed_tools
from pytest_olympus.pack.config.installer import Installer, InstallScope

_SOURCE_OPTIONS = ("--from", "--source")
_PATH_ARGUMENT = re.compile(r" (?:--from|--source|--target)[ =]\S+")
_INSTALL_COMMAND = re.compile(r"""(?:add_parser|\.command)\(\s*["']install["']|^\s*install\)""", re.MULTILINE)
_USUAL_OPTIONS = ("--all", "--yes", "--local", "--project", "--global")
_ALL = frozenset({"--all", "install-all"})
_NAMES_A_SCOPE = "global|project|local|--target"
_SHARED_HOME = r"(?:~|(?i:home\w*))\W{1,6}\.agents\b"
_TOOL_OPTIONS = ("--agent", "--tool", "--platform", "--runtime")
_NOT_AN_INSTALL = re.compile(
    r"-*(?:h|help|list|status|check|verify|doctor|version|dry-run|link|force|ref|tag"
    r"|update|upgrade|uninstall|remove|rollback|restore)"
)
_PLAIN_WORD = re.compile(r"-{0,2}\w[\w,=-]*")
_LATER_COMMANDS = {"dry_run": "dry-run", "verify": "verify", "update": "update", "uninstall": "uninstall"}


def guess_installer(checkout: Checkout, program: Program) -> Installer:
    arguments = argument_lists(checkout, program)[0]
    # With an option for each scope, the text does not show which is the default.
    if program.mentions("--global") and not re.search(_NAMES_A_SCOPE, " ".join(arguments)):
        arguments += [option for option in ("--project", "--local") if program.mentions(option)][:1]
    entry = entry_for(checkout, program, arguments)
    guessed = {key: commands[0] for key, commands in later_commands(checkout, program, entry.install).items()}
    return replace(entry, **guessed)


def entry_for(checkout: Checkout, program: Program, arguments: list[str]) -> Installer:
    return Installer(
        install=[*program.command, *arguments],
        scope=_scope(program, arguments),
        env=program.env,
        downloads=[*guess_downloads(checkout, program.file)],
        requires=needed_tools(program.command),
    )


def argument_lists(checkout: Checkout, program: Program) -> list[list[str]]:
    """Each way in which it may be told to install: as its documents show, then bare, then with a usual option.

    A call that asks for everything comes first, since a README tends to begin with one that installs a sample.
    """
    documented = list(_documented(checkout, program))
    bare = []
    if program.verb:
        bare = [program.verb]
    elif _INSTALL_COMMAND.search(program.text) or any(words[:1] == ["install"] for words in documented):
        bare = ["install"]
    if bare:
        documented = [words for words in documented if words[:1] in (bare, [f"{bare[0]}-all"])]
    options = [*_USUAL_OPTIONS, *(f"--{adapter.name}" for adapter in adapters())]
    usual = [[*bare, option] for option in options if program.mentions(option)]
    usual += ([*bare, *words] for words in _naming_a_runtime(program))
    for_all = [words for words in documented if not _ALL.isdisjoint(words)]
    # A mere mention may be another program's option, as in `git fetch --all`.
    if program.has_subcommand("--all"):
        for_all.append([*bare, "--all"])
    source = [word for option in _SOURCE_OPTIONS if program.mentions(option) for word in (option, "{source}")][:2]
    # `--target` may be the project, or else a config folder whose default is the right one.
    targets = [["--target", "{target}"], []] if program.mentions("--target") else [[]]
    lists = []
    for words in [*for_all, *documented, bare, *usual]:
        for target in targets:
            if (whole := [*words, *source, *target]) not in lists:
                lists.append(whole)
    if not program.mentions("--target"):
        # The project may be a plain argument.
        lists.append([*bare, *source, "{target}"])
    if source and bare:
        # The option for the source may belong to another subcommand.
        lists.append(bare)
    return lists


def _naming_a_runtime(program: Program) -> Iterator[list[str]]:
    """An installer that serves several tools takes the tool's name, alone or after an option."""
    option = [word for word in _TOOL_OPTIONS if program.mentions(word)][:1]
    for adapter in adapters():
        if program.has_subcommand(adapter.name):
            yield [*option, adapter.name]


def later_commands(checkout: Checkout, program: Program, install: list[str]) -> dict[str, list[list[str]]]:
    """The commands that may serve as `dry_run`, `verify`, `update` and `uninstall`, the likeliest first."""
    found: dict[str, list[list[str]]] = {}
    arguments = install[len(program.command) :]
    for key, word in _LATER_COMMANDS.items():
        if arguments[:1] == [program.verb or "install"] and program.has_subcommand(word):
            found[key] = [[*program.command, word, *arguments[1:]], [*program.command, word]]
        elif program.mentions(f"--{word}"):
            found[key] = [[*install, f"--{word}"], [*program.command, f"--{word}"]]
    # Where a second install does nothing, only a forced one shows what becomes of a user's edit.
    if program.mentions("--force") and "already installed" in program.text.lower():
        found.setdefault("update", [[*install, "--force"]])
    folder, slash, name = program.file.rpartition("/")
    if (sibling := f"{folder}{slash}un{name}") in checkout.names:
        found.setdefault("uninstall", [[*program.command[:-1], f"{{source}}/{sibling}"]])
    return found


def _documented(checkout: Checkout, program: Program) -> Iterator[list[str]]:
    """The words after its name where the README runs it, or pipes it into an interpreter."""
    call = re.compile(
        rf"(?<![\w-]){re.escape(program.name)}(?:@latest)?(?: +\| *\w+(?: +-s)?(?: +--?(?= |$))?)?(?P<rest> [^#`|&]*|$)"
    )
    text = re.sub(r"\\\r?\n\s*", "", checkout.text("README.md"))
    for block in text.split("```")[1::2]:
        for line in block.splitlines():
            match = call.search(line)
            try:
                words = shlex.split(_PATH_ARGUMENT.sub("", match["rest"])) if match else []
            except ValueError:
                continue
            is_plain = all(_PLAIN_WORD.fullmatch(word) and not _NOT_AN_INSTALL.fullmatch(word) for word in words)
            if match and is_plain:
                yield words


def _scope(program: Program, arguments: list[str]) -> InstallScope:
    told = " ".join([program.file.rpartition("/")[2], *arguments])
    if "global" in told or program.file == "Makefile":
        return "global"
    # An installer that has an option to go global does not do so without it.
    if re.search("project|local|--target", told) or program.mentions("--global"):
        return "project"
    # Nor does one whose default folder is a relative one, as in `${DIR:-.folder}`.
    if re.search(r"\$\{\w+:-\.\w+\}", program.text):
        return "project"
    homes = [_SHARED_HOME]
    for adapter in adapters():
        homes += adapter.adoption.home_mentions
    return "global" if any(re.search(pattern, program.text) for pattern in homes) else "project"
