"""Keeps our own speed from causing a fault.

An installer may name a backup after the second in which it runs. No user runs it twice within that second, but we do.
"""

from __future__ import annotations

import re
import time
from collections.abc import Iterable

from pytest_olympus.sandbox.clock import waiting

# The clock that `time(2)` reads lags by up to a tick of the kernel.
_LAG = 0.02


def await_unused_second(names: Iterable[str]) -> None:
    """Wait for the next second if one of the names holds the present one. Other installers never wait."""
    now = time.time() - _LAG
    spellings = [str(int(now))]
    for moment in (time.localtime(now), time.gmtime(now)):
        spellings.append(rf"\d\d\D?{moment.tm_min:02}\D?{moment.tm_sec:02}")
    # A name that goes on with a fraction of the second will not come again.
    if re.search(rf"(?:{'|'.join(spellings)})(?!\d|[.,-]\d{{3}})", "\n".join(names)):
        with waiting():
            time.sleep(max(int(now) + 1 + _LAG - time.time(), 0))
