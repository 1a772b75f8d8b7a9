"""What a request may spend: tool calls, tokens and time, over the whole family.

Every attempt to call a tool counts, waits included. Tokens are input and output, cached or not. The tokens of a title
or of an undone reply belong to no one request.
"""

from __future__ import annotations

from bisect import bisect_right

from pytest_olympus.pack.config.rules import Budget
from pytest_olympus.traces import codes
from pytest_olympus.traces.model import AnyEvent, Call, Prompt, Usage
from pytest_olympus.traces.rules.context import Breach, Observations, RuleContext, Unjudged


def spending(context: RuleContext) -> Observations:
    budget = context.rules.budget or Budget()
    requests = _requests(context)
    if budget.tool_calls is not None:
        for events in requests:
            calls = [event for event in events if isinstance(event, Call)]
            if len(calls) > budget.tool_calls:
                yield _over(f"made {len(calls):,} tool calls", budget.tool_calls, calls[budget.tool_calls])
    if budget.tokens is not None:
        yield from _tokens(context, requests, budget.tokens)
    if budget.seconds is not None:
        yield from _time(context, requests, budget.seconds)


def _over(spent: str, limit: float, event: AnyEvent) -> Breach:
    return Breach(codes.BUDGET, f"the request {spent}; its budget is {limit:,}", event)


def _requests(context: RuleContext) -> list[list[AnyEvent]]:
    """The events of each request. A command that starts a child begins one too, with no prompt to the root."""
    requests: list[list[AnyEvent]] = []
    begun: set[str] = set()
    for event in context.events:
        member = context.members[event.member]
        by_user = member.parent is None or (member.entry == "command" and member.id not in begun)
        begun.add(member.id)
        if not requests or (isinstance(event, Prompt) and by_user):
            requests.append([])
        requests[-1].append(event)
    return requests


def _usage_of_each(requests: list[list[AnyEvent]], usage: list[Usage]) -> list[list[Usage]]:
    starts = [events[0].at for events in requests]
    placed: list[list[Usage]] = [[] for _ in requests]
    for entry in usage:
        if entry.at is not None and requests:
            placed[max(bisect_right(starts, entry.at) - 1, 0)].append(entry)
    return placed


def _tokens(context: RuleContext, requests: list[list[AnyEvent]], limit: int) -> Observations:
    usage = context.family.usage
    if not any(entry.tokens for entry in usage):
        yield Unjudged("the trace does not show how many tokens were used")
        return
    undated = sum(entry.tokens or 0 for entry in usage if entry.at is None)
    for events, own in zip(requests, _usage_of_each(requests, usage), strict=True):
        spent = sum(entry.tokens or 0 for entry in own)
        if len(requests) == 1:
            spent += undated
        if spent > limit:
            yield _over(f"used {spent:,} tokens", limit, events[0])
        elif len(requests) > 1 and spent + undated > limit:
            yield Unjudged(f"the trace does not show which request used {undated:,} of the tokens")
        elif any(entry.tokens is None for entry in own):
            yield Unjudged("a reply has no token count: it was cut off, or the provider gave none")


def _time(context: RuleContext, requests: list[list[AnyEvent]], limit: float) -> Observations:
    family = context.family
    if family.runtime != "authored":
        durations = [(max(event.at for event in events) - events[0].at) / 1000 for events in requests]
    elif any(entry.seconds for entry in family.usage):
        durations = [sum(entry.seconds for entry in own) for own in _usage_of_each(requests, family.usage)]
    else:
        yield Unjudged("the trace does not show how long anything took")
        return
    for events, seconds in zip(requests, durations, strict=True):
        if seconds > limit:
            yield _over(f"took {round(seconds, 3):,} seconds", limit, events[-1])
