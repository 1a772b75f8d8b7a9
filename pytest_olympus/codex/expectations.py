"""Holds Codex's roles to `expect` in olympus.yaml."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from pytest_olympus.pack.config.expect import ExpectedAgent
from pytest_olympus.pack.expectations import Difference, expected_route, unequal
from pytest_olympus.pack.model import Pack


def agent_names(pack: Pack) -> Collection[str]:
    return pack.codex.roles if pack.codex else ()


def differences(pack: Pack, name: str, wanted: ExpectedAgent, elsewhere: bool) -> Iterator[Difference]:
    if pack.codex and (role := pack.codex.roles.get(name)):
        yield from _role_differences(role.model, role.effort, wanted, alone=not elsewhere)


def needs_real_runtime(pack: Pack, name: str, elsewhere: bool) -> bool:
    """No code of a pack's can change a role."""
    return False


def meant_action(action: str) -> str | None:
    """Roles have no permission rules, and so no actions."""
    return None


def _role_differences(
    model: str | None, effort: str | None, wanted: ExpectedAgent, alone: bool
) -> Iterator[Difference]:
    """A role that is not `alone` has a twin in another runtime, which owns the keys that Codex lacks."""
    wanted_model, wanted_effort = expected_route(wanted)
    provider, slash, slug = (wanted_model or "").partition("/")
    if alone or not slash or provider == "openai":
        slug = slug if slash and model != wanted_model else wanted_model or ""
        yield from unequal("in Codex", model=(model, slug or None), effort=(effort, wanted_effort))
    if alone:
        yield from unequal("in Codex", mode=("subagent", wanted.mode))
        if wanted.delegates_to is not None:
            yield "delegates_to", "is a Codex role, and Codex has no rules on who may delegate to whom. Remove the key"
