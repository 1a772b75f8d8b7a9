"""Whether an installer finds the runtimes' config folders in its home.

A runtime makes its folder when it first starts, so an installer may count on that. One that brings the whole folder
may refuse it instead. The first install tells which kind it is, and each later one starts as that did.
"""

from __future__ import annotations

from contextlib import suppress

from pytest_olympus.adapters import adapters
from pytest_olympus.installers.commands import Job, JobKey
from pytest_olympus.sandbox.home import Home

_refusing: set[JobKey] = set()


def note_refusal(job: Job) -> None:
    _refusing.add(job.key)


def are_refused_by(job: Job) -> bool:
    return job.key in _refusing


def make(home: Home) -> None:
    for adapter in adapters():
        (home.path / adapter.home_folder).mkdir(parents=True, exist_ok=True)


def remove_empty(home: Home) -> None:
    for adapter in adapters():
        with suppress(OSError):
            (home.path / adapter.home_folder).rmdir()


def set_out(job: Job, home: Home) -> None:
    if are_refused_by(job):
        remove_empty(home)
    else:
        make(home)
