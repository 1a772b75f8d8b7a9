"""Enforces a confinement with what this system has, and says where that falls short."""

from __future__ import annotations

import sys
from contextlib import AbstractContextManager, nullcontext

from pytest_olympus.sandbox.confinement import bubblewrap
from pytest_olympus.sandbox.confinement.launch import Launch
from pytest_olympus.sandbox.confinement.policy import Confinement

if sys.platform == "linux":
    from pytest_olympus.sandbox.confinement import linux
elif sys.platform == "darwin":
    from pytest_olympus.sandbox.confinement import macos

_UNCONFINED = "The pack's commands are not confined here, so a write to an absolute path is neither stopped nor seen."
_UNSEEN = "A write outside the disposable folders is refused here, but goes unnoticed unless the command fails over it."


def can_confine() -> bool:
    if sys.platform == "linux":
        return linux.can_confine()
    if sys.platform == "darwin":
        return macos.can_confine()
    return False


def shortfall() -> str | None:
    """What a reader of the verdict must know, unless every stray write is both refused and named."""
    if not can_confine():
        return f"{_UNCONFINED} That takes Linux 5.19 with Landlock, or macOS."
    if sys.platform == "linux" and linux.watchable_machine():
        return None
    return _UNSEEN


def launching(confinement: Confinement | None) -> AbstractContextManager[Launch]:
    """Start the command inside the block. Unless `can_confine()`, it runs free."""
    if confinement and confinement.bubblewrap:
        return nullcontext(Launch(bubblewrap.prefix(confinement.bubblewrap, confinement)))
    if confinement and can_confine():
        if sys.platform == "linux":
            return linux.launching(confinement)
        if sys.platform == "darwin":
            return nullcontext(Launch(macos.prefix(confinement)))
    return nullcontext(Launch())
