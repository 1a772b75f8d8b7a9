"""Placeholders in text that is sent as it is."""

from __future__ import annotations

import re

from pytest_olympus.findings import Finding
from pytest_olympus.pack import codes
from pytest_olympus.pack.references.model import Part

_TEACHES_COMMANDS = re.compile(r"commands?/|slash command|placeholder", re.IGNORECASE)


def unfilled_arguments(part: Part) -> list[Finding]:
    """For a part that takes no arguments. One that speaks of commands may be showing how to write them."""
    position = part.text.find("$ARGUMENTS")
    if position < 0 or _TEACHES_COMMANDS.search(part.text):
        return []
    message = f"nothing fills in $ARGUMENTS in this {part.kind}'s text, so the model gets the word itself"
    return [part.warning(codes.PLACEHOLDER_UNFILLED, message, position)]
