"""How long a batch waits for a check that hangs, and what it keeps afterwards."""

import weakref
from contextlib import nullcontext
from types import SimpleNamespace

from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.qualification.internals import collector_paused
from pytest_olympus.runtimes.batch import RERUN, Batch
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.steps import DEADLINE


def test_a_check_that_hangs_is_waited_for_about_as_long_as_its_rerun_takes(olympus_model_server, monkeypatch):
    def hangs(context):
        return notifier.wait_until(context.share.model.raise_faults, DEADLINE) or []

    checks = {"hangs": hangs, "passes": lambda context: []}
    batch = Batch(olympus_model_server, lambda model, attach: nullcontext(SimpleNamespace()), checks)
    assert batch.result("passes")
    waits = []
    monkeypatch.setattr(batch.shares["hangs"].finished, "wait", waits.append)
    batch.close()
    assert RERUN <= sum(waits) < 2 * RERUN + 2 * batch._longest_pause
    assert batch.shares["hangs"].passed is None
    assert batch.result("passes")


def test_a_forgotten_batch_frees_its_models_without_the_collector(olympus_model_server):
    def open_context(model, attach):
        return nullcontext(SimpleNamespace(runtime=CodexRuntime(None, model, attach)))

    with collector_paused():
        batch = Batch(olympus_model_server, open_context, {"passes": lambda context: []})
        model = weakref.ref(batch.shares["passes"].model)
        batch.close()
        batch.forget()
        assert notifier.wait_until(lambda: model() is None, DEADLINE, quiet=0.01)
