"""The scripted model as a runtime meets it: over HTTP."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from pytest_olympus.errors import HarnessError, PackFault
from pytest_olympus.opencode.driver.dialect import OpenCodeDialect
from pytest_olympus.opencode.driver.foreground import Foreground
from pytest_olympus.runtimes import delegate, error, follow_up, hold, read, repeat, say, summary, together, usage, write


@pytest.fixture
def post(olympus_model_server):
    dialect = OpenCodeDialect(lambda session: session.partition("-")[0], lambda _: set(), Foreground(client=None))
    url = olympus_model_server.mount(dialect)
    http = requests.Session()
    http.trust_env = False

    def send(session, text="hello", parent=None, tools=()):
        headers = {"x-opencode-session-id": session, **({"x-opencode-parent-session-id": parent} if parent else {})}
        body = {
            "model": "m",
            "reasoning": {"effort": "high"},
            "service_tier": "priority",
            "instructions": "Be brief.",
            "tools": [{"type": "function", "name": name} for name in tools],
            "input": [{"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]}],
        }
        return http.post(f"{url}/responses", json=body, headers=headers, timeout=60)

    send.url, send.http = url, http
    with http:
        yield send


@pytest.fixture
def lead(request):
    """A session id that no other test uses."""
    return f"lead-{request.node.name}"


def events(response):
    return [json.loads(line.removeprefix("data: ")) for line in response.text.splitlines() if line]


def items(response):
    return [event["item"] for event in events(response) if event["type"] == "response.output_item.done"]


def said(response):
    return items(response)[0]["content"][0]["text"]


def arguments(response):
    return [json.loads(item["arguments"]) for item in items(response)]


def test_each_session_follows_its_own_script_and_is_recorded(scripted_model, post, lead):
    scripted_model.script(lead, say("one"), say("two"))
    scripted_model.script(f"other-{lead}", say("else"))
    assert [said(post(s, tools=["read"])) for s in (lead, f"other-{lead}", lead)] == ["one", "else", "two"]
    first, _ = scripted_model.requests_of("lead")
    assert (first.model, first.effort, first.tier, first.tools) == ("m", "high", "priority", ("read",))
    assert (first.instructions, first.text) == ("Be brief.", "hello")


def test_an_unscripted_request_is_refused_and_shows_the_conversation(scripted_model, post, lead):
    scripted_model.script(lead, say("one"))
    post(lead, "first words")
    assert post(lead, "second words").status_code == 400
    with pytest.raises(PackFault, match=r"(?s)no step left.*first words.*Say.*one.*second words.*NO STEP LEFT"):
        scripted_model.verify()


def test_steps_that_nobody_used_are_named(scripted_model, post, lead):
    scripted_model.script(lead, delegate("worker", say("never")), say("late"))
    scripted_model.script_next_root(say("idle"))
    post(lead)
    with pytest.raises(PackFault) as fault:
        scripted_model.verify()
    assert "left steps unused: Say(text='late')" in str(fault.value)
    assert "The child worker of lead" in str(fault.value)
    assert "The next root session never ran" in str(fault.value)


def test_parallel_children_find_their_scripts_in_any_order_and_keep_them_without_the_prompt(scripted_model, post, lead):
    scripted_model.script(lead, together(*(delegate("worker", say(f"{n}a"), say(f"{n}b")) for n in range(12))))
    prompts = [call["prompt"] for call in arguments(post(lead))]
    for n in reversed(range(12)):
        assert said(post(f"worker-{n}-{lead}", prompts[n], lead)) == f"{n}a"
    assert said(post(f"worker-1-{lead}", "a checkpoint", lead)) == "1b"
    with pytest.raises(PackFault, match="unused"):
        scripted_model.verify()


def test_a_refused_delegation_does_not_capture_its_retry(scripted_model, post, lead):
    scripted_model.script(lead, delegate("worker", prompt="same"), delegate("worker", say("ok"), prompt="same"))
    post(lead), post(lead)
    assert said(post(f"worker-{lead}", "same", lead)) == "ok"


def test_a_follow_up_needs_an_earlier_child(scripted_model, post, lead):
    scripted_model.script(lead, follow_up("worker"))
    post(lead)
    with pytest.raises(PackFault, match="has no child of 'worker' to follow up"):
        scripted_model.verify()


def test_the_next_root_takes_the_waiting_script_and_a_child_does_not(scripted_model, post, lead):
    scripted_model.script_next_root(say("launched"))
    assert post(f"worker-{lead}", parent="someone").status_code == 400
    assert said(post(lead)) == "launched"
    with pytest.raises(PackFault, match="worker"):
        scripted_model.verify()


def test_a_held_reply_waits_for_its_release(scripted_model, post, lead):
    gate = hold(say("late"))
    scripted_model.script(lead, gate)
    with ThreadPoolExecutor() as threads:
        reply = threads.submit(post, lead)
        assert gate.reached().session == lead
        assert not reply.done()
        gate.release()
        assert said(reply.result()) == "late"


def test_waiting_for_a_hold_that_nobody_reaches_fails():
    with pytest.raises(PackFault, match="No session reached"):
        hold(say("x")).reached(0)


def test_errors_and_usage_are_sent_as_scripted(scripted_model, post, lead):
    scripted_model.script(lead, error(429, "slow down"), usage(read("a"), input_tokens=900))
    refused = post(lead)
    assert (refused.status_code, refused.json()["error"]["message"]) == (429, "slow down")
    assert events(post(lead))[-1]["response"]["usage"]["input_tokens"] == 900


def test_a_write_uses_the_tool_that_is_offered(scripted_model, post, lead):
    scripted_model.script(lead, repeat(write("a b.txt", "1\n2\n")))
    assert arguments(post(lead, tools=["write"])) == [{"path": "a b.txt", "content": "1\n2\n"}]
    assert "*** Add File: a b.txt\n+1\n+2\n*** End Patch" in arguments(post(lead, tools=["patch"]))[0]["patchText"]


def test_repeat_gives_way_to_later_steps(scripted_model, post, lead):
    scripted_model.script(lead, repeat(say("again")))
    assert [said(post(lead)) for _ in range(2)] == ["again", "again"]
    scripted_model.script(lead, say("new"))
    assert said(post(lead)) == "new"


@pytest.mark.parametrize(
    ("step", "text", "problem"),
    [
        (say("x"), "You MUST summarize this", "asked for a compaction summary"),
        (summary(), "hello", "asked for an ordinary reply"),
        (lambda request: 1 / 0, "hello", "ZeroDivisionError"),
    ],
    ids=["summary-missing", "summary-early", "raising"],
)
def test_a_step_that_does_not_fit_the_request_fails(scripted_model, post, lead, step, text, problem):
    scripted_model.script(lead, step)
    post(lead, text)
    with pytest.raises(PackFault, match=problem):
        scripted_model.verify()


def test_what_is_not_a_step_is_refused_where_it_is_written():
    with pytest.raises(PackFault, match=r"Use say\(TEXT\)"):
        delegate("worker", "do it")
    with pytest.raises(PackFault, match="Put that around together"):
        together(hold(say("x")))


def test_a_request_that_cannot_be_read_is_the_harness_s_error_and_names_the_sender(scripted_model, post):
    post.http.post(f"{post.url}/responses", data="{}", headers={"user-agent": "opencode/9.9"})
    with pytest.raises(HarnessError, match=r"opencode/9\.9"):
        scripted_model.verify()


def test_a_session_of_an_earlier_test_cannot_disturb_a_later_one(olympus_model_server, post, lead):
    with olympus_model_server.playing() as earlier:
        earlier.script(lead, say("x"))
        post(lead)
    with olympus_model_server.playing() as later:
        assert post(lead).status_code == 400
        assert later.requests == []
        later.verify()


def test_a_test_fails_for_an_unused_step_and_any_failure_shows_the_conversation(pytester):
    pytester.makepyfile(
        """
        from pytest_olympus.runtimes import say
        from pytest_olympus.opencode.driver.dialect import OpenCodeDialect
        from pytest_olympus.opencode.driver.foreground import Foreground

        def test_unused(scripted_model):
            scripted_model.script_next_root(say("unheard"))

        def test_own_failure(scripted_model):
            dialect = OpenCodeDialect(lambda _: "lead", lambda _: set(), Foreground(client=None))
            body = {"model": "m", "input": [{"role": "user", "content": "the prompt"}]}
            scripted_model.answer(dialect.read({"x-opencode-session-id": "s"}, body), dialect)
            assert False
        """
    )
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["*left steps unused: Say(text='unheard')*", "*the prompt*", "*NO STEP LEFT*"])
