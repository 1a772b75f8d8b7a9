"""Has Codex load a pack's command rules. After one fault its app server goes on with no rule of any file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pytest_olympus.codex import codes
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.reader.codes import RULES_DROPPED
from pytest_olympus.errors import HarnessError
from pytest_olympus.findings import Finding
from pytest_olympus.pack.files import PackFile
from pytest_olympus.runtimes.steps import DEADLINE

_STARLARK = re.compile(r"\berror: (?!Traceback|error: )(.*)\n\s*--> .*:(\d+):\d+$", re.MULTILINE)


def judge_rules(context: CodexContext) -> Iterator[Finding]:
    dropped = [each for each in context.installed.findings if each.code == RULES_DROPPED.name]
    for each in dropped:
        yield codes.RULES_NOT_LOADED.error(each.message, context.name_of(context.path_of(str(each.file))), each.line)
    yield from _refusals(context)
    # An installer may rewrite a file, give it another name, or append it to the user's.
    names = {file.path.name for file in context.installed.rules} | {str(e.file).rpartition("/")[2] for e in dropped}
    installed = b" ".join(map(_words, context.installed.rules))
    for file in context.declared.rules:
        if file.dest.rpartition("/")[2] not in names and _words(file) not in installed:
            yield context.not_installed("these rules", file)


def _refusals(context: CodexContext) -> Iterator[Finding]:
    """The files are loaded together, as in a session. Codex stops at the first fault, so the rest are tried again."""
    files = list(context.installed.rules)
    while files:
        options = [f"--rules={file.path}" for file in files]
        result = context.runtime.project.run(["codex", "execpolicy", "check", *options, "true"], timeout=DEADLINE)
        if not result.exit:
            return
        if not (broken := next((file for file in files if f"policy at {file.path}\n" in result.stderr), None)):
            raise HarnessError(f"{context.release} did not check the rules: {result.describe()}")
        files.remove(broken)
        cause = result.stderr.partition("Caused by:")[2]
        found = _STARLARK.search(cause)
        # Only the app server gives the line of a rule whose example is wrong.
        line = int(found[2]) if found else context.service.events.lines.get(broken.path.resolve())
        message = f"{context.release} refuses this file, and so applies no rule of any: {found[1] if found else cause}"
        yield codes.RULES_NOT_LOADED.error(context.shortened(message), context.name_of(broken.path), line)


def _words(file: PackFile) -> bytes:
    return b" ".join(file.path.read_bytes().split())
