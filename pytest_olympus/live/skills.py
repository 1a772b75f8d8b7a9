"""Which skills a family loaded. A skill is loaded when its text reaches the model, by whatever tool or mention."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.request import Request, strings_in

# A search may show one line of a skill, and a model often reads only a file's beginning.
_LINES_SOUGHT = 3
_FRONTMATTER = re.compile(r"\A\W*?---\s.*?^---", re.DOTALL | re.MULTILINE)


class SkillWatch:
    """`installed` is the pack as the runtime reads it. `given` are texts that the model gets in any case."""

    def __init__(self, installed: Pack, runtime: str, given: Iterable[str]) -> None:
        self.loaded: set[str] = set()
        self._marks: dict[str, list[str]] = {}
        skills = installed.readings[runtime].skills if runtime in installed.readings else ()
        if not skills:
            return
        bodies = {skill.id: _lines(_FRONTMATTER.sub("", _text_of(skill.source.path.read_bytes()))) for skill in skills}
        shared = Counter(line for body in bodies.values() for line in body)
        others = [*given, *(f"{skill.name} {skill.description}" for skill in skills)]
        folders = [skill.source.path.parent for skill in skills]
        for file in installed.files:
            if runtime in file.runtimes and not any(map(file.path.is_relative_to, folders)):
                others.append(_text_of(file.path.read_bytes()))
        elsewhere = _words("\n".join(others))
        for name, body in bodies.items():
            self._marks[name] = [line for line in body if shared[line] == 1 and line not in elsewhere][:_LINES_SOUGHT]

    @property
    def unseen(self) -> list[str]:
        """The skills that have no line of their own, so that their loading cannot be told."""
        return sorted(name for name, marks in self._marks.items() if not marks)

    def read(self, request: Request) -> None:
        sought = {name: marks for name, marks in self._marks.items() if marks and name not in self.loaded}
        if not sought:
            return
        for item in request.body["input"]:
            if item.get("role") == "user" or "output" in item:
                text = _words("\n".join(strings_in(item)))
                self.loaded.update(name for name, marks in sought.items() if all(mark in text for mark in marks))


def _text_of(data: bytes) -> str:
    return data.decode(errors="replace")


def _lines(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_words, text.splitlines()))))


def _words(text: str) -> str:
    """Only the letters and digits, since a tool may number the lines or give them inside JSON."""
    return re.sub(r"\\+[nrt]|[\W_]", "", text)
