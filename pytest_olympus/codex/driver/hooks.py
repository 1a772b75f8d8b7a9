"""Trusts a pack's hooks, as a user does once under /hooks, and says how each run of one ended."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from pytest_olympus.codex.driver import replies
from pytest_olympus.codex.driver.client import Client

_TRUST_KEYS = ("trusted_hash", "trusted_content_hash")


@dataclass(frozen=True, kw_only=True)
class HookOutcome:
    """One run of a hook.

    `event` is spelled as in a hooks file. `status` is Codex's own: "completed", "failed", "blocked" or "stopped".
    `messages` holds what Codex made of the hook's output, each text after its kind, such as "error" or "feedback".
    `order` is the hook's number in Codex's list.
    """

    session: str
    event: str
    status: str
    file: Path
    command: str | None
    order: int
    messages: tuple[tuple[str, str], ...]


def list_hooks(client: Client, directory: Path) -> replies.Hooks:
    found = client.pages(replies.Hooks, "hooks/list", cwds=[str(directory)])
    return client.only_one(found, "hooks/list")


def trust_settings(listed: replies.Hooks) -> dict[str, object]:
    """The settings that record a review of each hook. Codex takes them from a thread or from `-c`, as from a user."""
    state = {}
    for hook in listed.hooks:
        # After a slash, Codex 0.177 adds a hash of the files of the hook's plugin, which it wants under its own key.
        state[hook.key] = dict(zip(_TRUST_KEYS, hook.current_hash.split("/"), strict=False))
    return {"hooks.state": state} if state else {}


def event_of(name: str) -> str:
    """An event of the app server's, as a hooks file spells it."""
    return name[:1].upper() + name[1:]


def outcome_of(session: str, run: replies.HookRun, listed: replies.Hooks) -> HookOutcome:
    commands = {(hook.source_path, hook.display_order): hook.command for hook in listed.hooks}
    return HookOutcome(
        session=session,
        event=event_of(run.event_name),
        status=run.status,
        file=Path(run.source_path),
        command=commands.get((run.source_path, run.display_order)),
        order=run.display_order,
        messages=tuple((entry.kind, entry.text) for entry in run.entries),
    )
