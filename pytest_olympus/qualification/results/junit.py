"""Makes pytest's JUnit file tell the same story as the verdict, and no secret."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

from pytest_olympus.evidence.record import Check
from pytest_olympus.redaction import redact

_MARKS = {"FAIL": ("failure", "failures"), "ERROR": ("error", "errors"), "NOT RUN": ("skipped", "skipped")}


def complete(path: Path, checks: Iterable[Check]) -> None:
    """Add `checks`, which pytest never ran."""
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
    for element in root.iter():
        element.text = element.text and redact(element.text)
        element.attrib = {name: redact(value) for name, value in element.items()}
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
