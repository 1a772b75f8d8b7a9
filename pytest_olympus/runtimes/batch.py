"""Plays several checks side by side in one runtime, each on a thread and with a scripted model of its own.

A batch gives only what is certain, which as a rule is a pass. A check that finds a fault in it, stops short or hangs is
run again alone, in its own turn, and that verdict counts. So company cannot fail a check. To see that company cannot
pass one is the check's own job: it reserves the files that it looks at, and raises `PlayAlone` for what it cannot
share.
"""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from pytest_olympus.errors import OlympusError, PackFault
from pytest_olympus.findings import Finding
from pytest_olympus.runtimes.model import ScriptedModel
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.runtime import Attach
from pytest_olympus.runtimes.server import ModelServer
from pytest_olympus.runtimes.steps import DEADLINE, Delegate, Step, repeat, say, together

if TYPE_CHECKING:
    from pytest_olympus.runtimes.checks import CheckContext

log = logging.getLogger(__name__)

RERUN = 1.0
"""Rough seconds that it costs to run a check again alone."""
_ENDING = 10.0
"""Seconds in which a check that was given up may put its files back."""
BATCH_DEADLINE = 10 * DEADLINE
"""For a wait in a batch, which lasts as long as the work of all its checks. A stall ends it sooner."""
_LOOK = 0.1
_GATHERING = 5.0
"""Seconds that a shared session waits for the checks that are still planning."""
_MOST_REQUESTS = 30
"""A check's further requests are no progress: a plugin may prompt a session for ever."""

Check = Callable[[Any], Iterable[Finding]]
"""Judges one thing, given the runtime's `CheckContext`."""
OpenContext = Callable[[ScriptedModel, Attach], AbstractContextManager["CheckContext[Any]"]]
StartRoot = Callable[[ScriptedModel, Sequence[Step]], AbstractContextManager[object]]
"""Prompts a new root session of that model with those steps. Leaving the block ends its family."""

Part = TypeVar("Part")
Shared = TypeVar("Shared")


class PlayAlone(Exception):
    """The check cannot go on in company."""


@dataclass
class Passed:
    """What a check that passed in a batch has to report in its own turn."""

    findings: list[Finding] = field(default_factory=list)
    artifacts: list[tuple[str, object]] = field(default_factory=list)

    def attach(self, name: str, data: object) -> None:
        self.artifacts.append((name, data))

    def report(self, attach: Attach) -> list[Finding]:
        for name, data in self.artifacts:
            attach(name, data)
        return self.findings


@dataclass
class _Group:
    parts: list[Any] = field(default_factory=list)
    started: Future[Any] = field(default_factory=Future)


class Share:
    """One check's share of a batch. `number` tells its files from those of the others."""

    def __init__(self, batch: Batch, number: int) -> None:
        self.batch, self.number = batch, number
        self.model = ScriptedModel()
        self.passed: Passed | None = None
        self.errors_are_certain = False
        """A check sets it if company cannot cause the errors that it finds. They then count, with no second run."""
        self.finished = threading.Event()
        self._has_gathered = False

    @property
    def is_planning(self) -> bool:
        return not (self._has_gathered or self.finished.is_set() or self.model.requests)

    def reserve(self, *, changed: Iterable[Hashable] = (), unchanged: Iterable[Hashable] = ()) -> None:
        """Name the files that the check will change, and those that it must find unchanged, before it reads them."""
        with self.batch.lock:
            wanted = dict.fromkeys(unchanged, None) | dict.fromkeys(changed, self.number)
            for file, writer in wanted.items():
                if self.batch.writers.setdefault(file, writer) != writer:
                    raise PlayAlone(f"another check uses {file}")

    def gather(self, key: Hashable, part: Part, start: Callable[[list[Part]], Shared]) -> tuple[Shared, int]:
        """Collect a part from each check that gives this key, and have one of them `start` all the parts.

        Returns what `start` returned, and the position of this check's part.
        """
        batch = self.batch
        with batch.lock:
            group = batch.groups.setdefault(key, _Group())
            position = len(group.parts)
            group.parts.append(part)
            self._has_gathered = True
        notifier.notify()
        if position == 0:
            notifier.wait_until(lambda: not any(share.is_planning for share in batch.shares.values()), _GATHERING)
            with batch.lock:
                del batch.groups[key]
            try:
                group.started.set_result(start(group.parts))
            except Exception as problem:
                group.started.set_exception(problem)
        return group.started.result(), position

    def start_child(self, root: Hashable, child: Delegate, start_root: StartRoot, is_alive: Callable[[], bool]) -> str:
        """The session of `child`, once it has made a request. One root session starts all the children in one reply.

        `is_alive` says whether the runtime still runs. Another check's agent may bring it down.
        """

        def start(children: list[Delegate]) -> ScriptedModel:
            model = self.batch.new_model()
            self.batch.keep(start_root(model, [together(*children), repeat(say("Done."))]))
            return model

        root_model, _ = self.gather(("root", root), replace(child, answered_by=self.model), start)

        def arrived() -> str | None:
            self.model.raise_faults()
            of_root = root_model.requests
            for request in self.model.requests:
                if of_root and request.parent == of_root[0].session:
                    return request.session
            if len(of_root) > 1:
                raise PlayAlone(f"the shared root did not start {child.agent!r}")
            if not is_alive():
                raise PlayAlone("the runtime has ended")
            return None

        if session := notifier.wait_until(arrived, BATCH_DEADLINE):
            return session
        raise PlayAlone(f"{child.agent!r} made no request")


