"""The user's Git hooks, beside any that the installer brings.

Each hook, and an edit to an installed one, must be in place or backed up after an install, a second one, an update and
an uninstall. Git must still run it. If a hook of the same name runs instead, that may call the user's, so it warns.
"""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes, user
from pytest_olympus.installers.footprint import Piece
from pytest_olympus.installers.scenarios.conflicts import edits_survive
from pytest_olympus.installers.stage import HOOKS, Stage, name_of
from pytest_olympus.sandbox.folders import write_file

# Few installers bring this one, so it shows what happens to a hook that is none of their business.
_OTHER_HOOK = "pre-rebase"
_OWN_FOLDER = "users-hooks"


def users_hooks_survive(stage: Stage) -> Iterator[Finding]:
    with stage.saved() as empty:
        stage.install()
        # No hook has a dot in its name, as backups and helper scripts do.
        names = [path.name for path in (stage.folder / HOOKS).glob("*") if path.is_file() and "." not in path.name]
        redirects = _folder_in_use(stage) != (stage.folder / HOOKS).resolve()
        for name, (what, command) in stage.trials(product(sorted(names), stage.later_commands.items())):
            yield from edits_survive(stage, [_hook(f"{HOOKS}/{name}")], command, what)
        for name in sorted({*names, _OTHER_HOOK}):
            empty.restore()
            yield from _own_hook_survives(stage, _hook(f"{HOOKS}/{name}"))
        if redirects:
            empty.restore()
            stage.project.git("config", "core.hooksPath", _OWN_FOLDER)
            yield from _own_hook_survives(stage, _hook(f"project/{_OWN_FOLDER}/{_OTHER_HOOK}"))


def _own_hook_survives(stage: Stage, hook: Piece) -> Iterator[Finding]:
    work = user.Work(hook.place)
    write_file(stage.folder, hook.place, f"#!/bin/sh\n# {work.mark}\n").chmod(0o755)
    for what, command in {"an install": stage.installer.install, **stage.later_commands}.items():
        step, is_first = stage.run(command), what == "an install"
        if user.lost(stage, [work]):
            message = f"{what} lost the user's own Git hook {hook.name}. Refuse, add to it or back it up"
            yield step.error(codes.LOSES_USER_FILE, message, hook.name)
            return
        in_use = _folder_in_use(stage) / posixpath.basename(hook.place)
        if not os.access(in_use, os.X_OK):
            message = f"after {what}, Git no longer runs the user's own hook {hook.name}"
            yield step.error(codes.LOSES_USER_FILE, message, hook.name)
            return
        if is_first and not work.is_in(in_use):
            message = f"the user's own Git hook {hook.name} now runs only if the installer's hook calls it"
            yield step.warning(codes.LOSES_USER_FILE, message, hook.name)
        if is_first and not step.ok:
            return


def _hook(place: str) -> Piece:
    return Piece("git", "hook", place, name_of(place))


def _folder_in_use(stage: Stage) -> Path:
    """Asked in the installer's environment, since `core.hooksPath` may have been set in its home."""
    answer = stage.commands.run(["git", "rev-parse", "--git-path", "hooks"])
    return (stage.folder / HOOKS if answer.exit else stage.target / answer.stdout.removesuffix("\n")).resolve()
