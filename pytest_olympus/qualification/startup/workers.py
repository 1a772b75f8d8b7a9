"""Takes xdist workers by itself, once the plan shows that they will save time."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest

from pytest_olympus.qualification import internals
from pytest_olympus.qualification.messages import WORKERS_NODES
from pytest_olympus.qualification.selection.checks import Candidate
from pytest_olympus.qualification.selection.collection import CANDIDATE

# Rough seconds for a check of each profile. FAST's take none, unless they run a command.
_SECONDS = {"runtime": 0.3, "full": 0.2}
_COMMAND_SECONDS = 0.5
_LEAST_GAIN_S = 3
"""Starting workers takes about a second."""
_MOST_WORKERS = 8
# With a real runtime beside it, a worker holds about 600 MB.
_RUNTIME_WORKER_BYTES = 1024**3
_WORKER_BYTES = 256 * 1024**2


class AutomaticWorkers:
    """A plugin of the controller. The controller has collected the checks, and hands them over before any has run."""

    def __init__(self) -> None:
        self._groups: dict[str, str] = {}
        """By node id. The checks of a group run on one worker, in their order."""
        self._taken: set[str] = set()

    def pytest_runtestloop(self, session: pytest.Session) -> None:
        checks = [item.stash[CANDIDATE] for item in session.items]
        count = _worth_starting(checks, session.config)
        if count < 2:
            return
        self._groups = {check.item.nodeid: _group_of(check) for check in checks}
        reporter = session.config.pluginmanager.get_plugin("terminalreporter")
        if reporter and session.config.get_verbosity() >= 0:
            reporter.write_line(f"Running {len(checks)} checks on {count} workers. -n0 runs them in this process.")
        internals.run_on_workers(session, count)
        # A test whose id differs in each process, as with a random parameter, is known only here.
        session.items = [item for item in session.items if item.nodeid not in self._taken]

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[WORKERS_NODES] = list(self._groups)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self._taken.update(ids)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        return internals.scheduler_of_groups(config, log, self._groups)


def _worth_starting(checks: list[Candidate], config: pytest.Config) -> int:
    seconds = defaultdict[str, float](float)
    for check in checks:
        seconds[_group_of(check)] += _seconds(check)
    total, longest = sum(seconds.values()), max(seconds.values(), default=0)
    if total - longest < _LEAST_GAIN_S or not config.pluginmanager.has_plugin("xdist"):
        return 0
    each = _RUNTIME_WORKER_BYTES if any("runtime" in check.markers for check in checks) else _WORKER_BYTES
    cores: int = config.hook.pytest_xdist_auto_num_workers(config=config)
    count = min(cores, _MOST_WORKERS, _free_memory() // each, math.ceil(total / longest))
    if count < 2 or total - max(longest, total / count) < _LEAST_GAIN_S:
        return 0
    return count


def _free_memory() -> int:
    """In a container, the limit of its control group counts."""
    import psutil

    on_machine = psutil.virtual_memory().available
    try:
        limit, used = (int(Path("/sys/fs/cgroup", name).read_text()) for name in ("memory.max", "memory.current"))
    except (OSError, ValueError):  # no such group, or a limit of "max"
        return on_machine
    return min(on_machine, limit - used)


def _group_of(check: Candidate) -> str:
    """A runtime's checks share sessions, the pack's scripts share its checkout, and a file's tests may share state."""
    module = check.item.nodeid.partition("::")[0]
    is_alone = check.is_standard and "full" in check.markers and module in ("installer", "render")
    return check.item.nodeid if is_alone else module


def _seconds(check: Candidate) -> float:
    if check.is_command:
        return _COMMAND_SECONDS
    if check.is_standard and check.suite == "traces":
        return 0
    return max(_SECONDS.get(marker, 0) for marker in check.markers)
