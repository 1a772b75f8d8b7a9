"""Holds Codex's roles to `expect` in olympus.yaml."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from pytest_olympus.codex.reader.limits import SANDBOX_KEYS, promised_writes
from pytest_olympus.codex.reader.model import CodexPack, Config, Role
from pytest_olympus.codex.reader.root import root_budget, root_name
from pytest_olympus.pack.config.expect import ExpectedAgent, ExpectedPermission
from pytest_olympus.pack.expectations import Difference, expected_route, unequal
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.sections import missing_sections


def agent_names(pack: Pack) -> Collection[str]:
    """The root is no role, but `expect` may name it to give it a `max_context` and nothing else."""
    names = list(pack.codex.roles) if pack.codex else []
    root, budget = root_name(pack.setup.config), root_budget(pack.setup)
    if budget and pack.setup.config.expect.agents[root] == ExpectedAgent(max_context=budget):
        names.append(root)
    return names


def own_agents(pack: Pack) -> Mapping[str, str | None]:
    return {name: role.file for name, role in pack.codex.roles.items()} if pack.codex else {}


def settings(pack: Pack) -> Mapping[str, object]:
    return pack.codex.config.settings if pack.codex else {}


def instances(pack: Pack, wanted: ExpectedPermission) -> list[tuple[str, str]]:
    """Roles have no permission rules."""
    return []


def doubts(pack: Pack, name: str, wanted: ExpectedAgent) -> Iterator[Difference]:
    if not (pack.codex and name in pack.codex.roles and wanted.is_read_only_in("codex")):
        return
    may_write = _may_write(pack.codex)
    if may_write is None:
        yield "read_only", "may be kept from writing by Codex's hooks or permission profile, which only RUNTIME tries"
    elif not may_write and pack.codex.rules:
        yield "read_only", "runs outside Codex's sandbox any command that a rule allows, and no check tries those"
    if not may_write:
        for server in pack.codex.config.enabled("mcp_servers"):
            yield "read_only", f"may call the tools of the MCP server {server!r}, which runs outside Codex's sandbox"


def differences(pack: Pack, name: str, wanted: ExpectedAgent, elsewhere: bool) -> Iterator[Difference]:
    if pack.codex and (role := pack.codex.roles.get(name)):
        yield from _role_differences(role.model, role.effort, wanted, alone=not elsewhere)
        yield from missing_sections(role.instructions, wanted.sections, f"in Codex ({role.file})")
        yield from _write_differences(pack.codex, role, wanted)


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


def _write_differences(codex: CodexPack, role: Role, wanted: ExpectedAgent) -> Iterator[Difference]:
    if wanted.is_read_only_in("codex") and _may_write(codex):
        fact = "is not read-only in Codex: a role has its parent's sandbox, which the pack's config leaves writable"
        for key in role.settings.keys() & SANDBOX_KEYS:
            fact += f". Codex ignores the `{key}` in {role.file}"
        yield "read_only", fact
    elif wanted.read_only is False and _may_write(codex) is False:
        yield "read_only", "has no way to change a file in Codex, since the pack's sandbox is read-only"


def _may_write(codex: CodexPack) -> bool | None:
    """Whether a session, and so each role, can write in the project. None if only a run can tell."""
    writable = _sandbox_is_writable(codex.config)
    if writable and any(hook.event == "PreToolUse" for hook in codex.hooks):
        return None
    return writable


def _sandbox_is_writable(config: Config) -> bool | None:
    """The highest file that names a sandbox decides. With none, a trusted project is writable."""
    for document in reversed(config.documents):
        for key in reversed(SANDBOX_KEYS):
            if key in document.data:
                return promised_writes(key, config.settings, config).get(".")
    return True
