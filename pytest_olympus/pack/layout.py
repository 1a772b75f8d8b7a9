"""Where a runtime looks for a pack's files. Each runtime's package has one `Layout`, in `layout.py`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pytest_olympus.pack.files import PackFile, Scope

_NOTHING = "(?!)"


@dataclass(frozen=True)
class SkillSearch:
    """Which files in a skills folder a runtime takes for skills."""

    finds_nested: bool = True
    follows_linked_file: bool = True
    takes_loose_files: bool = False


@dataclass(frozen=True)
class Layout:
    """A path is relative to the project or the home, and a pattern is a regular expression for a whole path."""

    places: tuple[tuple[Scope, str], ...]
    """The files and folders that it reads unasked."""
    looks_like_agent: Callable[[PackFile], bool]
    """Whether a file was meant as one of its agents or commands, wherever it lies."""
    agent_suffix: str
    agent_folders: tuple[str, ...] = ("agents",)
    """The folders of agents and commands, within a config folder."""
    borrowed: tuple[tuple[Scope, str], ...] = ()
    """Places that it reads too, but that in a checkout are there for another tool, unless `files` maps to them."""
    home_overrides: Mapping[str, str] = field(default_factory=dict)
    """Variables that move its home folder, the strongest first, each with the folder's path below the value."""

    state: str = _NOTHING
    """A pattern for what it keeps in its home folder while in use, logins among it. No pack includes that."""
    leftovers: tuple[str, ...] = ()
    """The names of files that it writes into a config folder by itself. They alone make no pack."""
    read_unasked: str = _NOTHING
    """A pattern for the entries of a config folder that it reads though nothing refers to them."""
    compared_by_effect: str = _NOTHING
    """A pattern for the files whose changes its `diff` explains."""
    notices_links: bool = False
    """Whether it treats a linked file unlike a plain one, so that a copy of the pack must keep the link."""
    skills: SkillSearch = SkillSearch()

    configs: tuple[str, ...] = ()
    """The names of its config file."""
    doubtful_configs: tuple[str, ...] = ()
    """Former names, which other programs use as well."""
    misnamed_configs: tuple[str, ...] = ()
    """What people call its config file by mistake, in a project's root."""
    mapping_hints: Mapping[str, str] = field(default_factory=dict)
    """Globs that find its agents outside its folders, each with the entry of `files` that would map them."""
