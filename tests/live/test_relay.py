"""The relay by itself, between a made-up request and the stub provider."""

import threading
from email.utils import formatdate
from time import time

import pytest

from pytest_olympus.errors import NotRun
from pytest_olympus.pack.config.live import Live
from pytest_olympus.runtimes.budget import Budget, BudgetSpent
from pytest_olympus.runtimes.provider import Provider, ProviderRefused, ReplyLost
from pytest_olympus.runtimes.relay import Relay
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.steps import Error

BODY = {"model": "big", "input": [{"role": "user", "content": "GO"}], "stream": True, "store": False}
REQUEST = Request(
    session="s", parent=None, agent=None, model="big", effort=None, tier=None, tools=(), instructions="", body=BODY
)


@pytest.fixture
def settings(provider, monkeypatch):
    monkeypatch.setenv("BANANA", f" {provider.key}\r\n")
    return Live(provider.url, 100_000, "BANANA")


@pytest.fixture
def budget(tmp_path):
    return Budget(100_000, tmp_path)


@pytest.fixture
def relay(settings, budget):
    return Relay(Provider(settings), budget)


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

    with Provider(settings).post(b'{"input": [{"role": "user", "content": "GO"}]}', {}, waits.append):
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


def test_a_provider_that_counts_nothing_still_spends_the_budget(relay, provider, budget):
    provider.plays = {"GO": ending("response.completed", usage={"input_tokens": 0, "output_tokens": 0})}
    budget.charge(budget.limit - 20)

    for _ in range(2):
        list(relay.forward(REQUEST, {}))

    assert isinstance(relay.stopped, BudgetSpent)
    assert [turn.body["max_output_tokens"] for turn in provider.turns] == [20]


@pytest.mark.parametrize("key", ["", "two words"])
def test_an_unusable_key_is_not_run(key, settings, monkeypatch):
    monkeypatch.setenv("BANANA", key)
    with pytest.raises(NotRun, match="BANANA"):
        Provider(settings)


@pytest.mark.parametrize(
    "url", ["http://example.invalid/v1", "https://me:word@example.invalid", "http://127.0.0.1\\@example.invalid", "x"]
)
def test_a_key_goes_only_over_https_or_loopback(url):
    with pytest.raises(ValueError, match="`url` must"):
        Live(url, 1)
