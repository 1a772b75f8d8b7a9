"""Reads a family from a folder of Codex rollouts."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from pathlib import Path

from pytest_olympus.codex import versions
from pytest_olympus.codex.traces.kinds import unknown_kinds
from pytest_olympus.codex.traces.rows import Meta, read_meta
from pytest_olympus.codex.traces.thread import Thread
from pytest_olympus.errors import InputError
from pytest_olympus.traces.lineage import descendants, link
from pytest_olympus.traces.model import Answer, AnyEvent, Call, End, Family, Result, interleave


def read_rollouts(
    folder: Path, root: str | None = None, *, any_version: bool = False, only_child: str | None = None
) -> Family:
    """`folder` is `$CODEX_HOME/sessions` or any folder that holds the rollouts; `root` is a thread id.

    A row of an unknown kind, from a version that we do not know, leaves the family unconfirmed. A driver, which has
    the runtime's own word that the run is over, passes `any_version`. With `only_child`, the family is the root and
    that child, which must have none of its own.
    """
    files = sorted(folder.rglob("*.jsonl"), key=str)
    if only_child:
        files = [file for file in files if only_child in file.name or str(root) in file.name]
    found = _find_threads(files, root)
    threads: dict[str | None, Thread] = {}
    children: dict[str | None, list[Thread]] = defaultdict(list)
    parents = {thread_id: rollouts[0][1].parent for thread_id, rollouts in found.items()}
    for thread_id in descendants(parents, root, folder):
        parent = parents[thread_id]
        threads[thread_id] = Thread(found[thread_id], threads[parent].turns if parent else ())
        children[parent].append(threads[thread_id])
    for thread in threads.values():
        own = sorted(children[thread.meta.id], key=lambda child: child.began)
        _link_calls(thread, own)
        _deliver_results(thread, own)
    if only_child:
        threads[root].events = [event for event in threads[root].events if not _concerns_another(event, only_child)]
    members = [thread.member for thread in threads.values()]
    family = Family("codex", members, interleave(thread.events for thread in threads.values()))
    family.project = threads[family.root.id].meta.cwd
    for thread in threads.values():
        family.usage += thread.meter.usage
        name = thread.member.agent or "the root"
        family.gaps += [f"the rollout of {name} {problem}" for problem in thread.problems]
    link(family)
    family.gaps += [f"no call in its parent's rollout starts {m.name}" for m in family.children if m.entry is None]
    if not any_version:
        family.doubts += _doubts(threads.values())
    return family


def _concerns_another(event: AnyEvent, child: str) -> bool:
    if isinstance(event, Call) and event.delegation:
        return event.delegation.child != child
    return isinstance(event, Result) and event.child != child


def _doubts(threads: Iterable[Thread]) -> list[str]:
    kinds: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for thread in threads:
        kinds[thread.meta.cli_version] |= thread.kinds
    doubts = []
    for version in sorted(kinds):
        if not versions.is_known(version) and (unknown := unknown_kinds(kinds[version])):
            shown = ", ".join(name[:60] for name in unknown[:5])
            doubts.append(f"Codex {version} wrote rows of a kind that this pytest-olympus does not know: {shown}")
    return doubts


def _find_threads(files: list[Path], root: str | None) -> dict[str, list[tuple[Path, Meta]]]:
    """Each thread's rollouts, oldest first: after a revert, Codex 0.177 goes on in a new file.

    A rollout that cannot be read is passed over, since it may be another session's, of any age. If it was a member's,
    that member is then missing, and the family unconfirmed.
    """
    found: dict[str, dict[str, tuple[Path, Meta]]] = defaultdict(dict)
    unread = None
    for file in files:
        try:
            meta = read_meta(file)
        except InputError as error:
            unread = error
            continue
        if meta is None:
            continue
        twin, _ = found[meta.id].setdefault(meta.timestamp, (file, meta))
        if twin != file:
            raise InputError(f"the thread {meta.id} is also in {twin.name}; keep the longer", file)
    if unread and root not in found:
        raise unread
    return {thread: [rollouts[began] for began in sorted(rollouts)] for thread, rollouts in found.items()}


def _names(children: list[Thread]) -> dict[str, Thread]:
    """A child goes by its id, its path, or the last part of its path."""
    names = {}
    for child in children:
        path = child.meta.agent_path or child.meta.id
        for name in (child.meta.id, path, path.rpartition("/")[2]):
            names[name] = child
    return names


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
        child = None
        if isinstance(target, str):
            child = names.get(target)
        elif len(children) == 1:
            child = children[0]
        if call.delegation and not call.delegation.child and child:
            call.delegation.child = child.meta.id


def _deliver_results(thread: Thread, children: list[Thread]) -> None:
    names = _names(children)
    turns: dict[tuple[str, str | None], list[int]] = defaultdict(list)
    for child in children:
        for event in child.events:
            if isinstance(event, Answer) or (isinstance(event, End) and event.outcome == "failed"):
                turns[child.meta.id, event.text if isinstance(event, Answer) else None].append(event.at)
    delivered: Counter[tuple[str, str | None]] = Counter()
    for at, name, text, errored in thread.reports:
        child_id = names[name].meta.id if name in names else name
        # The second protocol words a failure as if it were the child's answer.
        failed = errored or (text is not None and (child_id, text) not in turns and (child_id, None) in turns)
        key = child_id, None if failed else text
        # The first protocol repeats a turn's report at each wait, and once more unasked. That is still one result.
        if name == child_id and delivered[key] >= max(1, bisect_right(turns.get(key, ()), at)):
            continue
        delivered[key] += 1
        thread.events.append(Result(thread.meta.id, at, *key, failed))
    # In one millisecond, a result comes before the answer that rests on it.
    thread.events.sort(key=lambda event: (event.at, not isinstance(event, Result)))
