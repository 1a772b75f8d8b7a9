"""How the checks of Codex roles share a batch."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from functools import partial

from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.driver.run import CodexRun
from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.codex.reader.limits import CAP, caps
from pytest_olympus.codex.reader.model import Config
from pytest_olympus.runtimes.ahead import LARGEST
from pytest_olympus.runtimes.batch import BATCH_DEADLINE, PlayAlone, Share
from pytest_olympus.runtimes.checks import DONE, optional
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.steps import DEADLINE, Delegate, Step, delegate, together


def spawn_leaf(context: CodexContext, name: str, *steps: Step, **settings: object) -> CodexRun:
    """As `context.spawn`, for steps that start no child. In a batch, one root spawns the roles of all the checks."""
    share, config = context.share, context.installed.config
    allows_no_child = min(caps(config).values(), default=1) < 1
    # A spawn can wait for the role's own servers, and the root's other spawns would wait behind it.
    if share is None or allows_no_child or "mcp_servers" in context.role(name).settings:
        return context.spawn(name, *steps, **settings)
    context.service.permit(name)
    child = replace(delegate(name, optional(*steps), background=True), answered_by=share.model)
    key = ("root", *settings.items())
    root, position = share.gather(key, child, partial(_start_root, context, share, settings))
    tasks = context.service.dialect.tasks.of(root.session)
    if position >= len(tasks) or tasks[position].refusal:
        raise PlayAlone(f"the shared root did not spawn {name!r}")
    if not (requests := notifier.wait_until(lambda: share.model.requests, DEADLINE)):
        raise PlayAlone(f"{name!r} made no request")
    return context.runtime.branch(root, requests[0].session)


def _start_root(context: CodexContext, share: Share, settings: dict[str, object], children: list[Delegate]) -> CodexRun:
    runtime = CodexRuntime(context.service, share.batch.new_model(), lambda name, data: None, trust_hooks=False)
    share.batch.keep(closing(runtime))
    shared = replace(context, runtime=runtime, share=None)
    run = shared.session(_raised_caps(context.installed.config), **settings)
    run.prompt(together(*children), DONE)

    def is_idle() -> bool:
        if share.finished.is_set():
            raise PlayAlone("the batch has stalled")
        return not run.busy() or run.session not in run.running()

    notifier.wait_until(is_idle, BATCH_DEADLINE)
    return run


def _raised_caps(config: Config) -> dict[str, object]:
    """Only this root gets them. A check that a cap bears on has a root of its own."""
    keys = list(caps(config))
    # Codex refuses two names for one cap.
    if ("agents", "max_threads") not in keys:
        keys.append(("agents", CAP))
    return {".".join(key): LARGEST + 1 for key in keys}
