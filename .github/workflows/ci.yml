# This workflow has not been run yet. Only Linux has been tested: see docs/platforms.md.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 # Codex's sandbox needs user namespaces
        if: runner.os == 'Linux'
      - run: python -m ci lint
        if: runner.os == 'Linux'
      - run: python -m ci qualify
      # The tests of the report page need a program named chromium, which only the Linux image has.
      - run: python -m ci test ${{ runner.os != 'Linux' && '--ignore=tests/evidence/views/test_html.py' || '' }}
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: evidence-${{ matrix.os }}
          path: .olympus/
          include-hidden-files: true

  # Users install the newest releases, not our pinned ones.
  newest:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 # Codex's sandbox needs user namespaces
      - run: python -m ci newest -m pytest --olympus-profile=RUNTIME -nauto
      - run: python -m ci newest -m pytest -nauto --dist=worksteal
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: evidence-newest
          path: .olympus/
          include-hidden-files: true
