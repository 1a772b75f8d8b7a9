"""Stands in the scripted model's place, and passes each request on to a real one within a budget."""

from __future__ import annotations

import json
import threading
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

import msgspec

from pytest_olympus.errors import OlympusError
from pytest_olympus.formats.documents import value_at
from pytest_olympus.pack.config.live import FEWEST_OUTPUT_TOKENS
from pytest_olympus.runtimes.budget import Budget, BudgetSpent
from pytest_olympus.runtimes.notifier import notifier
from pytest_olympus.runtimes.provider import Provider, ProviderRefused, ReplyLost, describe_error
from pytest_olympus.runtimes.request import Request
from pytest_olympus.runtimes.server import ForwardingModel, Stream
from pytest_olympus.runtimes.steps import Error

Event = dict[str, Any]

_BYTES_A_TOKEN = 4
# Another process may hold the tokens that a request waits for, and cannot wake this one.
_BUDGET_POLL = 0.1
_ENDINGS = ("response.completed", "response.incomplete", "response.failed", "error")


class Tokens(msgspec.Struct):
    input: int = 0
    output: int = 0

    @property
    def total(self) -> int:
        return self.input + self.output

    def add(self, other: Tokens) -> None:
        self.input += other.input
        self.output += other.output


class Relay(ForwardingModel):
    """`admit` sees each request first, and may raise to stop the relay.

    `stopped` is the first reason for which it stopped. From then on no request is passed on.
    """

    def __init__(self, provider: Provider, budget: Budget) -> None:
        super().__init__()
        self.admit: Callable[[Request], None] = lambda _: None
        self.stopped: OlympusError | None = None
        self.tokens: defaultdict[str, Tokens] = defaultdict(Tokens)
        """By session."""
        self.models: set[str] = set()
        self.tool_calls = 0
        self.paused = 0.0
        """The seconds that were spent waiting to try again, or for the budget."""
        self._provider, self._budget = provider, budget
        self._over = threading.Event()
        self._received: list[Request] = []

    @property
    def requests(self) -> list[Request]:
        return self._received.copy()

    def forward(self, request: Request, headers: Mapping[str, str]) -> Stream | Error:
        # Each request repeats the whole history, so keeping them would take memory by the square of a trial's length.
        self._received.append(replace(request, body={}, instructions=""))
        try:
            self._pause(0)
            self.admit(request)
        except OlympusError as reason:
            self.stop(reason)
            return Error(400, "the trial has ended")
        return self._relay(request, headers)

    def stop(self, reason: OlympusError) -> None:
        with self._lock:
            if not self._over.is_set():
                self.stopped = reason
                self._over.set()
        notifier.notify()

    def close(self) -> None:
        self._over.set()
        super().close()

    def _pause(self, seconds: float) -> None:
        self.paused += seconds
        if self._over.wait(seconds):
            raise ReplyLost("the trial has ended")

    def _relay(self, request: Request, headers: Mapping[str, str]) -> Stream:
        """The reason for a stop is known before the runtime sees the stream end, so it cannot pass for a choice."""
        try:
            yield from self._exchange(request, headers)
        except OlympusError as reason:
            self.stop(reason)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            self.stop(ProviderRefused(f"{self._provider.host} does not answer as the Responses API does: {error!r}"))
        except OSError as error:
            self.stop(ProviderRefused(f"a request to {self._provider.host} could not be made: {error}"))

    def _exchange(self, request: Request, headers: Mapping[str, str]) -> Stream:
        settings = self._provider.settings
        estimate = Tokens(len(json.dumps(request.body)) // _BYTES_A_TOKEN)
        own_limit = min(request.body.get("max_output_tokens") or settings.max_output_tokens, settings.max_output_tokens)
        own_limit = max(own_limit, FEWEST_OUTPUT_TOKENS)
        while (limit := self._budget.reserve(estimate.input, own_limit)) is None:
            self._pause(_BUDGET_POLL)
        reserved = estimate.input + limit
        usage = None
        try:
            body = {**request.body, "model": settings.model_for(request.model), "max_output_tokens": limit}
            try:
                response = self._provider.post(json.dumps(body).encode(), headers, self._pause)
            except ProviderRefused:
                usage = Tokens()
                raise
            self.models.add(body["model"])
            with response, closing(self._provider.events(response)) as events:
                last = yield from self._pass_on(events, estimate)
            usage = _usage(last)
        finally:
            # Reasoning is paid for and not streamed. So without the provider's count, nothing is given back.
            self._budget.settle(reserved, usage.total if usage else reserved)
            with self._lock:
                self.tokens[request.session].add(usage or estimate)
        self._require_whole(last, limit, own_limit)
        yield last

    def _pass_on(self, events: Iterator[Event], estimate: Tokens) -> Generator[Event, None, Event]:
        """Yields all but the reply's last event, which it returns. `estimate` grows with what is streamed."""
        streamed = 0
        for event in events:
            self._pause(0)
            if event["type"] in _ENDINGS:
                return event
            streamed += len(event.get("delta") or "")
            estimate.output = streamed // _BYTES_A_TOKEN
            self._read_item(event)
            yield event
        raise ReplyLost(f"the stream from {self._provider.host} ended before its reply did")

    def _read_item(self, event: Event) -> None:
        item = event.get("item") or {}
        # llama.cpp gives a call no `id`, and a runtime then takes its start and its end for two calls.
        if item.get("type") == "function_call":
            item.setdefault("id", item["call_id"])
        if event["type"] != "response.output_item.done":
            return
        if item["type"].endswith("_call"):
            with self._lock:
                self.tool_calls += 1
        for part in item.get("content") or ():
            if part["type"] == "refusal":
                raise ReplyLost(f"the model refused the request: {describe_error(part.get('refusal'))}")

    def _require_whole(self, last: Event, limit: int, own_limit: int) -> None:
        """The `limit` that was sent is below the request's own where the budget had no more."""
        host = self._provider.host
        details = value_at(last, "response", "incomplete_details")
        # llama.cpp calls a reply completed even if it was cut at the limit.
        if value_at(details, "reason") == "max_output_tokens" or (_usage(last) or Tokens()).output >= limit:
            if limit < own_limit:
                raise BudgetSpent("a reply was cut where the budget ended; raise `live.max_tokens`, or run again")
            raise ProviderRefused("a reply was cut at its limit; raise `live.max_output_tokens`")
        if last["type"] != "response.completed" or value_at(last, "response", "status") in ("failed", "incomplete"):
            error = value_at(last, "response", "error") or details or last.get("error") or last
            raise ReplyLost(f"{host} gave up a reply: {describe_error(error)}")


def _usage(last: Event) -> Tokens | None:
    """None unless the provider counted. Some servers send zeros, and those would switch the budget off."""
    usage = value_at(last, "response", "usage") or {}
    tokens = Tokens(max(int(usage.get("input_tokens") or 0), 0), max(int(usage.get("output_tokens") or 0), 0))
    return tokens if tokens.total else None
