import pytest

from pytest_olympus.traces.crashes import is_crash


@pytest.mark.parametrize(
    "words",
    [
        "undefined is not an object (evaluating 'call.args.path')",
        "tally is not defined",
        "ENOENT: no such file or directory, open 'rules.json'",
        "Traceback (most recent call last):\n  ...\nKeyError: 'path'",
        "usage: guard.py [-h]\nguard.py: error: unrecognized arguments: --strict",
        "hooks/guard.sh: line 4: syntax error: unexpected end of file",
    ],
)
def test_an_interpreters_words_are_a_crash(words):
    assert is_crash(words)


@pytest.mark.parametrize(
    "words", ["ERROR: write a plan, then edit", "The task is not defined yet.", "Error: edits wait for a review"]
)
def test_an_authors_words_are_not(words):
    assert not is_crash(words)
