"""Adds to a family what only a live driver saw."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

import msgspec

from pytest_olympus.traces.model import WRITING, Call, Family

if TYPE_CHECKING:
    from pytest_olympus.runtimes.request import Request


class Ask(msgspec.Struct):
    """A permission request, and what became of it.

    `call` is the id of the tool call that asked. A runtime's record may leave that id out, so give `at` too: the time
    at which the request began.
    """

    member: str
    call: str
    decision: Literal["pending", "approved", "rejected"]
    at: int | None = None


def name_root(family: Family, agent: str | None) -> Family:
    """Give the root its role, unless the source shows one. Some runtimes record none for the root."""
    if family.root.agent is None:
        family.root.agent = agent
        for call in family.calls:
            if call.member == family.root.id:
                call.agent = agent
    return family


def add_asks(family: Family, asks: Iterable[Ask]) -> Family:
    """`asks` must be every request of the run, oldest first: a call that ran without one counts as "allowed"."""
    calls: dict[str, list[Call]] = defaultdict(list)
    for call in family.calls:
        calls[call.member].append(call)
    by_id = {(call.member, call.id): call for call in family.calls}
    unmatched = set()
    for ask in asks:
        asked = by_id.get((ask.member, ask.call)) or _open_at(calls[ask.member], ask.at)
        if asked is None:
            unmatched.add(ask.member)
        elif asked.decision != "denied":
            asked.decision = ask.decision
            if ask.decision != "approved" and asked.execution != "completed":
                asked.execution = "none"
    for call in family.calls:
        if call.decision == "unknown" and call.execution == "completed" and call.member not in unmatched:
            call.decision = "allowed"
    return family


def add_tiers(family: Family, requests: Iterable[Request]) -> Family:
    """Take each member's tier from its requests: a record may show none, or one that was never sent."""
    sent: dict[str, list[Request]] = defaultdict(list)
    for request in requests:
        if not request.compacting:
            sent[request.session].append(request)
    for member in family.members:
        completed = []
        for settings in member.settings:
            own = [request for request in sent[member.id] if settings.agent in (None, request.agent)]
            tiers: list[str | None] = [request.tier or "default" for request in own]
            completed += [
                msgspec.structs.replace(settings, tier=tier) for tier in dict.fromkeys(tiers or [settings.tier])
            ]
        member.settings = list(dict.fromkeys(completed))
    return family


def _open_at(calls: list[Call], at: int | None) -> Call | None:
    """The call that could write and was open at that time, if there is only one."""
    if at is None:
        return None
    found = [call for call in calls if call.action in WRITING and call.at <= at <= (call.ended or at)]
    return found[0] if len(found) == 1 else None
