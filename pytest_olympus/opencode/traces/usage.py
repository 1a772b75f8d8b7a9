"""What an exported OpenCode session ran on, and the tokens that it used."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_olympus.opencode.traces.export import Info, Message
from pytest_olympus.traces.model import Settings, Usage


def settings_of(messages: list[Message]) -> list[Settings]:
    """An export shows no tier: OpenCode has a model id of its own for each, such as `MODEL-fast`."""
    found = []
    for message in messages:
        if message.type == "assistant":
            settings = Settings(message.agent)
            if model := message.model:
                settings = Settings(message.agent, model.id, model.variant or "default", provider=model.provider)
            found.append(settings)
    return list(dict.fromkeys(found))


def usage_of(info: Info, messages: list[Message]) -> Iterator[Usage]:
    """The session's total also holds what no message does, such as its title or replies that an undo deleted."""
    unexplained = info.tokens.total if info.tokens else 0
    for message in messages:
        tokens = message.tokens.total if message.tokens else 0
        was_refused = message.error is not None and message.error.type != "aborted" and not message.content
        if tokens or (message.type == "assistant" and not was_refused):
            yield Usage(info.id, message.time.created, tokens or None)
        # A fork's total leaves out the messages that it copied.
        if not info.fork or message.time.created >= info.time.created:
            unexplained -= tokens
    if unexplained > 0:
        yield Usage(info.id, None, unexplained)
