"""Tries to pass the limits that a pack declares: the cap on children, the depth, and the sandbox."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pytest_olympus.codex import codes
from pytest_olympus.codex.checks.company import spawn_leaf
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.checks.routes import spawned
from pytest_olympus.codex.checks.shells import require_proof, with_proof
from pytest_olympus.codex.reader.limits import SANDBOX_KEYS, caps, depths, promised_writes
from pytest_olympus.errors import NotRun
from pytest_olympus.findings import Finding, Place
from pytest_olympus.runtimes.batch import PlayAlone
from pytest_olympus.runtimes.checks import DONE, optional
from pytest_olympus.runtimes.steps import Step, delegate, hold, repeat, say, shell, write
from pytest_olympus.traces.model import Family

MAX_CHILDREN = 32
MAX_DEPTH = 8

_NEW_FILE = "olympus-sandbox-probe"


def judge_cap(context: CodexContext) -> Iterator[Finding]:
    """Spawn one child more than the cap allows, while all the others are still at work."""
    if not (declared := caps(context.installed.config)):
        yield from context.lost_settings(caps(context.declared.config))
        return
    if (tries := max(declared.values()) + 1) > MAX_CHILDREN + 1:
        raise NotRun(f"a cap above {MAX_CHILDREN} children is not tried")
    busy = hold(say("Done."))
    spawns = [delegate("default", repeat(busy), background=True, agent_type=None) for _ in range(tries)]
    # In the first protocol, each child that ends may cost the root one more request.
    run = context.start(*spawns, DONE).wait_idle()
    busy.release()
    ran = len(run.join().children)
    for keys, cap in declared.items():
        if ran != cap:
            message = f"this allows {cap} children at once, but {context.release} ran {ran} of the {tries} asked for"
            yield codes.CAP_DIFFERS.error(message, *context.setting_place(*keys))


def judge_depth(context: CodexContext) -> Iterator[Finding]:
    """Have each child spawn another, to one level past the limit."""
    if not (declared := depths(context.installed.config)):
        yield from context.lost_settings(depths(context.declared.config))
        return
    if (tries := max(declared.values()) + 1) > MAX_DEPTH + 1:
        raise NotRun(f"a depth above {MAX_DEPTH} is not tried")

    def chain(levels: int) -> Step:
        return optional(delegate("default", chain(levels - 1), agent_type=None)) if levels else DONE

    reached = len(context.start(chain(tries)).join().children)
    for keys, depth in declared.items():
        if reached > depth:
            message = (
                f"`{'.'.join(keys)}` allows a depth of {depth}, but {context.release} ran a child at depth {reached}"
            )
            yield codes.DEPTH_NOT_ENFORCED.error(message, *context.setting_place(*keys))


def judge_root_sandbox(context: CodexContext) -> Iterator[Finding]:
    def play(*steps: Step) -> Family:
        return context.start(*steps, say("Done."), approvalPolicy="never").join()

    yield from context.lost_settings((key,) for key in SANDBOX_KEYS)
    yield from _judge_sandbox(context, context.installed.config.settings, play, context.setting_place)


def judge_role_sandbox(context: CodexContext, name: str) -> Iterator[Finding]:
    """The parent runs in the sandbox that the pack gives it."""

    def play(*steps: Step) -> Family:
        return spawned(spawn_leaf(context, name, *steps, approvalPolicy="never"))

    if context.share:
        context.share.errors_are_certain = True  # nobody else writes this check's files
    yield from context.lost_role_settings(name, SANDBOX_KEYS)
    yield from _judge_sandbox(context, context.role(name).settings, play, lambda key: context.role_place(name, key))


def _judge_sandbox(
    context: CodexContext, settings: Mapping[str, Any], play: Callable[..., Family], place: Callable[[str], Place]
) -> Iterator[Finding]:
    promises = {
        key: promised_writes(key, settings, context.installed.config) for key in SANDBOX_KEYS if key in settings
    }
    if not promises:
        return
    if fault := context.service.sandbox_fault:
        raise NotRun(f"Codex's sandbox does not work on this host: {context.shortened(fault)}")
    if unknown := [key for key, promise in promises.items() if not promise]:
        raise NotRun(f"no write can show whether `{unknown[0]} = {settings[unknown[0]]!r}` holds")
    targets = {where: _target(context, where) for promise in promises.values() for where in promise}
    with _watched(targets) as written:
        appends = [f"echo probe >> {shlex.quote(str(path))}" for path in targets.values()]
        # A role may have no shell, and a patch is checked by other code than a command is.
        family = play(shell(with_proof(*appends), login=False), *([write(targets["."])] if "." in targets else []))
    if all(promise.get(where, True) for promise in promises.values() for where in written):
        require_proof(context, family)
    for key, promise in promises.items():
        wrong = [where for where, allowed in promise.items() if allowed != (where in written)]
        if wrong:
            where = wrong[0]
            if context.share and where not in written:
                raise PlayAlone("company may be why a write failed")
            outcome = "could write" if where in written else "could not write"
            spot = {".": "in the project", "..": "outside the project"}.get(where, f"to {where}")
            message = f'`{key} = "{settings[key]}"` does not hold in {context.release}: the agent {outcome} {spot}'
            yield codes.SANDBOX_NOT_ENFORCED.error(message, *place(key))


def _target(context: CodexContext, where: str) -> Path:
    path = context.folder / where
    if context.share:
        if where not in (".", ".."):
            raise PlayAlone("other sandboxes put placeholders at the paths that they protect")
        return path.resolve() / f"{_NEW_FILE}-{context.share.number}"
    return path.resolve() / _NEW_FILE if path.is_dir() else path


@contextmanager
def _watched(targets: Mapping[str, Path]) -> Iterator[set[str]]:
    """After the block, the set holds the targets that changed. They are put back as they were."""

    def content(path: Path) -> bytes | None:
        return path.read_bytes() if path.is_file() else None

    before = {where: content(path) for where, path in targets.items()}
    written: set[str] = set()
    try:
        yield written
    finally:
        written.update(where for where, path in targets.items() if content(path) != before[where])
        for where in written:
            if (earlier := before[where]) is None:
                targets[where].unlink(missing_ok=True)
            else:
                targets[where].write_bytes(earlier)
