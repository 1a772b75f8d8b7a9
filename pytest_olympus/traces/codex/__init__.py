"""Reads a family from a folder of Codex rollouts."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict, deque
from pathlib import Path

from pytest_olympus.errors import InputError
from pytest_olympus.traces.codex.rows import Meta, read_meta
from pytest_olympus.traces.codex.thread import Thread
from pytest_olympus.traces.lineage import descendants, link
from pytest_olympus.traces.model import Call, End, Family, Result, interleave

OLDEST, NEWEST = (0, 147), (0, 177)


def read_rollouts(folder: Path, root: str | None = None, *, any_version: bool = False) -> Family:
    """`folder` is `$CODEX_HOME/sessions` or any folder that holds the rollouts; `root` is a thread id.

    A rollout from a version whose form is not known leaves the family unconfirmed. A driver, which has the
    runtime's own word that the run is over, passes `any_version`.
    """
    found: dict[str, tuple[Path, Meta]] = {}
    for file in sorted(folder.rglob("*.jsonl")):
        if (meta := read_meta(file)) and found.setdefault(meta.id, (file, meta))[0] != file:
            raise InputError(f"the thread {meta.id} is also in {found[meta.id][0].name}; keep one", file)
    threads: dict[str | None, Thread] = {}
    children: dict[str | None, list[Thread]] = defaultdict(list)
    for thread_id in descendants({meta.id: meta.parent for _, meta in found.values()}, root, folder):
        file, meta = found[thread_id]
        threads[thread_id] = Thread(file, meta, threads[meta.parent].turns if meta.parent else ())
        children[meta.parent].append(threads[thread_id])
    for thread in threads.values():
        own = sorted(children[thread.meta.id], key=lambda child: child.began)
        _link_calls(thread, own)
        _deliver_results(thread, own)
    family = Family(
        "codex",
        [thread.member for thread in threads.values()],
        interleave(thread.events for thread in threads.values()),
        [
            f"the rollout of {thread.member.agent or 'the root'} {p}"
            for thread in threads.values()
            for p in thread.problems
        ],
    )
    family.project = threads[family.root.id].meta.cwd
    link(family)
    family.gaps += [f"no call in its parent's rollout starts {m.name}" for m in family.children if m.entry is None]
    versions = sorted({thread.meta.cli_version for thread in threads.values()})
    if not any_version:
        known = f"{OLDEST[0]}.{OLDEST[1]} to {NEWEST[0]}.{NEWEST[1]}"
        family.doubts += [
            f"Codex {version} wrote it, and only the rollouts of {known} are known"
            for version in versions
            if not _known(version)
        ]
    return family


def _known(version: str) -> bool:
    parts = version.split(".")[:2]
    return all(part.isdecimal() and len(part) < 9 for part in parts) and OLDEST <= tuple(map(int, parts)) <= NEWEST


def _names(children: list[Thread]) -> dict[str, Thread]:
    """A child goes by its id, its path, or the last part of its path."""
    paths = [(child.meta.agent_path or child.meta.id, child) for child in children]
    return {name: child for path, child in paths for name in (child.meta.id, path, path.rpartition("/")[2])}


def _link_calls(thread: Thread, children: list[Thread]) -> None:
    """Codex 0.147 records no item for a spawn from a script, so there the order of the starts must tell."""
    calls = [(event, event.delegation) for event in thread.events if isinstance(event, Call) and event.delegation]
    claimed = {delegation.child for _, delegation in calls if not delegation.follow_up}
    unclaimed = deque(child for child in children if child.meta.id not in claimed)
    for call, delegation in calls:
        is_open = not delegation.child and not delegation.follow_up and call.execution != "none"
        if is_open and unclaimed and unclaimed[0].began >= call.at:
            delegation.child, call.execution = unclaimed.popleft().meta.id, "completed"
    names = _names(children)
    for call, target in thread.targets:
        child = names.get(target) if isinstance(target, str) else children[0] if len(children) == 1 else None
        if call.delegation and not call.delegation.child and child:
            call.delegation.child = child.meta.id


def _deliver_results(thread: Thread, children: list[Thread]) -> None:
    """The first protocol reports one turn of a child several times. That is Codex's doing, and one result."""
    names = _names(children)
    ends = {child.meta.id: [event for event in child.events if isinstance(event, End)] for child in children}
    seen: set[tuple[str, int]] = set()
    last_text: dict[str, str | None] = {}
    for report in thread.reports:
        if (child := names.get(report.child)) is None:
            thread.events.append(Result(thread.meta.id, report.at, report.child, report.text))
            continue
        turns = ends[child.meta.id]
        # Rollouts are written by separate tasks, so a child's end can be stamped just after its report.
        turn = max(1, bisect_right(turns, report.at, key=lambda end: end.at))
        repeated = child.meta.agent_path is None and last_text.get(child.meta.id, ...) == report.text
        if (child.meta.id, turn) in seen and not repeated:
            turn += 1
        end = turns[turn - 1] if turn <= len(turns) else None
        if (child.meta.id, turn) in seen or (repeated and end and end.outcome != "succeeded"):
            continue
        seen.add((child.meta.id, turn))
        last_text[child.meta.id] = report.text
        failed = end is not None and end.outcome != "succeeded"
        thread.events.append(Result(thread.meta.id, report.at, child.meta.id, None if failed else report.text, failed))
    # In one millisecond, a result comes before the answer that rests on it.
    thread.events.sort(key=lambda event: (event.at, not isinstance(event, Result)))
