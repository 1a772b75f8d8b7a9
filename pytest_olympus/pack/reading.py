"""What a runtime makes of a pack's files. Each runtime's package has a `Reader`, in `reading.py`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from pytest_olympus.findings import Finding
    from pytest_olympus.pack.config.setup import Setup
    from pytest_olympus.pack.outlines import Outliners
    from pytest_olympus.pack.references.model import Part
    from pytest_olympus.pack.releases import Span
    from pytest_olympus.pack.skills.model import Skill
    from pytest_olympus.pack.tree import Tree


@dataclass(frozen=True)
class Reading:
    """`model` is the runtime's own view of the pack, which shared code does not look into.

    `declared` names each file and skill folder that was judged, and `included` each that is taken as it is.
    """

    model: Any
    loads: bool
    findings: Sequence[Finding] = ()
    declared: Sequence[str] = ()
    included: Sequence[str] = ()
    skills: Sequence[Skill] = ()
    parts: Sequence[Part] = ()
    """Each text that it sends to the model."""
    names: Mapping[tuple[str, str], tuple[str, ...]] = field(default_factory=dict)
    """The files of each `("agent", NAME)` and `("skill", NAME)` that it knows. A built-in one has none."""
    outliners: Callable[[], Outliners] = dict
    """Finds the files that belong to one part alone. Only a run that needs them asks."""
    may_add_names: bool = False
    """Whether a plugin or a download may bring more agents or skills."""
    by_release: Mapping[str, Mapping[Span, Reading]] = field(default_factory=dict)
    """For each line or version that the pack is meant for, its readings. Empty if the runtime knows only one."""
    releases: str | None = None
    """Those lines and versions, in words."""
    can_run: bool = True
    """Whether RUNTIME can drive the release that reads the pack so."""


class Reader(Protocol):
    def read(self, tree: Tree, setup: Setup) -> Reading:
        """A broken file is a finding, never an exception. Files that a config refers to are added to `tree`."""
