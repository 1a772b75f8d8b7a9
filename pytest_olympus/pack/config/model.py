"""The keys of olympus.yaml."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

import msgspec

from pytest_olympus.adapters import adapters
from pytest_olympus.pack.config.accept import Accept
from pytest_olympus.pack.config.expect import Expect
from pytest_olympus.pack.config.installer import Installer, Render
from pytest_olympus.pack.config.live import Live
from pytest_olympus.pack.config.release import Release
from pytest_olympus.pack.config.rules import Rules
from pytest_olympus.pack.config.runtimes import Target
from pytest_olympus.pack.config.section import Argv, Seconds, Section, Text

if TYPE_CHECKING:
    LayoutName = str
    RuntimeName = str
else:
    LayoutName = Literal["project", *(adapter.home_layout for adapter in adapters()), "installed"]
    RuntimeName = Literal[*(adapter.name for adapter in adapters())]


class CommandCheck(Section):
    """An existing script, run in the source as one check.

    With `runtime` it is a RUNTIME check, and gets the installed pack and a scripted model that always says `reply`.
    """

    name: Text
    run: Argv
    profile: Text = "FAST"
    suite: Text = "checks"
    requires: list[Text] = []
    platform: Text | None = None
    inputs: list[Text] | None = None
    env: dict[str, str] = {}
    timeout: Seconds | None = None
    runtime: RuntimeName | None = None
    reply: Text = "Done."


Commands = Annotated[list[str | Argv], msgspec.Meta(min_length=1, description="An argument list, or a list of them")]


class Config(Section):
    """How to qualify a pack. Every key is optional."""

    source: str | None = None
    root: str = "."
    layout: LayoutName = "project"
    files: dict[str, str] = {}
    runtimes: dict[str, list[Target] | Target] = {}
    prepare: Commands | None = None
    package: Text | None = None
    marketplace: Text | None = None
    external: Literal["skip", "run"] | None = None
    mcp_env: dict[str, str] = {}
    suites: list[Text] | Text = []
    traces: list[Text] | Text = []
    profiles: dict[str, Text] = {}
    timeout: Seconds = 120
    expect: Expect = msgspec.field(default_factory=Expect)
    rules: Rules | None = None
    render: Render | None = None
    installer: Installer | list[Installer] | None = None
    checks: list[CommandCheck] = []
    release: Release | None = None
    live: Live | None = None
    accept: list[Accept] = []

    def __post_init__(self) -> None:
        if len({type(part) for part in self.prepare or ()}) > 1:
            raise ValueError("`prepare` is one command or a list of commands, such as [[npm, ci], [npm, run, build]]")

    @property
    def prepare_commands(self) -> list[list[str]]:
        words = [part for part in self.prepare or () if isinstance(part, str)]
        if words:
            return [words]
        return [part for part in self.prepare or () if isinstance(part, list)]

    @property
    def is_generated(self) -> bool:
        """Whether `prepare`, `npm pack` or an installer has a hand in making the pack."""
        return self.prepare is not None or self.package is not None or self.layout == "installed"
