"""Which checks are played ahead of their turn."""

import pytest

SUITE = """
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest

from pytest_olympus.fixtures.upcoming import in_batches, upcoming
from pytest_olympus.runtimes.ahead import Batches
from pytest_olympus.runtimes.server import ModelServer

played = []

@pytest.fixture(scope="module")
def batches():
    with ModelServer() as server:
        made = Batches(server, lambda model, attach: nullcontext(SimpleNamespace()), lambda: None)
        yield made
        made.close()
    print("played:", *sorted(played))

@pytest.fixture
def played_ahead(request, batches):
    following = upcoming(request.node, lambda number: lambda context: played.append(number) or [])
    if request.node.callspec.params["number"] in GIVEN:
        batches.result(replace(following, is_certain=CERTAIN))

@in_batches
@pytest.mark.parametrize("number", range(10, 90))
def test_part(number):
    pass

@pytest.mark.parametrize("number", [99])
def test_other_kind(number):
    pass
"""


def played(pytester, *args, certain=True, given=range(100)):
    pytester.makepyfile(test_it=f"CERTAIN, GIVEN = {certain}, {given}\n{SUITE}")
    result = pytester.runpytest("-s", *args)
    assert result.ret == 0
    (line,) = [line for line in result.outlines if "played:" in line]
    return [int(number) for number in line.partition("played:")[2].split()]


@pytest.mark.parametrize(
    ("selection", "numbers"), [("test", list(range(10, 90))), ("12 or 47 or 99", [12, 47]), ("12", [])]
)
def test_only_the_checks_of_this_run_and_of_one_kind_are_played_and_each_once(pytester, selection, numbers):
    assert played(pytester, "-k", selection) == numbers


@pytest.mark.parametrize("given", [range(10, 90, 8), range(10, 30)])
def test_a_worker_plays_little_more_than_it_is_given(pytester, given):
    numbers = played(pytester, certain=False, given=given)
    assert set(given) <= set(numbers)
    assert len(numbers) <= 2 * len(given) + 2
