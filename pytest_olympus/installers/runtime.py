"""What the installer checks ask of a runtime. Each runtime's package answers in `installing.py`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from pytest_olympus.installers.belongings import Belonging
    from pytest_olympus.installers.parts import FilesBelow, Part
    from pytest_olympus.pack.config.installer import InstallScope
    from pytest_olympus.pack.files import PackFile
    from pytest_olympus.pack.model import Pack
    from pytest_olympus.sandbox.home import Home

COMMENT = "Agreed with the team in May."
"""What a user's comment in a config says."""


class ConfigForm(NamedTuple):
    """One way to keep a config. `place` and `text` are as a belonging's, and `description` follows "a config"."""

    place: str
    text: str
    description: str


class Installing(Protocol):
    """A place is relative to the project or the home, whichever the scope installs into."""

    def parts(self, pack: Pack, files: Mapping[str, PackFile], below: FilesBelow) -> Iterable[Part]:
        """The pack's parts for this runtime, skills aside. `files` has the pack's files by name."""

    def places_for(self, name: str, scope: InstallScope) -> Iterable[str]:
        """Where a user would put an agent, a command or a skill of their own that is called `name`."""

    def shared_places(self, scope: InstallScope) -> Iterable[str]:
        """The config and instructions in which both a user and a pack write."""

    def belongings(self) -> Iterable[Belonging]:
        """What a user of the runtime has in a project and a home: each kind of part, config, logins and history."""

    def config_forms(self, scope: InstallScope, written: Mapping[str, object]) -> Iterable[Sequence[ConfigForm]]:
        """For each config, the forms to try. `written` has what a fresh install's configs say, by their place."""

    def configs_below(self, place: str) -> Iterable[str]:
        """The configs of the same scope whose keys give way to those at `place`. These places are as a belonging's."""

    def hook_commands(self, pack: Pack) -> Iterable[str]:
        """The shell commands that the runtime runs for the pack."""

    def offered_elsewhere(self, pack: Pack) -> Iterable[str]:
        """The pack's files that users get through the runtime itself, so that an installer need not bring them."""

    def script_mock(self, pack: Pack, home: Home) -> None:
        """Make the mock of the runtime's program answer what installers commonly ask."""
