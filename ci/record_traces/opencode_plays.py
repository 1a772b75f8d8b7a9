"""The OpenCode scripts in which the user, a held reply or a crash has a part."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ci.record_traces.scenario import DONE, OK
from pytest_olympus.runtimes import Step, ask, delegate, error, follow_up, hold, repeat, say, shell, write
from pytest_olympus.traces.model import Family

if TYPE_CHECKING:
    from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime

Play = Callable[["OpenCodeRuntime"], Family]

GUARDED = ".opencode/notes/plan.txt"
GUARDED_GRANT = f"Write the plan.\nscope: {GUARDED}"
_JOB = shell("until [ -e .git/finish ]; do sleep 0.05; done", background=True)


def maintain(result: str, task: str = "Tidy up.") -> Play:
    return lambda runtime: runtime.command("maintain", DONE, arguments=task, child=[say(result)]).join()


def background_child(first_answer: str) -> Play:
    def play(runtime: OpenCodeRuntime) -> Family:
        late = hold(OK)
        run = runtime.start(delegate("nox", late, background=True), say(first_answer), DONE)
        late.reached()
        run.wait_idle()
        late.release()
        return run.join()

    return play


def joined_command(runtime: OpenCodeRuntime) -> Family:
    wait = repeat(lambda request: OK if "<shell id=" in request.text else shell("touch .git/finish; sleep 0.1"))
    return runtime.command("maintain", DONE, arguments="Run the build.", child=[_JOB, wait]).join()


def abandoned_command(runtime: OpenCodeRuntime) -> Family:
    relayed = hold(DONE)
    run = runtime.command("maintain", relayed, arguments="Run the build.", child=[_JOB, OK, say("The build ended.")])
    relayed.reached()
    relayed.release()
    run.wait_idle()
    (runtime.project.path / ".git/finish").touch()
    return run.join()


def question_between_children(runtime: OpenCodeRuntime) -> Family:
    run = runtime.start(delegate("veyra", OK), ask("Keep the old API?"), delegate("orin", OK), DONE)
    run.next_question().answer("Yes")
    return run.join()


def question_during_child(runtime: OpenCodeRuntime) -> Family:
    late = hold(OK)
    run = runtime.start(delegate("veyra", late, background=True), ask("Keep the old API?"), say("IN PROGRESS"), DONE)
    run.next_question().answer("Yes")
    run.wait_idle()
    late.release()
    return run.join()


def approval(runtime: OpenCodeRuntime) -> Family:
    run = runtime.start(delegate("kovan", write(GUARDED), OK, prompt=GUARDED_GRANT), DONE)
    run.next_ask().approve()
    return run.join()


def rejection(*then: Step) -> Play:
    def play(runtime: OpenCodeRuntime) -> Family:
        child = delegate("kovan", write(GUARDED), *then, say("STATUS: BLOCKED"), prompt=f"{GUARDED_GRANT}, plan.txt")
        run = runtime.start(child, DONE)
        run.next_ask().reject("Not now.")
        return run.join()

    return play


def crash(*then: Step, complete: bool) -> Play:
    """OpenCode is killed during a delegation. Prompted again, the root finds an error where the result should be."""

    def play(runtime: OpenCodeRuntime) -> Family:
        never = hold(OK)
        run = runtime.start(delegate("nox", never, prompt="Run the tests."))
        never.reached()
        runtime.restart(resume=False)
        run.prompt(*then)
        return run.join() if complete else run.wait_idle().family()

    return play


def answer_on_an_old_failure(runtime: OpenCodeRuntime) -> Family:
    working = hold(OK)
    run = runtime.start(delegate("nox", error()), follow_up("nox", working, background=True), say("Nox failed."))
    working.reached()
    return run.wait_idle().family()
