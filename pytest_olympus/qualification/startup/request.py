"""What the user asked of a qualification, and the options that it refuses."""

from __future__ import annotations

import os
import time
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

import pytest

_SELECTING = {"ignore": "--ignore", "ignore_glob": "--ignore-glob", "lf": "--lf", "stepwise": "--stepwise"}
_NEEDING_CACHE = {"failedfirst": "--ff", "newfirst": "--nf", "cacheclear": "--cache-clear"}
_NARROWING = ("keyword", "markexpr", "deselect", "collectonly", "setuponly", "setupplan")
_IN_THIS_PROCESS = (
    "tx",
    "usepdb",
    "trace",
    "log_cli_level",
    "log_file",
    "cov_source",
    "collectonly",
    "setuponly",
    "setupplan",
)


@dataclass(frozen=True)
class Request:
    """What the user typed. `args` are passed on whole to the qualification's own session."""

    args: list[str]
    cwd: Path
    profile: str | None
    suites: list[str] | None
    changed: str | None
    source: Path | None
    config: Path | None
    ref: str | None
    ini: Path | None
    evidence: Path | None
    reuse: bool
    junit: Path | None
    outputs: list[Path]
    """Files and folders that pytest itself was told to write."""
    narrowed: bool
    """Whether pytest's own options leave checks out."""
    remote: bool
    may_take_workers: bool
    """Whether no option says how many there are, or needs the checks to run in this process."""
    needs_timeout_plugin: bool
    colour: str
    verbosity: int
    began: float


def read_request(config: pytest.Config, given: Namespace) -> Request:
    """`given` holds the options of the command line and of PYTEST_ADDOPTS, and none from the pack's ini file."""
    began, cwd = time.perf_counter(), config.invocation_params.dir
    _check_our_options(given)
    _check_pytests_options(given)

    def path(option: str) -> Path | None:
        value = getattr(given, option, None)
        return cwd / os.path.expanduser(value) if value else None

    junit = _junit_file(given, cwd)
    outputs = [junit, path("log_file"), path("basetemp"), path("debug"), path("olympus_evidence")]
    return Request(
        args=_joined(list(config.invocation_params.args)),
        cwd=cwd,
        profile=given.olympus_profile,
        suites=given.olympus_suite,
        changed=given.olympus_changed,
        source=path("olympus_source"),
        config=path("olympus_config"),
        ref=given.olympus_ref,
        ini=path("inifilename"),
        evidence=path("olympus_evidence"),
        reuse=bool(given.olympus_reuse),
        junit=junit,
        outputs=[output for output in outputs if output],
        narrowed=any(getattr(given, name) for name in _NARROWING),
        remote=any("popen" not in worker or "chdir=" in worker for worker in getattr(given, "tx", [])),
        may_take_workers=_may_take_workers(given),
        needs_timeout_plugin=not config.pluginmanager.has_plugin("timeout"),
        colour=getattr(given, "color", "auto"),
        verbosity=getattr(given, "verbose", 0) - getattr(given, "quiet", 0),
        began=began,
    )


def _may_take_workers(given: Namespace) -> bool:
    if getattr(given, "numprocesses", None) is not None or getattr(given, "capture", None) in ("no", "tee-sys"):
        return False
    return not any(getattr(given, name, None) for name in _IN_THIS_PROCESS)


def _check_our_options(given: Namespace) -> None:
    options = {name: value for name, value in vars(given).items() if name.startswith("olympus_") and value is not None}
    if not options:
        raise pytest.UsageError("--olympus options have no effect in `addopts`; give them on the command line")
    for name, value in options.items():
        if value == "" or (isinstance(value, list) and "" in value):
            raise pytest.UsageError(f"--{name.replace('_', '-')} needs a value")


def _check_pytests_options(given: Namespace) -> None:
    hiding = [flag for name, flag in _SELECTING.items() if getattr(given, name, None)]
    hiding += [f"the path {path}" for path in given.file_or_dir]
    if hiding:
        raise pytest.UsageError(f"{hiding[0]} would hide checks from the verdict; use --olympus-suite=NAME instead")
    for name, flag in _NEEDING_CACHE.items():
        if getattr(given, name, None):
            raise pytest.UsageError(f"{flag} needs pytest's cache, which a qualification does not use; leave it out")
    if "no:timeout" in given.plugins:
        raise pytest.UsageError("-p no:timeout would take away the time limit that every check has")


def _junit_file(given: Namespace, cwd: Path) -> Path | None:
    """The file that pytest will write: it expands variables in this one option."""
    typed = getattr(given, "xmlpath", None)
    if not typed:
        return None
    file = Path(os.path.normpath(cwd / os.path.expanduser(os.path.expandvars(typed))))
    # A stream such as /dev/stdout can be neither cleared nor read back.
    return None if file.parent.as_posix() in ("/dev", "/dev/fd") else file


def _joined(args: list[str]) -> list[str]:
    """Join an option to a value that names a file, which xdist would take for a test path to send to workers."""
    joined: list[str] = []
    for arg in args:
        if joined and joined[-1].startswith("-") and "=" not in joined[-1] and os.path.exists(arg):
            joined[-1] += f"={arg}" if joined[-1].startswith("--") else arg
        else:
            joined.append(arg)
    return joined
