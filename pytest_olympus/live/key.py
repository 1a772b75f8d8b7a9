"""Keeps the provider's key from the pack's code. Every qualification imports this, so it imports no relay."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

from pytest_olympus.pack.config.live import Live
from pytest_olympus.redaction import learn_secret
from pytest_olympus.sandbox.environment import base_environment


@contextmanager
def withheld_key(settings: Live | None) -> Iterator[str]:
    """The key, or "". In the block it is out of this process's environment, so that no child inherits it."""
    variable = settings.key_env if settings else None
    if variable is None or variable not in os.environ or variable in base_environment():
        yield ""
        return
    value = os.environ.pop(variable)
    learn_secret(value.strip())
    try:
        yield value.strip()
    finally:
        os.environ[variable] = value
