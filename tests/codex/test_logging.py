import logging

import pytest

from pytest_olympus.runtimes import hold, say


@pytest.mark.olympus_requires("codex")
def test_the_debug_log_says_what_a_hanging_session_waits_for_and_quotes_no_config(trial_of, caplog):
    caplog.set_level(logging.DEBUG, "pytest_olympus")
    held = hold(say("done"))
    run = trial_of({".codex/config.toml": 'developer_instructions = "The key is s3cret."\n'}).runtime.start(held)
    held.reached()
    assert "calling turn/start" in caplog.text
    assert f"the reply to {run.session} is held" in caplog.text
    held.release()
    run.join()
    assert f"told turn/completed ({run.session})" in caplog.text
    assert "s3cret" not in caplog.text
