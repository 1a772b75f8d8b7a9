"""`accept` entries for the findings that a pack has today, so that only new ones fail."""

from __future__ import annotations

import glob

from pytest_olympus.pack.config.accept import Accept
from pytest_olympus.pack.model import Pack

REASON = "there before the first run"


def accept_entries(pack: Pack) -> list[Accept]:
    """A finding with no file, such as that nothing loads, is never accepted: its entry would match in every file."""
    faults = (finding for finding in pack.findings if not (finding.warning or finding in pack.setup.accepted))
    pairs = sorted({(finding.code, finding.file) for finding in faults if finding.file})
    return [Accept(code, REASON, glob.escape(file)) for code, file in pairs]
