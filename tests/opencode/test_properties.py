import json

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_olympus.errors import InputError
from pytest_olympus.formats.lines import key_lines
from pytest_olympus.opencode.reader.wildcard import covers, ends, matches
from pytest_olympus.opencode.reader.yaml_dialect import parse_yaml

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)

WORDS = st.text("ab é:#-'\"[]{},&*!|>\n", max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-999, 999) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
PATTERNS = st.text("ab/ .*?", max_size=6)
TEXTS = st.text("ab/ .\n", max_size=3)


@st.composite
def matched_by(draw, pattern):
    fillers = {"*": TEXTS, "?": st.sampled_from("ab/ \n")}
    return "".join(draw(fillers[char]) if char in fillers else char for char in pattern)


@seeded
@given(VALUES, st.sampled_from([False, True, None]))
def test_yaml_reads_back_what_pyyaml_writes(value, flow):
    assert parse_yaml(yaml.safe_dump({"key": value}, default_flow_style=flow, allow_unicode=True)) == {"key": value}


@seeded
@given(VALUES)
def test_yaml_reads_json(value):
    assert parse_yaml(f"key: {json.dumps(value)}\n") == {"key": value}


@seeded
@given(st.text("ab1 \t\n\r:#-?'\"[]{},&*!|>\\.<%\0", max_size=30))
def test_any_text_is_yaml_or_an_error_and_each_line_is_one_of_its_own(text):
    try:
        lines = list(key_lines(parse_yaml(text)).values())
    except InputError as error:
        lines = [error.line]
    assert all(1 <= line <= text.count("\n") + text.count("\r") + 2 for line in lines)


@seeded
@given(PATTERNS, st.data())
def test_a_pattern_matches_whatever_fills_its_wildcards(pattern, data):
    text = data.draw(matched_by(pattern))
    start, end = ends(pattern)
    assert matches(text, pattern)
    assert text.startswith(start)
    assert text.endswith(end)


@seeded
@given(PATTERNS, TEXTS)
def test_a_pattern_matches_no_text_that_lacks_one_of_its_letters(pattern, text):
    assert not matches(text, f"{pattern}z{pattern}")


@seeded
@given(st.text("a *?", max_size=3), PATTERNS, st.data())
def test_a_pattern_that_covers_another_matches_all_that_it_does(outer, inner, data):
    assert covers(inner, inner)
    if covers(outer, inner):
        assert matches(data.draw(matched_by(inner)), outer)
