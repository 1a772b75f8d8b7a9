"""What a check's result can depend on. Reuse digests each input, and a changed run asks which of them changed.

| Input | Stands for |
|---|---|
| `source` | every file that Git does not ignore |
| `product` | those, less the pack's test files and trace cases |
| `roster` | the product, with only the outline of each agent, command and skill (see `pack.outlines`) |
| `pack` | the files that the runtimes read, and what the readers found in them |
| `declared:NAME` | one file or skill folder of the pack, and what the readers found in it |
| `file:NAME`, `glob:GLOB` | files of the source |
| `test-data` | all that lies in the pack's suites, less the test files that no other module names |
| `corpus` | the trace cases |
| `refs`, `ref:NAME` | all of Git's refs, or one |
| `release-tags` | the tags that the `release` suite judges, which decide what checks it has |
| `tool:REQUIREMENT` | a program's version |

olympus.yaml, the conftests and the suites' other modules can change any check, so no check lists them.
"""

from __future__ import annotations

import os
import re
from functools import cached_property
from pathlib import Path

from pytest_olympus.evidence.source import walk
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.config.setup import real_path
from pytest_olympus.pack.outlines import Outliner
from pytest_olympus.qualification.startup.validation import suite_paths, test_files
from pytest_olympus.qualification.subject import Subject

_CASE_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl")


class SourceFiles:
    """Sorts the files of the source by the inputs to which they belong."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._setup = subject, subject.setup
        self._suites = suite_paths(subject.setup)

    @cached_property
    def tests(self) -> set[Path]:
        """The test files that serve only their own tests. One that another module names may be imported by it."""
        found = {file for suite in self._suites for file in test_files(suite)}
        stems = {file.stem for file in found}
        named = set()
        for module in self._modules:
            words = re.findall(r"\btest_\w+|\w+_test\b", _imports_of(module))
            named.update(stems.intersection(words) - {module.stem})
        return {file for file in found if file.stem not in named}

    @cached_property
    def shared_code(self) -> set[Path]:
        """The conftests, and the suites' modules that are not mere test files."""
        return self._modules - self.tests

    @cached_property
    def test_data(self) -> set[Path]:
        return self._in_suites - self.tests

    @cached_property
    def corpus(self) -> set[Path]:
        return {file for folder in self._corpus_folders for file in walk(folder)}

    @cached_property
    def not_product(self) -> set[Path]:
        """A folder of tests or cases may also hold the pack, or its installer. So only telling names are left out."""
        own_folders = [folder for folder in self._corpus_folders if not self._setup.source.is_relative_to(folder)]
        cases = {file for folder in own_folders for file in walk(folder) if file.suffix in _CASE_SUFFIXES}
        return (self.tests | cases) - {file.path for file in self._subject.saved_pack.files}

    @cached_property
    def outliners(self) -> dict[Path, Outliner]:
        """For each file that is one part's alone. Nothing is known of what `prepare` or an installed layout reads."""
        if self._subject.is_generated:
            return {}
        pack = self._subject.pack
        known: dict[str, Outliner] = {}
        for reading in pack.readings.values():
            known |= reading.outliners()
        # A fault can drop a part from the roster, whatever its outline is.
        faulty = {finding.file for finding in pack.findings if not finding.warning}
        found = {file.path: known[file.name] for file in pack.files if file.name in known and file.name not in faulty}
        # Through a link, one file can be two parts.
        for file in pack.files:
            real = real_path(file.path)
            if real != file.path:
                found.pop(file.path, None)
                found.pop(real, None)
        return found

    @cached_property
    def _in_suites(self) -> set[Path]:
        return {file for suite in self._suites for file in walk(suite)}

    @cached_property
    def _modules(self) -> set[Path]:
        modules = {file for file in self._in_suites if file.suffix == ".py"}
        for suite in self._suites:
            above = [folder for folder in suite.parents if folder.is_relative_to(self._setup.base)]
            modules.update(folder / "conftest.py" for folder in above)
        return modules

    @property
    def _corpus_folders(self) -> list[Path]:
        return [Path(os.path.normpath(self._setup.base / name)) for name in listed(self._setup.config.traces)]


def _imports_of(module: Path) -> str:
    """The lines of a module that may import another, or load it as a plugin."""
    try:
        text = module.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
    return "\n".join(line for line in text.splitlines() if not line.lstrip().startswith(("def ", "async def ")))
