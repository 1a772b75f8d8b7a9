"""The families and terminal screens that checks attached."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup

from pytest_olympus.errors import InputError
from pytest_olympus.evidence.record import Check
from pytest_olympus.evidence.views.html.markup import Content, badge, folded, scroller, tag
from pytest_olympus.formats.documents import read_bytes, read_text
from pytest_olympus.phrases import count

MAX_CHECKS = 500
MAX_SCREEN_BYTES = 256 * 1024
MAX_FAMILY_BYTES = 64 * 1024 * 1024
_SHOWN = re.compile(r"(?:^|/)(?:screen-[^/]*\.txt|family-[^/]*\.json)$")


def sessions(checks: list[Check], bundle_dir: Path) -> Iterator[Content]:
    failed_first = sorted(filter(_paths, checks), key=lambda check: not check.failed)
    if failed_first:
        yield tag("p", "A check that breaks a rule on purpose passes when the rule catches it.")
    for check in failed_first[:MAX_CHECKS]:
        paths = _paths(check)
        screens = sum(path.endswith(".txt") for path in paths)
        held = {"timeline": len(paths) - screens, "screen": screens}
        note = ", ".join([check.evidence_class, *(count(number, noun) for noun, number in held.items() if number)])
        yield folded(
            [badge(check.status), " ", tag("code", check.id), " ", tag("span", note, class_="note")],
            (_artifact(bundle_dir / path) for path in paths),
            unfold=check.failed,
        )
    if left_out := failed_first[MAX_CHECKS:]:
        yield tag("p", f"The sessions of {count(len(left_out), 'more check')} are in artifacts/.", class_="note")


def _paths(check: Check) -> list[str]:
    return [artifact.path for artifact in check.artifacts if _SHOWN.search(artifact.path)]


def _artifact(path: Path) -> Markup:
    try:
        if path.suffix == ".txt":
            content: Content = scroller(path.name, tag("pre", read_text(path, MAX_SCREEN_BYTES), class_="screen"))
        else:
            # Imported here, since most runs have no family.
            from pytest_olympus.evidence.views.html.family import family

            content = family(read_bytes(path, MAX_FAMILY_BYTES), path.name)
    except InputError as error:
        content = tag("p", f"Not shown: {error.problem}")
    return tag("figure", tag("figcaption", path.name), content)
