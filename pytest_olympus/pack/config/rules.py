"""The `rules` key: the orchestration contracts that judge a session family.

A rule applies once one of its keys is set. Every key defaults to `None`, so that a case can change just some.
"""

from __future__ import annotations

from typing import Annotated, Literal, TypeVar

import msgspec

from pytest_olympus.pack.config.section import Section, Text

Count = Annotated[int, msgspec.Meta(ge=0)]
Choices = Text | Annotated[list[Text], msgspec.Meta(min_length=1)]
S = TypeVar("S", bound=Section)


class Role(Section):
    delegates_to: list[Text] | None = None
    actions: list[Literal["read", "edit", "shell", "web", "other"]] | None = None
    entry: Literal["command"] | None = None
    writes: list[Text] | None = None
    grant: Text | None = None
    needs_approval: list[Text] | None = None
    consultations: Count | None = None
    after: list[Text] | None = None
    fields: list[Text] | None = None
    verdicts: Annotated[list[Text], msgspec.Meta(min_length=1)] | None = None
    model: Choices | None = None
    effort: Choices | None = None
    tier: Choices | None = None


class Budget(Section):
    children: Count | None = None
    roles: Count | None = None
    retries: Count | None = None
    questions: Count | None = None
    tool_calls: Count | None = None
    tokens: Count | None = None
    seconds: Count | None = None


class Handoff(Section):
    request: Text | None = None
    joined_after: list[Text] | None = None


class Dispatch(Section):
    history: Count = 0


class Rules(Section):
    root: Text | None = None
    roles: dict[str, Role] | None = None
    route: Annotated[list[Text], msgspec.Meta(min_length=1)] | None = None
    never: list[Text] | None = None
    completion: bool | None = None
    progress: list[Text] | None = None
    correlation: bool | None = None
    questions: bool | None = None
    fallback: bool | None = None
    max_open: Count | None = None
    disjoint_writers: bool | None = None
    budget: Budget | None = None
    handoff: Handoff | None = None
    restart: bool | None = None
    dispatch: Dispatch | None = None
    models: bool | None = None
    own: list[Text] | None = None


def overlay(base: S | None, changes: S) -> S:
    """`base` with each key that `changes` sets. Mappings are merged key by key, and lists are replaced."""
    if base is None:
        return changes
    merged: dict[str, object] = {}
    for name in changes.__struct_fields__:
        old, new = getattr(base, name), getattr(changes, name)
        if isinstance(new, Section):
            merged[name] = overlay(old, new)
        elif isinstance(new, dict) and old:
            merged[name] = {**old, **{key: overlay(old.get(key), value) for key, value in new.items()}}
        elif new is not None:
            merged[name] = new
    return msgspec.structs.replace(base, **merged)
