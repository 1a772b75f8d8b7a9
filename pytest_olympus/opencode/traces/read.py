"""Reads a family from OpenCode's session exports: one for the root, and one for each descendant."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path

import msgspec

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import read_text
from pytest_olympus.opencode.traces.background import drop_interim_reports, mark_waiting
from pytest_olympus.opencode.traces.export import Export, Info
from pytest_olympus.opencode.traces.session import Session
from pytest_olympus.traces.lineage import MAX_FILE_BYTES, descendants, link
from pytest_olympus.traces.model import Call, End, Exit, Family, Prompt, Result, interleave

_NOT_AN_EXPORT = "not a session export of OpenCode V2 in a form that this version reads"


def read_exports(exports: Iterable[object], root: str | None = None) -> Family:
    """From decoded replies of `GET /api/experimental/session/{id}/export`, with or without their `data` wrapper."""
    try:
        return _family([_session(msgspec.convert(export, Export), None) for export in exports], root, None)
    except msgspec.ValidationError as error:
        raise InputError(f"{_NOT_AN_EXPORT}: {error}") from None


def read_export_files(files: Iterable[Path], root: str | None, source: Path) -> Family:
    """From saved exports. `source` is the folder to name in errors."""
    return _family([_read(file) for file in files], root, source)


def _read(file: Path) -> Session:
    try:
        return _session(msgspec.json.decode(read_text(file, MAX_FILE_BYTES), type=Export), file)
    except msgspec.ValidationError as error:
        raise InputError(f"{_NOT_AN_EXPORT}: {error}", file) from None
    except RecursionError:
        raise InputError("nested too deeply to be a session export", file) from None
    except msgspec.DecodeError as error:
        advice = "If it is cut short, export it again straight to a file: OpenCode can cut what it writes to a pipe"
        raise InputError(f"not valid JSON: {error}. {advice}", file) from None


def _session(export: Export, file: Path | None) -> Session:
    export = export.data or export
    if export.info is None or export.messages is None:
        raise InputError(f"{_NOT_AN_EXPORT}: it needs `info` and `messages`", file)
    return Session(export.info, export.messages)


def _family(read: list[Session], root: str | None, source: Path | None) -> Family:
    by_id: dict[str, Session] = {}
    for session in read:
        if by_id.setdefault(session.info.id, session) is not session:
            raise InputError(f"the session {session.info.id} is exported twice; keep the later export", source)
    parents = {session.info.id: session.info.parent for session in read}
    sessions = [by_id[found] for found in descendants(parents, root, source)]
    family = Family(
        "opencode",
        [session.member for session in sessions],
        interleave(session.events for session in sessions),
        [gap for session in sessions for gap in session.gaps],
        project=sessions[0].info.location.directory,
    )
    for session in sessions:
        family.usage += session.usage
    if root is None and len(sessions) < len(read):
        family.gaps.append("some exports belong to a parent whose own export is missing")
    _find_lost_children(family, sessions)
    if calls := {(session.info.id, call) for session in sessions for call in session.sent_to_background}:
        drop_interim_reports(family, calls)
        mark_waiting(family, calls)
    link(family)
    if not family.gaps:
        _find_commands(family)
    if not family.gaps:
        _find_awaited(family)
    if not any(call.background for call in family.calls):
        _attribute_changes(sessions)
    return family


def _find_lost_children(family: Family, sessions: list[Session]) -> None:
    """A call that a crash cut off names no child in OpenCode 2.2.5. Its child is the one that got its very task."""
    named = {call.delegation.child for call in family.calls if call.delegation and not call.delegation.follow_up}
    unclaimed: dict[object, deque[Info]] = defaultdict(deque)
    for child in sorted(sessions, key=lambda session: session.info.time.created):
        if child.info.id not in named and child.events and isinstance(task := child.events[0], Prompt):
            unclaimed[child.info.parent, child.member.agent, task.text].append(child.info)
    for call, delegation, text in (entry for session in sessions for entry in session.unlinked):
        candidates = unclaimed[call.member, delegation.agent, text]
        if candidates and candidates[0].time.created >= call.at:
            delegation.child, call.execution = candidates.popleft().id, "failed"


def _find_commands(family: Family) -> None:
    """An export does not record a command. Its child is the one that reports back before any call names it.

    Any other child that no call started is at work for a command, or else the call has been cut out.
    """
    unlinked: set[str] = set()
    first: dict[str, Call | Result] = {}
    ended: dict[str | None, int] = {}
    for event in family.events:
        if isinstance(event, Result):
            first.setdefault(event.child, event)
        elif isinstance(event, End):
            ended[event.member] = event.at
        elif isinstance(event, Call) and event.delegation and event.delegation.child:
            first.setdefault(event.delegation.child, event)
        elif isinstance(event, Call) and (event.delegation or event.action == "unknown") and event.execution != "none":
            unlinked.add(event.member)
    for child in family.children:
        if child.entry is not None or child.parent in unlinked:
            continue
        if isinstance(first.get(child.id), Result):
            child.entry = "command"
        elif child.id in ended and ended[child.id] < ended.get(child.parent, 0):
            family.gaps.append(f"nothing in its parent's export starts {child.name}")


def _find_awaited(family: Family) -> None:
    """Background work starts another turn of its owner when it ends, so an idle owner is not yet done."""
    names = {member.id: member.name for member in family.members}
    awaited: dict[object, str] = {}
    told: dict[str, str] = {}
    background = {member.id for member in family.children if member.entry != "delegation"}
    for event in family.events:
        match event:
            case Call(background=True):
                awaited[event.member, event.id] = f"a background command of {names[event.member]} has not reported back"
            case Call(delegation=delegation) if delegation and delegation.child:
                if event.execution == "completed":
                    background.add(delegation.child)
                else:
                    background.discard(delegation.child)
            case Result():
                awaited.pop(event.child, None)
                background.discard(event.child)
            case Exit():
                awaited.pop((event.member, event.call), None)
                told[event.member] = f"{names[event.member]} has not yet answered its background command"
            case End():
                told.pop(event.member, None)
                if event.member in background:
                    awaited[event.member] = f"the result of {names[event.member]} has not reached its parent"
    family.doubts += [*awaited.values(), *told.values()]


def _attribute_changes(sessions: list[Session]) -> None:
    """Credit a step's changed files to a call that names none, if nothing else could have changed them."""
    steps = sorted((step for session in sessions for step in session.steps), key=attrgetter("start"))
    busy_until = 0
    for index, step in enumerate(steps, 1):
        alone = step.start >= busy_until and (index == len(steps) or steps[index].start >= step.end)
        if step.files == () or (alone and len(step.writers) == 1):
            for call in step.writers:
                if call.action != "edit":
                    call.paths = step.files
        busy_until = max(busy_until, step.end)
