"""The `rules` key: the orchestration contracts that judge a session family."""

from __future__ import annotations

from pytest_olympus.pack.config.section import Section


class Rules(Section):
    pass
