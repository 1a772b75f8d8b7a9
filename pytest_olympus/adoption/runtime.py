"""What `init` and `doctor` ask of a runtime. Each runtime's package has an `Adoption`, in `adoption.py`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pytest_olympus.adoption.checkout import Checkout
    from pytest_olympus.adoption.package import Package
    from pytest_olympus.pack.config.model import Config
    from pytest_olympus.pack.model import Pack


class MeantFor(NamedTuple):
    """The lines of a runtime that a pack seems to be meant for, and a sentence that says why."""

    lines: list[str]
    why: str
    is_sure: bool = False


class Adoption:
    """Every answer has a default, which is that the runtime adds nothing."""

    version_files: Mapping[str, str] = {}
    """Its manifests that state a pack's version, each with the key."""
    agent_marks: tuple[str, ...] = ()
    """Words that a script must write to make one of its agents."""
    home_mentions: tuple[str, ...] = ()
    """Patterns for the words with which a script refers to its home folder."""

    def home_folders(self, checkout: Checkout) -> Iterable[str]:
        """The folders, each with its slash, that look like its home folder."""
        return ()

    def loose_agents(self, checkout: Checkout, at_root: Pack) -> dict[str, str]:
        """`files` for agents that lie where it does not read them, unless the root has agents in place."""
        return {}

    def published_skills(self, checkout: Checkout) -> dict[str, str]:
        """`files` for the skills that a manifest of its own names."""
        return {}

    def as_plugin(self, checkout: Checkout, package: Package, config: Config) -> Config | None:
        """The config with the package mapped in, if the package is itself one of its plugins."""
        return None

    def marketplace(self, checkout: Checkout) -> str | None:
        """The folder from which users would install plugins with its own commands."""
        return None

    def plugins_come_by_name(self, checkout: Checkout, package: Package, pack: Pack) -> bool:
        """Whether the pack's plugins are all the package's, which the README has users add to the runtime by name."""
        return False

    def meant_for(self, pack: Pack, package: Package) -> MeantFor | None:
        return None

    def version_reply(self, version: str) -> str:
        """What that release prints for `--version`."""
        return f"{version}\n"

    def may_be_agent(self, checkout: Checkout, name: str) -> bool:
        return False

    def agent_files(self, pack: Pack) -> int:
        """How many files of the pack declare its agents, whether they load or not."""
        return 0

    def counts(self, pack: Pack) -> dict[str, int]:
        """How many parts of each kind it finds in the pack, skills aside. Its agents come first."""
        return {}

    def external_parts(self, pack: Pack) -> list[str]:
        """The parts that need the network."""
        return []

    def never_judged(self, pack: Pack) -> dict[str, list[str]]:
        """The external parts that no check judges even with `external: run`, by their kind."""
        return {}
