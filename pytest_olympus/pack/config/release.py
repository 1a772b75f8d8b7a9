"""The `release` key."""

from __future__ import annotations

from pytest_olympus.pack.config.section import Section, Text


class Release(Section):
    docs: list[Text] = []
