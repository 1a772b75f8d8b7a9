"""What in one OpenCode export betrays that it is not the whole session. Its messages carry no sequence number."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from pytest_olympus.opencode.traces.export import BOOKKEEPING, Info, Message

# OpenCode's own instructions for a title take 500 to 600 tokens. This leaves room for a pack's own, and to ask again.
_TITLE_TOKENS = 4000
_LEAST_TITLE, _PLAIN_TITLE = 400, 700


def find_gaps(info: Info, messages: list[Message]) -> Iterator[str]:
    """Each goes on from "the export of NAME"."""
    turns = [message for message in messages if message.type not in BOOKKEEPING]
    times = [message.time.created for message in turns]
    ids = [message.id for message in messages if message.id]
    if times != sorted(times):
        yield "has its messages out of order"
    elif len(set(ids)) < len(ids):
        yield "has a message twice"
    elif turns and turns[0].type not in ("user", "synthetic"):
        yield "lacks its first messages"
    elif (info.time.idle or 0) > (times[-1] if times else 0):
        yield "lacks its last messages"
    elif any(_cannot_follow(*pair) for pair in pairwise(messages)):
        yield "lacks some of its messages"
    elif _lacks_tokens(info, messages):
        yield "lacks some of its messages: the session used more tokens than they did. An undo deletes messages too"
    if info.location.directory.startswith("/[redacted:"):
        yield "was sanitized, which hides what each call did. Export it without --sanitize"


def _cannot_follow(before: Message, message: Message) -> bool:
    """An idle session does not reply. No turn succeeds on a prompt, or on results that the model has yet to see."""
    if before.type == "idle":
        return message.type == "assistant"
    waiting = before.type == "user" or (before.finish == "tool-calls" and any(part.state for part in before.content))
    return waiting and message.outcome == "succeeded"


def _lacks_tokens(info: Info, messages: list[Message]) -> bool:
    """The session's total is the sum over its messages, less those that a fork copied, plus a root's title."""
    since = info.time.created if info.fork else 0
    used = [message.tokens.sent for message in messages if message.tokens and message.time.created >= since]
    surplus = (info.tokens.sent if info.tokens else 0) - sum(used)
    if surplus <= 0 or info.parent:
        return surplus > 0
    # A request for the title holds the first prompt, of at most a token a byte. The first reply's holds that too, and
    # the agent's tools, so it is the larger, but for a fifth or so by which two models' counts of one text may differ.
    prompt = next((len(message.text.encode(errors="replace")) for message in messages if message.type == "user"), 0)
    # Only the reply of an agent with next to no tools is smaller than the title of a short prompt.
    if _LEAST_TITLE <= surplus <= _PLAIN_TITLE + min(prompt // 3, 1000):
        return False
    first_reply = next(filter(None, used), None)
    return surplus > _TITLE_TOKENS + prompt or (first_reply is not None and surplus >= first_reply + prompt // 20)
