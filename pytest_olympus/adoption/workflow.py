"""A GitHub Actions workflow that qualifies a pack."""

from __future__ import annotations

import json

from pytest_olympus.adapters import Adapter, adapters
from pytest_olympus.errors import InputError
from pytest_olympus.pack.model import Pack

FILE_NAME = ".github/workflows/olympus.yml"

_TEMPLATE = """\
name: Qualify the agent pack

on: [push, pull_request]

permissions:
  contents: read

env:
  # What pip installs: the Git or wheel URL of pytest-olympus. It is on no package index, so do not give its name.
  OLYMPUS_REQUIREMENT: {requirement}

jobs:
  qualify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        profile: [FULL, RUNTIME]
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # upgrade checks need the earlier tags
          submodules: recursive
          lfs: true
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install "${{OLYMPUS_REQUIREMENT:?Set it at the top of this workflow}}"
      - name: Install the runtimes
        if: matrix.profile == 'RUNTIME'
        run: |
          {runtimes}
      - run: pytest --olympus-profile=${{{{ matrix.profile }}}} --olympus-evidence="$RUNNER_TEMP/evidence"
        working-directory: {folder}
      - uses: actions/upload-artifact@v6
        if: ${{{{ !cancelled() }}}}
        with:
          name: evidence-${{{{ matrix.profile }}}}
          path: ${{{{ runner.temp }}}}/evidence
"""


def workflow(pack: Pack, folder: str, requirement: str | None) -> str:
    """`folder` holds olympus.yaml, and is relative to the repository."""
    commands = []
    for adapter in needed_runtimes(pack):
        commands += [adapter.install_command, *adapter.workflow_setup]
    runtimes = "\n          ".join(commands)
    return _TEMPLATE.format(requirement=_literal(requirement or ""), folder=_literal(folder), runtimes=runtimes)


def needed_runtimes(pack: Pack) -> list[Adapter]:
    """Those that the pack serves. All of them, if that is not known until a build or an installer has run."""
    if pack.setup.config.is_generated or not pack.readings:
        return adapters()
    return [adapter for adapter in adapters() if adapter.name in pack.readings]


def _literal(text: str) -> str:
    if "${{" in text or not text.isprintable():
        raise InputError(f"{text!r} cannot go into a workflow, where it would not stay text")
    return json.dumps(text, ensure_ascii=False)
