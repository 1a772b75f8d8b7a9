"""What is wrong with an olympus.yaml although each key has the right shape."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.formats.lines import line_of
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.config.setup import Setup, real_path
from pytest_olympus.qualification.selection.profiles import BUILT_IN, profiles_of
from pytest_olympus.sandbox.tools import check_platform, parse


def validate(setup: Setup) -> None:
    profiles_of(setup)
    for index, path in enumerate(suite_paths(setup)):
        with _at(setup, "suites", index):
            if not path.exists():
                raise InputError(f"{setup.relative_to_base(path)} does not exist")
            if not test_files(path):
                raise InputError(f"{setup.relative_to_base(path)} holds no test file (test_*.py or *_test.py)")
    names = set()
    for index, check in enumerate(setup.config.checks):
        with _at(setup, "checks", index):
            if check.name in names:
                raise InputError(f"two checks are named {check.name!r}")
            names.add(check.name)
            if check.profile.upper() not in BUILT_IN:
                hint = did_you_mean(check.profile.upper(), BUILT_IN)
                raise InputError(f"the profile {check.profile!r} is not one of {', '.join(BUILT_IN)}.{hint}")
            _check_prerequisites(check.requires, check.platform)
    for index, installer in enumerate(listed(setup.config.installer)):
        with _at(setup, "installer", index):
            _check_prerequisites(installer.requires, installer.platform)


def suite_paths(setup: Setup) -> list[Path]:
    return [real_path(setup.base / name) for name in listed(setup.config.suites)]


def test_files(suite: Path) -> list[Path]:
    from pytest_olympus.evidence.source import walk

    if not suite.is_dir():
        return [suite] if suite.suffix == ".py" else []
    return sorted(path for path in walk(suite) if path.match("test_*.py") or path.match("*_test.py"))


def _check_prerequisites(requires: list[str], platform: str | None) -> None:
    for requirement in requires:
        parse(requirement)
    if platform:
        check_platform(platform)


@contextmanager
def _at(setup: Setup, key: str, index: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error.problem}", setup.file, line_of(setup.lines, [key, index])) from None
