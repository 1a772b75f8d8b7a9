"""python -m ci COMMAND [ARGS...]   Each command first installs what it needs in .tools/.

qualify   qualify the bundled Olympus pack: FULL, then RUNTIME (or the --olympus options given)
test      run all the tests
lint      run ruff on all code and mypy on the source
bench     run the benchmarks, or the topics given
run       run Python with the pinned runtimes on PATH, as in: run -m ci.soak
oldest    the same with the oldest supported runtimes
"""

from __future__ import annotations

import sys
from collections.abc import Callable

from ci.environment import OLDEST_RUNTIMES, run


def qualify(*args: str) -> int:
    if any(arg.startswith("--olympus-") for arg in args):
        codes = [run("-m", "pytest", *args)]
    else:
        codes = [run("-m", "pytest", f"--olympus-profile={name}", "-nauto", *args) for name in ("FULL", "RUNTIME")]
    if 1 in codes:
        print("To rerun a check in this environment, put `python -m ci qualify` in place of `pytest`.", file=sys.stderr)
    return min(filter(None, codes), default=0)


def test(*args: str) -> int:
    return run("-m", "pytest", "-nauto", "--dist=worksteal", *args)


def lint() -> int:
    return run("-m", "ruff", "check") or run("-m", "ruff", "format", "--check") or run("-m", "mypy")


def bench(*topics: str) -> int:
    return run("-m", "ci.benchmarks", *topics)


def oldest(*args: str) -> int:
    return run(*args, runtimes=OLDEST_RUNTIMES)


COMMANDS: dict[str, Callable[..., int]] = {each.__name__: each for each in (qualify, test, lint, bench, run, oldest)}

if __name__ == "__main__":
    command = COMMANDS.get(" ".join(sys.argv[1:2]))
    sys.exit(command(*sys.argv[2:]) if command else __doc__)
