import pytest

from pytest_olympus.runtimes import write


@pytest.mark.olympus_requires("codex")
def test_a_check_can_run_any_agent_and_answer_what_it_asks(trial_of, role):
    config = 'sandbox_mode = "read-only"\napproval_policy = "on-request"\n'
    context = trial_of({".codex/config.toml": config, ".codex/agents/scout.toml": role()})
    assert context.run_as(None, write("approved.txt")).route == ["root"]
    family = context.run_as("scout", write("rejected.txt"), on_ask=lambda ask: ask.reject())
    assert len(context.requests(family, "scout")) == 2
    assert [path.name for path in context.service.directory.glob("*.txt")] == ["approved.txt"]
