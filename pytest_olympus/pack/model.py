"""What a pack declares, as the runtimes read it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_olympus.errors import PackFault

if TYPE_CHECKING:
    from pytest_olympus.codex.reader.model import CodexPack
    from pytest_olympus.findings import Finding
    from pytest_olympus.opencode.reader.model import Agent, Command, OpenCodePack
    from pytest_olympus.opencode.reader.permissions import Decision
    from pytest_olympus.pack.config.setup import Setup
    from pytest_olympus.pack.files import PackFile
    from pytest_olympus.pack.reading import Reading
    from pytest_olympus.pack.references.model import Reference
    from pytest_olympus.pack.skills.model import Skill


@dataclass(frozen=True, repr=False)
class Pack:
    """`readings` has an entry for each runtime that the pack serves. Shared code uses those, and tests the properties.

    `declared` names each file and skill folder that was judged, and `findings` is all that was found in them.
    """

    setup: Setup
    files: tuple[PackFile, ...] = ()
    readings: Mapping[str, Reading] = field(default_factory=dict)
    declared: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    sought: frozenset[Path] = frozenset()
    """The paths and globs at which the readers looked, whether or not anything was there."""
    references: Mapping[str, tuple[Reference, ...]] = field(default_factory=dict)
    """For the file of each agent, command, skill or instruction, the files, skills and agents that its text names."""
    unpublished: tuple[PackFile, ...] = ()
    """What `files` maps from an npm package and `npm pack` leaves out. Users never get these, so no runtime does."""

    def __repr__(self) -> str:
        return f"<Pack of {len(self.files)} files in {self.source}>"

    @property
    def source(self) -> Path:
        return self.setup.source

    @property
    def opencode(self) -> OpenCodePack | None:
        """None when the pack has nothing for OpenCode."""
        return self.readings["opencode"].model if "opencode" in self.readings else None

    @property
    def codex(self) -> CodexPack | None:
        """None when the pack has nothing for Codex, or skills alone."""
        return self.readings["codex"].model if "codex" in self.readings else None

    @property
    def codex_skills(self) -> tuple[Skill, ...]:
        return tuple(self.readings["codex"].skills) if "codex" in self.readings else ()

    @property
    def agents(self) -> Mapping[str, Agent]:
        """The OpenCode agents that the pack declares or changes, by id. Codex's are in `codex.roles`."""
        return self.opencode.agents if self.opencode else {}

    @property
    def commands(self) -> Mapping[str, Command]:
        return self.opencode.commands if self.opencode else {}

    @property
    def skills(self) -> Mapping[str, Skill]:
        """The skills that any runtime loads, by id. `opencode.skills` and `codex_skills` keep them apart."""
        return {skill.id: skill for reading in reversed(list(self.readings.values())) for skill in reading.skills}

    @cached_property
    def findings_by_file(self) -> Mapping[str | None, list[Finding]]:
        """Each finding under the `declared` file or folder that it is in, or else under None."""
        groups: dict[str | None, list[Finding]] = {None: [], **{name: [] for name in self.declared}}
        for finding in self.findings:
            name = finding.file
            while name is not None and name not in groups:
                name = name.rpartition("/")[0] or None
            groups[name].append(finding)
        return groups

    def decide(self, agent: str, action: str, resource: str) -> Decision:
        """OpenCode's answer, and the rule that gives it. Raises `PackFault` if there is no such agent."""
        if self.opencode is None:
            raise PackFault("The pack has no OpenCode files, and Codex roles have no permission rules.")
        return self.opencode.decide(agent, action, resource)

    def place(self, project: Path, home: Path) -> None:
        """Copy the pack to where the runtimes read it."""
        for file in self.files:
            file.place(project, home)
