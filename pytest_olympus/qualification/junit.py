"""Adds to pytest's JUnit file the checks that pytest never ran, so that it tells the same story as the verdict."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

from pytest_olympus.evidence.record import Check

_MARKS = {"FAIL": ("failure", "failures"), "ERROR": ("error", "errors"), "NOT RUN": ("skipped", "skipped")}


def complete(path: Path, checks: Iterable[Check]) -> None:
    root = ElementTree.parse(path).getroot() if path.exists() else ElementTree.Element("testsuites")
    suite = root[0] if len(root) else ElementTree.SubElement(root, "testsuite", name="pytest")
    for check in checks:
        case = ElementTree.SubElement(suite, "testcase", classname=check.suite, name=check.id.partition("::")[2])
        counters = ["tests"]
        if check.status in _MARKS:
            tag, counter = _MARKS[check.status]
            ElementTree.SubElement(case, tag, message=check.reason or check.status)
            counters.append(counter)
        for counter in counters:
            suite.set(counter, str(int(suite.get(counter, 0)) + 1))
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
