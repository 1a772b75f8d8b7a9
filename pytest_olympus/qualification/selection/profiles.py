"""Profiles are marker expressions."""

from __future__ import annotations

from collections.abc import Collection

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.formats.lines import line_of
from pytest_olympus.pack.config import live
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.qualification import internals

BUILT_IN = {"FAST": "fast", "FULL": "fast or full", "RUNTIME": "runtime"}
MARKERS = ("fast", "full", "runtime")


def profiles_of(setup: Setup) -> dict[str, str]:
    """The expression of each profile, by its name in capitals."""
    profiles = dict(BUILT_IN)
    # Without the `live` key nothing can be spent, and the pack may use that name and that marker for its own ends.
    if setup.config.live:
        profiles[live.PROFILE] = live.MARKER
    for name, expression in setup.config.profiles.items():
        line = line_of(setup.lines, ["profiles", name])
        if name.upper() in profiles:
            raise InputError(f"profiles: {name.upper()} is already defined; choose another name", setup.file, line)
        try:
            internals.marker_expression(expression)
        except SyntaxError as error:
            raise InputError(f"profiles.{name}: not a marker expression: {error.msg}", setup.file, line) from None
        profiles[name.upper()] = expression
    return profiles


def known_profile(name: str, setup: Setup) -> str:
    profiles = profiles_of(setup)
    if name.upper() not in profiles:
        if name.upper() == live.PROFILE:
            raise InputError("LIVE needs the `live` key in olympus.yaml, with a provider's `url` and `max_tokens`.")
        hint = did_you_mean(name.upper(), profiles)
        raise InputError(f"Unknown profile {name!r}.{hint} The profiles are {', '.join(profiles)}.")
    return name.upper()


def is_live(profile: str | None, setup: Setup) -> bool:
    """Whether this is the one profile that may pay a real model."""
    return profile == live.PROFILE and setup.config.live is not None


def selects(expression: str, markers: Collection[str]) -> bool:
    return internals.marker_expression(expression)(lambda name, /, **_: name in markers)
