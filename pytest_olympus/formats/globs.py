"""Matches paths against the globs of `accept`, `inputs` and `olympus_inputs`."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Callable
from functools import cache

_MOST_DOUBLE_STARS = 4


@cache
def matcher(glob: str) -> Callable[[str], bool]:
    """`*` also crosses `/`, `**/` may match nothing, and a folder stands for all that is in it."""
    if not (glob := _trimmed(glob)):
        return lambda _: True
    pattern = re.compile("|".join(fnmatch.translate(form + below) for form in _forms(glob) for below in ("", "/*")))
    return lambda path: path == glob or pattern.match(path) is not None


def plain_path(glob: str) -> str | None:
    """The file or folder that a glob with no wildcard names, which is "" for the top one."""
    return None if re.search(r"[*?\[]", glob) else _trimmed(glob)


def _forms(glob: str) -> set[str]:
    """The glob with each `**/` kept or left out. Each doubles the number of forms, so only the first few vary."""
    first, *rest = glob.split("**/", _MOST_DOUBLE_STARS)
    forms = {first}
    for piece in rest:
        forms = {form + between + piece for form in forms for between in ("**/", "")}
    return forms | {glob.replace("**/", "")}


def _trimmed(glob: str) -> str:
    glob = glob.removeprefix("./").rstrip("/")
    return "" if glob == "." else glob
