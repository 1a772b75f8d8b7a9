"""Each member ran on the model, the effort and the service tier that its role declares."""

from __future__ import annotations

from collections import Counter
from fnmatch import fnmatchcase

from pytest_olympus.adapters import adapter_for
from pytest_olympus.pack.config.section import listed
from pytest_olympus.traces import codes
from pytest_olympus.traces.model import Event, Member, Prompt, Settings
from pytest_olympus.traces.records import Declared
from pytest_olympus.traces.rules.context import Breach, Observations, RuleContext, Unjudged

_CODES = {"model": codes.WRONG_MODEL, "effort": codes.WRONG_EFFORT, "tier": codes.WRONG_TIER}
# A config and a request have different words for the same tier.
_TIER_NAMES = {"fast": "priority", "standard": "default"}


def models(context: RuleContext) -> Observations:
    if any(role.model or role.effort or role.tier for role in (context.rules.roles or {}).values()):
        yield from context.unnamed_root()
    first_events: dict[str, Event] = {}
    prompts: Counter[str] = Counter()
    for event in context.events:
        first_events.setdefault(event.member, event)
        if isinstance(event, Prompt):
            prompts[event.member] += 1
    for member in context.family.members:
        is_whole = bool(member.settings) or prompts[member.id] <= 1
        for settings in member.settings or [Settings(model=member.model, effort=member.effort)]:
            yield from _judge_settings(context, member, settings, first_events.get(member.id), is_whole)


def _judge_settings(
    context: RuleContext, member: Member, settings: Settings, event: Event | None, is_whole: bool
) -> Observations:
    """`is_whole` is false if the member had earlier turns whose settings are not shown."""
    agent = settings.agent or member.agent
    name = agent or "the root"
    in_files = _declared_in_files(context, member, agent)
    for key, code in _CODES.items():
        wanted: list[str] = listed(getattr(context.role(agent), key))
        exceptions = []
        if not wanted and in_files is None:
            yield Unjudged(f"the pack's files do not show what {name} should run on; set it under `rules.roles`")
        elif not wanted and in_files:
            stating = [each for each in in_files if getattr(each, key)]
            wanted = list(dict.fromkeys(getattr(each, key) for each in stating if not each.only_with))
            exceptions = [each for each in stating if each.only_with]
        if not wanted or "*" in wanted:
            continue
        if getattr(settings, key) is None:
            yield Unjudged(f"the trace does not show the {key} that {name} ran on")
        elif any(_fits(settings, key, value) for value in wanted):
            if not is_whole:
                yield Unjudged(f"the trace shows the {key} of only the last turn of {name}")
        elif excuse := next((each for each in exceptions if _fits(settings, key, getattr(each, key))), None):
            yield Unjudged(f"{name} ran on the {key} of {excuse.only_with}; the trace does not show if that was used")
        else:
            actual = getattr(settings, key)
            if key == "model" and settings.provider and "/" in "".join(wanted):
                actual = f"{settings.provider}/{actual}"
            yield Breach(code, f"{name} ran on the {key} {actual}; its role declares {' or '.join(wanted)}", event)


def _declared_in_files(context: RuleContext, member: Member, agent: str | None) -> list[Declared] | None:
    """Empty without `rules.models`, and None if the pack's files do not know the role.

    An authored trace may be of any of the pack's runtimes.
    """
    if not context.rules.models:
        return []
    if context.pack is None:
        return None
    found: list[Declared] | None = None
    for runtime in context.pack.readings:
        if context.family.runtime not in (runtime, "authored"):
            continue
        is_root = member.parent is None
        if context.family.runtime == "authored":
            is_root = is_root and agent == context.rules.root
        declared = adapter_for(runtime).records.declared(context.pack, agent or "", is_root)
        if declared is not None:
            found = [*(found or ()), *declared]
    return found


def _fits(settings: Settings, key: str, wanted: str) -> bool:
    actual = getattr(settings, key)
    if key == "tier":
        return bool(_TIER_NAMES.get(actual, actual) == _TIER_NAMES.get(wanted, wanted))
    if actual == wanted or fnmatchcase(actual, wanted):
        return True
    provider, slash, model = wanted.partition("/")
    if key != "model" or not slash or settings.provider not in (None, provider):
        return False
    return actual == model or fnmatchcase(actual, model)
