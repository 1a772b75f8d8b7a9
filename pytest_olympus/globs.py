"""Matches paths against the globs of `accept`, `inputs` and `olympus_inputs`."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Callable
from functools import cache


@cache
def matcher(glob: str) -> Callable[[str], bool]:
    """`*` also crosses `/`, `**/` may match nothing, and a folder stands for all that is in it."""
    glob = glob.removeprefix("./").rstrip("/")
    if glob in ("", "."):
        return lambda _: True
    forms = {glob, glob.replace("**/", "")}
    pattern = re.compile("|".join(fnmatch.translate(form + below) for form in forms for below in ("", "/*")))
    return lambda path: path == glob or pattern.match(path) is not None
