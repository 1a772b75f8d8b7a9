"""Takes over from the pytest that the user started, before the pack's ini file or conftests have any effect."""

from __future__ import annotations

import os
import shlex
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from pytest_olympus.collector import collector_paused

_SELECTING = {"ignore": "--ignore", "ignore_glob": "--ignore-glob", "lf": "--lf", "stepwise": "--stepwise"}
_NEEDING_CACHE = {"failedfirst": "--ff", "newfirst": "--nf", "cacheclear": "--cache-clear"}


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
    needs_timeout_plugin: bool
    colour: str
    verbosity: int
    began: float


class _Handover:
    def __init__(self, request: Request) -> None:
        self._request = request

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self) -> int:
        # Importing and collecting make many objects and little garbage: looking for it took a sixth of a FAST run.
        # The collector comes back on when the checks start.
        with collector_paused():
            from pytest_olympus.qualification.startup.launch import qualify

            return qualify(self._request)


def hold_back(config: pytest.Config, args: list[str]) -> None:
    """Empty the host session of its arguments, so that it only hands over."""
    request = _request(config)
    for path in config.getini("pythonpath"):
        sys.path.remove(str(path))
    args[:] = ["--noconftest", *(["--capture=no"] if config.pluginmanager.has_plugin("capture") else [])]
    config.known_args_namespace = config._parser.parse_known_args(args)
    config.pluginmanager.register(_Handover(request))


def _request(config: pytest.Config) -> Request:
    began, cwd = time.perf_counter(), config.invocation_params.dir
    typed = list(config.invocation_params.args)
    given = config._parser.parse_known_args([*shlex.split(os.environ.get("PYTEST_ADDOPTS", "")), *typed])

    def path(option: str) -> Path | None:
        value = getattr(given, option, None)
        return cwd / os.path.expanduser(value) if value else None

    options = {name: value for name, value in vars(given).items() if name.startswith("olympus_") and value is not None}
    if not options:
        raise pytest.UsageError("--olympus options have no effect in `addopts`; give them on the command line")
    if empty := [name for name, value in options.items() if value == "" or (isinstance(value, list) and "" in value)]:
        raise pytest.UsageError(f"--{empty[0].replace('_', '-')} needs a value")
    refused = [flag for name, flag in _SELECTING.items() if getattr(given, name, None)]
    if refused or given.file_or_dir:
        what = refused[0] if refused else f"the path {given.file_or_dir[0]}"
        raise pytest.UsageError(f"{what} would hide checks from the verdict; use --olympus-suite=NAME instead")
    for flag in (flag for name, flag in _NEEDING_CACHE.items() if getattr(given, name, None)):
        raise pytest.UsageError(f"{flag} needs pytest's cache, which a qualification does not use; leave it out")
    if config.pluginmanager.is_blocked("timeout") and "no:timeout" in given.plugins:
        raise pytest.UsageError("-p no:timeout would take away the time limit that every check has")
    workers, junit = getattr(given, "tx", []), path("xmlpath")
    return Request(
        args=_joined(typed),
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
        # A stream such as /dev/stdout can be neither cleared nor read back.
        junit=None if junit and junit.parent.as_posix() in ("/dev", "/dev/fd") else junit,
        outputs=[*filter(None, map(path, ("xmlpath", "log_file", "basetemp", "debug", "olympus_evidence")))],
        narrowed=any(
            getattr(given, name)
            for name in ("keyword", "markexpr", "deselect", "collectonly", "setuponly", "setupplan")
        ),
        remote=any("popen" not in spec or "chdir=" in spec for spec in workers),
        needs_timeout_plugin=not config.pluginmanager.has_plugin("timeout"),
        colour=getattr(given, "color", "auto"),
        verbosity=getattr(given, "verbose", 0) - getattr(given, "quiet", 0),
        began=began,
    )


def _joined(args: list[str]) -> list[str]:
    """Join an option to a value that names a file, which xdist would take for a test path to send to workers."""
    joined: list[str] = []
    for arg in args:
        if joined and joined[-1].startswith("-") and "=" not in joined[-1] and os.path.exists(arg):
            joined[-1] += f"={arg}" if joined[-1].startswith("--") else arg
        else:
            joined.append(arg)
    return joined
