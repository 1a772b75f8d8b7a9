"""What in one OpenCode export betrays that it is not the whole session. Its messages carry no sequence number.

Nothing betrays a whole reply or turn that is missing from the middle, or one call taken out of a reply that holds more.
OpenCode itself deletes the messages that an undo takes back.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from pytest_olympus.opencode.traces.export import BOOKKEEPING, Info, Message


def find_gaps(info: Info, messages: list[Message]) -> Iterator[str]:
    """Each gap is worded as the rest of a sentence that begins "the export of NAME"."""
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
    if info.location.directory.startswith("/[redacted:"):
        yield "was sanitized, which hides what each call did. Export it without --sanitize"


def _cannot_follow(before: Message, message: Message) -> bool:
    """An idle session does not reply. No turn succeeds on a prompt, or on results that the model has yet to see."""
    if before.type == "idle":
        return message.type == "assistant"
    waiting = before.type == "user" or (before.finish == "tool-calls" and any(part.state for part in before.content))
    return waiting and message.outcome == "succeeded"
