"""One command of an installer that has run, and the findings that rest on it."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass, field
from functools import cached_property

from pytest_olympus.adapters import programs
from pytest_olympus.errors import NotRun, PackFault
from pytest_olympus.findings import Code, Finding
from pytest_olympus.installers import codes
from pytest_olympus.installers.commands import describe_run, key_for
from pytest_olympus.installers.refusals import describe_stray, shows_network_failure, stray_writes
from pytest_olympus.sandbox.processes.process import Result
from pytest_olympus.sandbox.snapshot import Change, Snapshot, describe

_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_LONGEST_QUOTE = 200


@dataclass(eq=False)
class Step:
    """A command that has run, and the disk `before` and `after` it.

    A finding is one line. Once a step has a finding it joins `cited`, whose transcripts become the check's artifact.
    """

    result: Result
    before: Snapshot
    after: Snapshot
    refused_calls: list[list[str]] = field(default_factory=list)
    cited: dict[Step, list[Finding]] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return self.result.exit == 0

    @cached_property
    def changes(self) -> list[Change]:
        return self.before.changes(self.after)

    @property
    def written(self) -> list[str]:
        """The places of the changes, and of files that it wrote again with the same bytes."""
        return self.before.written(self.after)

    @property
    def transcript(self) -> str:
        """The command, its output and the difference on disk."""
        disk = f"--- on disk\n{describe(self.changes)}" if self.changes else "--- nothing changed on disk"
        return f"{describe_run(self.result, self.refused_calls)}\n{disk}"

    @property
    def cause(self) -> str:
        """Why it failed, as far as can be told, in a sentence or two."""
        if self.refused_calls:
            call = self.refused_calls[-1]
            return f"A mock refused `{shlex.join(call)[:_LONGEST_QUOTE]}`. {key_for(call)}"
        for stream in (self.result.stderr, self.result.stdout):
            if lines := _COLOUR.sub("", stream).strip().splitlines():
                return f"It exited with {self.result.exit}: {lines[-1].strip()[:_LONGEST_QUOTE]}"
        return f"It exited with {self.result.exit}, and printed nothing"

    def error(self, code: Code, message: str, file: str | None = None) -> Finding:
        return self.cite(code.error(message, file))

    def warning(self, code: Code, message: str, file: str | None = None) -> Finding:
        return self.cite(code.warning(message, file))

    def cite(self, finding: Finding) -> Finding:
        self.cited.setdefault(self, []).append(finding)
        return finding

    def stray_writes(self) -> list[Finding]:
        return [
            self.error(codes.OUTSIDE_SCOPE, f"it {describe_stray(path)}", path) for path in stray_writes(self.result)
        ]

    def require_network(self) -> None:
        """For a step that did not do its work. Raises NotRun if a download failed, which says nothing of the pack."""
        if shows_network_failure(self.result) and not (self.refused_calls or stray_writes(self.result)):
            raise NotRun(
                "the installer could not download what it needs. Pass it its option to install from a folder, with "
                "{source}; or have it fetch with curl, wget or Git, and name the URL under `downloads`; or run where "
                f"the network can be reached, with any proxy in its `env`: {self.result.describe()}"
            )

    def require_runtime(self) -> None:
        """For a step that failed. Raises NotRun if our stand-in for a runtime had no answer for its last call."""
        if self.refused_calls and self.refused_calls[-1][0] in programs() and not stray_writes(self.result):
            raise NotRun(f"the installer failed without the real runtime. {self.cause}: {self.result.describe()}")

    def require_success(self, what: str) -> None:
        if not self.ok:
            self.require_network()
            self.require_runtime()
            raise self.fault(codes.FAILED, f"{what} failed. {self.cause}")

    def fault(self, code: Code, message: str) -> PackFault:
        """For when the scenario cannot go on. Its text has the transcript, since it may be raised outside a check."""
        # A refused write is the likely cause of the failure.
        findings = [codes.OUTSIDE_SCOPE.error(f"it {describe_stray(path)}", path) for path in stray_writes(self.result)]
        findings.append(code.error(message))
        return PackFault("\n".join([*map(str, findings), self.transcript]), *findings)