class Batch:
    """Starts at once. `checks` has each check by its id."""

    def __init__(self, server: ModelServer, open_context: OpenContext, checks: Mapping[str, Check]) -> None:
        self._server, self._open_context = server, open_context
        self._owned = ExitStack()
        self._progress_seen, self._pause, self._longest_pause = 0, 0.0, 0.0
        self.lock = threading.RLock()
        self.groups: dict[Hashable, _Group] = {}
        self.writers: dict[Hashable, int | None] = {}
        self.shares = {name: Share(self, number) for number, name in enumerate(checks, 1)}
        for name, share in self.shares.items():
            threading.Thread(target=self._play, args=(name, share, checks[name]), daemon=True).start()

    def result(self, name: str) -> Passed | None:
        """Wait for this one check. None if it must be run alone."""
        share = self.shares[name]
        self._await([share])
        return share.passed

    def new_model(self) -> ScriptedModel:
        """A model for a shared session, which answers until the batch is closed."""
        with self.lock:
            return self._owned.enter_context(self._server.playing_beside(ScriptedModel()))

    def keep(self, resource: AbstractContextManager[Shared]) -> Shared:
        """Enter it now, and leave it when the batch is closed."""
        with ExitStack() as entered:
            value = entered.enter_context(resource)
            with self.lock:
                self._owned.enter_context(entered.pop_all())
        return value

    def close(self, *, patient: bool = True) -> None:
        """Afterwards the runtime is idle. If `patient`, the checks first get to finish. Their results stay."""
        if patient:
            self._await(self.shares.values())
        self._give_up()
        with suppress(OlympusError):  # if one check has brought the runtime down, that shows when it is run alone
            self._owned.close()

    def forget(self) -> None:
        """Free the requests and results of a closed batch.

        It and its shares refer to each other, and the collector passes over what has outlived a sweep.
        """
        self.shares = {}

    def _await(self, shares: Iterable[Share]) -> None:
        for share in shares:
            while not share.finished.wait(_LOOK):
                if self._is_stalled():
                    self._give_up()
                    return

    def _is_stalled(self) -> bool:
        """To give up changes no verdict, so a batch may be quiet only for as long as its reruns would take.

        A busy machine is slow throughout, so the longest pause that has ended in progress extends that.
        """
        progress = self._progress()
        if progress != self._progress_seen:
            self._longest_pause = max(self._longest_pause, self._pause)
            self._progress_seen, self._pause = progress, 0.0
            return False
        self._pause += _LOOK
        unfinished = sum(not share.finished.is_set() for share in self.shares.values())
        return self._pause > min(unfinished * RERUN + 2 * self._longest_pause, DEADLINE)

    def _progress(self) -> int:
        total = 0
        for share in self.shares.values():
            total += share.finished.is_set() + min(len(share.model.requests), _MOST_REQUESTS)
        return total

    def _give_up(self) -> None:
        unfinished = [share for share in self.shares.values() if not share.finished.is_set()]
        for share in unfinished:
            share.model.report(PackFault("The batch has ended."))
        notifier.wait_until(lambda: all(share.finished.is_set() for share in unfinished), _ENDING)
        for share in unfinished:  # its call to the runtime hangs, and nobody will wait for it again
            share.finished.set()

    def _play(self, name: str, share: Share, check: Check) -> None:
        passed = Passed()
        try:
            with self._server.playing_beside(share.model), self._open_context(share.model, passed.attach) as context:
                context.share = share
                passed.findings = list(_certain(check(context), share))
                share.model.raise_faults()
            if not share.finished.is_set():
                share.passed = passed
        except Exception as problem:
            log.debug("%s is left to be run alone, after a %s", name, type(problem).__name__)
        finally:
            share.finished.set()
            notifier.notify()


def _certain(findings: Iterable[Finding], share: Share) -> Iterator[Finding]:
    for finding in findings:
        if not (finding.warning or share.errors_are_certain):
            raise PlayAlone(str(finding))
        yield finding
