"""The relay by itself, between a made-up request and the stub provider."""

import json
import os
import ssl
import subprocess
import threading
from email.utils import formatdate
from time import time

import pytest
import requests

from pytest_olympus.errors import NotRun
from pytest_olympus.live.key import withheld_key
from pytest_olympus.pack.config.live import Live
from pytest_olympus.runtimes.budget import Budget, BudgetSpent
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.provider import Provider, ProviderRefused, ReplyLost
from pytest_olympus.runtimes.relay import Relay
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.steps import Error
from pytest_olympus.sandbox.tools import check_tool

BODY = {"model": "big", "input": [{"role": "user", "content": "GO"}], "stream": True, "store": False}
REQUEST = Request(
    session="s", parent=None, agent=None, model="big", effort=None, tier=None, tools=(), instructions="", body=BODY
)


@pytest.fixture
def settings(provider):
    return Live(provider.url, 100_000, "BANANA")


@pytest.fixture
def budget(tmp_path):
    return Budget(100_000, tmp_path)


@pytest.fixture
def relay(settings, budget, provider):
    return Relay(Provider(settings, provider.key), budget)


def test_a_request_goes_on_with_our_key_the_chosen_model_and_a_limit(relay, provider, settings, budget, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://{provider.host}")
    settings.models = {"big": "vendor/big"}

    events = list(relay.forward(REQUEST, {"authorization": "Bearer theirs", "cookie": "a=b", "x-own": "kept"}))

    (turn,) = provider.turns
    assert turn.body == BODY | {"model": "vendor/big", "max_output_tokens": 32_000}
    assert (turn.headers["path"], turn.headers["x-own"]) == ("/v1/responses", "kept")
    assert "cookie" not in turn.headers
    assert events[-1]["type"] == "response.completed"
    assert (relay.stopped, budget.spent, relay.tokens["s"].output) == (None, 100, 10)


def test_an_event_is_passed_on_before_the_next_is_written(relay, provider):
    first_has_arrived = threading.Event()

    def slowly(turn):
        first, *rest = turn.say()
        yield first
        if first_has_arrived.wait(60):
            yield from rest

    provider.plays = {"GO": slowly}
    events = relay.forward(REQUEST, {})
    next(events)
    first_has_arrived.set()

    assert list(events)[-1]["type"] == "response.completed"


def test_retry_after_is_honoured_in_both_forms(settings, provider):
    headers = [{"retry_after": "7"}, {"retry_after": formatdate(time() - 60, usegmt=True)}, {"retry_after": "soon"}]
    provider.plays = {"GO": lambda turn: turn.refuse(429, **headers.pop(0)) if headers else turn.say()}
    waits = []

    with Provider(settings, provider.key).post(b'{"input": [{"role": "user", "content": "GO"}]}', {}, waits.append):
        assert waits == [7, 0, 4]


def ending(kind, **response):
    return lambda turn: [*turn.say()[:-1], {"type": kind, "response": response}]


REFUSAL = {"type": "message", "id": "m", "content": [{"type": "refusal", "refusal": "I will not.", "text": ""}]}


@pytest.mark.parametrize(
    ("play", "kind", "words", "is_charged"),
    [
        (lambda turn: turn.refuse(400, "Unknown model."), ProviderRefused, "400: Unknown model.", False),
        (lambda turn: turn.refuse(429, retry_after="3600"), ProviderRefused, "a wait of 3600 s", False),
        (lambda turn: turn.refuse(307, location="/elsewhere"), ProviderRefused, "never followed", False),
        (lambda turn: turn.say()[:-1], ReplyLost, "ended before", True),
        (lambda turn: None, ReplyLost, "without an answer", True),
        (ending("response.completed", status="failed"), ReplyLost, "gave up", True),
        (lambda turn: turn.stream(REFUSAL), ReplyLost, "I will not.", True),
        (lambda turn: [{"type": "error", "message": "Overloaded."}], ReplyLost, "Overloaded.", True),
        (ending("response.failed", error={"message": "Broke."}), ReplyLost, "Broke.", True),
        (ending("response.incomplete", incomplete_details={"reason": "content_filter"}), ReplyLost, "filter", True),
        (ending("response.incomplete", incomplete_details={"reason": "max_output_tokens"}), NotRun, "its limit", True),
        (ending("response.completed", usage={"output_tokens": 32_000}), NotRun, "its limit", True),
        (lambda turn: [{"type": "response.output_item.done"}], ProviderRefused, "does not answer as", True),
    ],
)
def test_a_bad_reply_stops_the_relay(play, kind, words, is_charged, relay, provider, budget):
    provider.plays = {"GO": play}

    events = list(relay.forward(REQUEST, {}))

    assert isinstance(relay.stopped, kind) and words in str(relay.stopped)
    assert "response.completed" not in [event["type"] for event in events]
    assert isinstance(relay.forward(REQUEST, {}), Error)
    assert len(provider.turns) == 1
    assert (budget.spent > 0) == is_charged


@pytest.mark.parametrize(
    "play", [ending("response.completed", usage={"input_tokens": 0, "output_tokens": 0}), lambda turn: turn.say()[:-1]]
)
def test_a_reply_without_a_count_is_charged_the_most_that_it_could_cost(play, settings, provider, tmp_path):
    provider.plays = {"GO": play}
    budget = Budget(len(json.dumps(BODY)) // 4 + 20, tmp_path)

    for _ in range(2):
        relay = Relay(Provider(settings, provider.key), budget)
        list(relay.forward(REQUEST, {}))

    assert isinstance(relay.stopped, BudgetSpent)
    assert [turn.body["max_output_tokens"] for turn in provider.turns] == [20]
    assert budget.spent == budget.limit


def test_requests_under_way_cannot_overspend(tmp_path):
    budget = Budget(1000, tmp_path)

    assert budget.reserve(100, 500) == 500
    assert budget.reserve(100, 500) is None
    budget.settle(600, 550)
    assert budget.reserve(100, 500) == 350
    budget.require_some()
    budget.settle(450, 400)
    with pytest.raises(BudgetSpent):
        budget.reserve(100, 500)
    assert budget.spent == 950


def test_a_request_waits_for_what_another_has_reserved(relay, budget, provider):
    reserved = budget.reserve(0, budget.limit)
    waiting = threading.Thread(target=list, args=[relay.forward(REQUEST, {})])
    waiting.start()

    assert notifier.wait_until(lambda: relay.paused, 60) and not provider.turns
    budget.settle(reserved, 1)
    waiting.join()

    assert (relay.stopped, budget.spent) == (None, 101)


def test_the_key_is_taken_out_of_a_reply_however_it_is_spelled(settings, budget, provider):
    provider.key = "made/up+key-0123456789"
    escaped = provider.key.replace("/", "\\/").replace("+", "\\u002B")
    provider.plays = {"GO": lambda turn: (400, {}, f'{{"error": {{"message": "Not {escaped}."}}}}'.encode())}
    relay = Relay(Provider(settings, provider.key), budget)

    list(relay.forward(REQUEST, {}))

    assert str(relay.stopped).endswith("400: Not [redacted].")


def test_a_placeholder_key_does_not_garble_a_reply(settings, budget, provider):
    provider.key = "test"
    provider.plays = {"GO": lambda turn: turn.shell("pytest")}

    assert "pytest" in str(list(Relay(Provider(settings, "test"), budget).forward(REQUEST, {})))


def test_https_needs_a_certificate_that_is_trusted(settings, budget, provider, tmp_path, monkeypatch):
    check_tool("openssl")
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
    names = ["-subj", "/CN=stub", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*make.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    provider.socket = context.wrap_socket(provider.socket, server_side=True)
    settings.url = f"https://{provider.host}/v1"
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def outcome(bundle):
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(bundle))
        relay = Relay(Provider(settings, provider.key), budget)
        list(relay.forward(REQUEST, {}))
        return str(relay.stopped), len(provider.turns)

    assert outcome(tmp_path / "cert.pem") == ("None", 1)
    untrusted, missing = outcome(requests.certs.where()), outcome(tmp_path / "absent.pem")
    assert "REQUESTS_CA_BUNDLE" in untrusted[0] and "absent.pem" in missing[0]
    assert untrusted[1] == missing[1] == 1


def test_the_key_is_out_of_the_environment_while_it_is_used(settings, monkeypatch):
    monkeypatch.setenv("BANANA", " made-up-key\r\n")
    with withheld_key(settings) as key:
        assert (key, os.environ.get("BANANA")) == ("made-up-key", None)
    assert "made-up-key" in os.environ["BANANA"]


@pytest.mark.parametrize("key", ["", "two words"])
def test_an_unusable_key_is_not_run(key, settings):
    with pytest.raises(NotRun, match="BANANA"):
        Provider(settings, key)


@pytest.mark.parametrize(
    "url", ["http://example.invalid/v1", "https://me:word@example.invalid", "http://127.0.0.1\\@example.invalid", "x"]
)
def test_a_key_goes_only_over_https_or_loopback(url):
    with pytest.raises(ValueError, match="`url` must"):
        Live(url, 1)
