"""The `changes` suite, which only `--olympus-changed` collects: `git diff --check` on the changed documents."""

from __future__ import annotations

import pytest

from pytest_olympus.errors import PackFault
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.qualification.messages import RunSpec
from pytest_olympus.sandbox.git import GitError, query


@pytest.mark.fast
def test_git_diff_check(olympus_setup: Setup, pytestconfig: pytest.Config) -> None:
    changes = RunSpec.decode(pytestconfig.option.olympus_spec).changes
    assert changes
    source = olympus_setup.source
    # A file saved with CRLF is as good as one saved with LF.
    rules = f"core.whitespace=cr-at-eol,{query(source, 'config', '--default=', 'core.whitespace').strip()}"
    try:
        query(source, "-c", rules, "--literal-pathspecs", "diff", "--check", changes.base, "--", *changes.documents)
    except GitError as error:
        if error.stderr:
            raise
        raise PackFault(f"`git diff --check` objects:\n{str(error).partition(f'{source}: ')[2]}") from None
