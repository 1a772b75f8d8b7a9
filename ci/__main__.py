"""python -m ci COMMAND [ARGS...]   Each command first installs what it needs in .tools/.

qualify   qualify the bundled Olympus pack: FULL, then RUNTIME (or the --olympus options given)
test      run all the tests
quick     run the tests of the readers, formats, trace rules and structure, in under a minute
lint      run ruff on all code and mypy on the source
bench     run the benchmarks, or the topics given
run       run Python with the pinned runtimes on PATH, as in: run -m ci.soak
oldest    the same with the oldest supported runtimes
newest    the same with the newest runtimes and the newest pytest
imitated  hold the OpenCode driver against the protocol of 2.5.1, then run RUNTIME through a shim that imitates it
wine      run under Wine all that can run there, or Windows Python with the arguments given
"""

from __future__ import annotations

import json
import sys
from collections.abc import Callable

from ci.environment import OLDEST_RUNTIMES, OPENCODE_1, ROOT, install_npm, newest_runtimes, run, upgrade_pytest
from ci.wine import wine

_PARTIAL = 2
_QUICK = (
    "tests/formats",
    "tests/pack",
    "tests/standard",
    "tests/opencode/test_reader.py",
    "tests/codex/test_reader.py",
    "tests/traces/test_rules.py",
    "tests/project/test_layers.py",
    "tests/project/test_structure.py",
    "tests/project/test_manual.py",
)
# What the reason of a check holds if it can never run on Windows.
_NOT_ON_WINDOWS = ("POSIX pseudo-terminal", "Windows sandbox")


def qualify(*args: str) -> int:
    if any(arg.startswith("--olympus-") for arg in args):
        codes = [run("-m", "pytest", *args)]
    else:
        codes = [_profile(name, *args) for name in ("FULL", "RUNTIME")]
    if 1 in codes:
        print("To rerun a check in this environment, put `python -m ci qualify` in place of `pytest`.", file=sys.stderr)
    return min(filter(None, codes), default=0)


def _profile(name: str, *args: str) -> int:
    code = run("-m", "pytest", f"--olympus-profile={name}", *args)
    if code == _PARTIAL and sys.platform == "win32":
        report = max(ROOT.glob(".olympus/*/report.json"), key=lambda path: path.stat().st_mtime)
        if is_all_that_windows_can_run(report.read_bytes()):
            print(f"{name} passed, but for the checks that cannot run on Windows.", file=sys.stderr)
            return 0
    return code


def is_all_that_windows_can_run(report: bytes) -> bool:
    record = json.loads(report)
    reasons = [check["reason"] for check in record["checks"] if check["status"] == "NOT RUN"]
    if not (record["finished"] and reasons):
        return False
    return all(any(words in reason for words in _NOT_ON_WINDOWS) for reason in reasons)


def test(*args: str) -> int:
    install_npm(OPENCODE_1)
    return run("-m", "pytest", "-nauto", "--dist=worksteal", *args)


def quick(*args: str) -> int:
    return run("-m", "pytest", "-nauto", *_QUICK, *args)


def lint() -> int:
    return run("-m", "ruff", "check") or run("-m", "ruff", "format", "--check") or run("-m", "mypy")


def bench(*topics: str) -> int:
    return run("-m", "ci.benchmarks", *topics)


def oldest(*args: str) -> int:
    return run(*args, runtimes=OLDEST_RUNTIMES)


def newest(*args: str) -> int:
    upgrade_pytest()
    return run(*args, runtimes=newest_runtimes())


def imitated(*args: str) -> int:
    return run("-m", "ci.imitated", *args)


COMMANDS: dict[str, Callable[..., int]] = {
    each.__name__: each for each in (qualify, test, quick, lint, bench, run, oldest, newest, imitated, wine)
}

if __name__ == "__main__":
    command = COMMANDS.get(" ".join(sys.argv[1:2]))
    sys.exit(command(*sys.argv[2:]) if command else __doc__)
