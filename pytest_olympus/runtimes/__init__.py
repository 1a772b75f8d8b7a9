"""The real runtimes under a scripted model. This module is the vocabulary in which scripts are written."""

from pytest_olympus.runtimes.steps import (
    Hold,
    Step,
    ask,
    call,
    delegate,
    error,
    follow_up,
    hold,
    read,
    repeat,
    say,
    shell,
    summary,
    together,
    usage,
    write,
)

__all__ = [
    "Hold",
    "Step",
    "ask",
    "call",
    "delegate",
    "error",
    "follow_up",
    "hold",
    "read",
    "repeat",
    "say",
    "shell",
    "summary",
    "together",
    "usage",
    "write",
]
