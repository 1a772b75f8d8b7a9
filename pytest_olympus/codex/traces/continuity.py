"""What betrays missing rows in a rollout that does not number them: its turn ids, call ids and running token count.

Nothing betrays the loss of what has no token count: one call of a reply that holds more, a reply that a crash or an
error cut off, a turn without a reply, and some of the user's prompts. Without a prompt two requests count as one, which
can fail a budget. Numbered or not, a root's rollout that is cut between two turns is the very file that Codex had
written by then. Only a child that took part in a later turn betrays that.
"""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field

from pytest_olympus.codex.traces.rows import Body, Compaction, Context, Envelope, Notice, Payload, Usage

_REPLY = "a reply that its token count includes"


@dataclass
class _Turn:
    id: str | None
    has_task: bool = False
    unanswered: set[str | None] = field(default_factory=set)
    spoke_last: bool = False
    """The model's last reply was text."""
    uncounted: bool = False
    """The model has replied since the last count."""
    counted_nothing: bool = False
    """The last count grew, and no reply came before it."""
    expects_mail: bool = False


class Continuity:
    """Follows the rows in order. `inherited` are the turns that a fork may have copied, which it does only in part."""

    def __init__(self, inherited: Container[str | None], *, is_child: bool) -> None:
        self._inherited, self._is_child = inherited, is_child
        self._turn: _Turn | None = None
        self._total: int | None = 0

    def missing_before(self, row: Body) -> str | None:
        """What the rollout lacks, as far as this row shows."""
        turn = self._turn
        if turn and turn.expects_mail and isinstance(row, Payload):
            turn.expects_mail = False
            if row.type != "agent_message":
                return "a message from another agent"
        match row:
            case Notice(type="task_started"):
                self._leave_turn(row.turn_id)
                self._turn = None if row.turn_id in self._inherited else _Turn(row.turn_id)
                # A crash leaves a turn without an end too, but hardly once the model has had its last word.
                return "the end of a turn" if turn and turn.spoke_last and not turn.uncounted else None
            case Notice(type="task_complete" | "turn_aborted"):
                self._leave_turn(row.turn_id)
                return None if row.turn_id in self._inherited else _missing_from(turn, row)
            case Notice(type="token_count") if row.info:
                return self._count(row.info)
            case Context(turn_id=str(named)) if named not in self._inherited:
                return None if turn and turn.id == named else "the start of a turn"
            case Compaction() if turn:
                # A provider that compacts on its own side gives no reply, and its tokens may have no count.
                self._total, turn.counted_nothing = None, False
            case Envelope() if turn:
                turn.expects_mail = True
            case Notice(type="user_message") | Payload(type="agent_message") if turn:
                turn.has_task = True
            case Payload() if turn:
                return self._step(turn, row)
        return None

    def _step(self, turn: _Turn, payload: Payload) -> str | None:
        if payload.type.endswith("_output"):
            turn.unanswered.discard(payload.call_id)
        elif payload.type.endswith("_call") or payload.role == "assistant":
            turn.uncounted, turn.spoke_last = True, payload.role == "assistant"
        if payload.type in ("function_call", "custom_tool_call"):
            turn.unanswered.add(payload.call_id)
            if self._is_child and not turn.has_task:
                return "the task of a turn"
        return None

    def _count(self, usage: Usage) -> str | None:
        """Codex writes the thread's total after each reply and its calls' outputs, and at times repeats it."""
        turn, before, total = self._turn, self._total, usage.total_token_usage.input_tokens
        self._total = total
        if turn is None or (before is not None and total <= before):
            return None
        # A reply with neither text nor a call ends the turn, so only the next count shows that it was not empty.
        missing = turn.counted_nothing or (before is not None and total - before > usage.last_token_usage.input_tokens)
        turn.counted_nothing = before is not None and not turn.uncounted
        turn.uncounted = False
        return _REPLY if missing else None

    def _leave_turn(self, turn_id: str | None) -> None:
        """The total is unknown after a turn that was stopped before its count, or copied without it."""
        if (self._turn and self._turn.uncounted) or (turn_id in self._inherited and not self._total):
            self._total = None
        self._turn = None


def _missing_from(turn: _Turn | None, end: Notice) -> str | None:
    if turn is None:
        return "the start of a turn"
    succeeded = end.type == "task_complete" and not end.error
    if turn.unanswered and (succeeded or not turn.uncounted):
        return "the output of a call"
    return _REPLY if turn.counted_nothing and not succeeded else None
