import glob
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_olympus.errors import InputError
from pytest_olympus.formats.globs import matcher, plain_path
from pytest_olympus.formats.jsonc import parse_jsonc
from pytest_olympus.formats.lines import key_lines

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)

WORDS = st.text('ab é/*"\\,{}\n😀', max_size=6)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(-1e9, 1e9) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
PATHS = st.lists(st.text("ab[]*é ", min_size=1, max_size=3), min_size=1, max_size=3).map("/".join)


@seeded
@given(VALUES, st.sampled_from(["\n", "\r\n", ' // "a", }\n', " /* ]\n// */\n"]), st.booleans())
def test_comments_and_line_ends_do_not_change_json(value, line_end, ascii_only):
    text = json.dumps(value, indent=1, ensure_ascii=ascii_only).replace("\n", line_end)
    assert parse_jsonc(text) == (value, [])


@seeded
@given(VALUES)
def test_each_key_of_json_is_on_the_line_that_is_given_for_it(value):
    text = json.dumps({"top": value}, indent=1)
    for path, line in key_lines(parse_jsonc(text)[0]).items():
        start = json.dumps(path[-1]) if isinstance(path[-1], str) else ""
        assert text.split("\n")[line - 1].startswith(" " * len(path) + start)


@seeded
@given(st.text('{}[]:"\\1e.-a \n', max_size=12) | VALUES.map(json.dumps).map(lambda text: text[:-1]))
def test_without_comments_and_trailing_commas_jsonc_refuses_what_json_does(text):
    try:
        expected = json.loads(text)
    except ValueError:
        expected = "refused"
    try:
        found = parse_jsonc(text)[0]
    except InputError:
        found = "refused"
    assert found == expected


@seeded
@given(PATHS, PATHS)
def test_a_glob_that_names_a_folder_matches_all_in_it_and_no_sibling(folder, below):
    matches = matcher(glob.escape(folder))
    assert matches(folder)
    assert matches(f"{folder}/{below}")
    assert not matches(f"{folder}z/{below}")
    assert plain_path(f"./{folder}/") in (folder, None)


@seeded
@given(PATHS, PATHS)
def test_a_double_star_stands_for_any_folders_or_none(folder, between):
    matches = matcher(f"{glob.escape(folder)}/**/z")
    assert matches(f"{folder}/z")
    assert matches(f"{folder}/{between}/z")
    assert not matches(f"{folder}/{between}")


@seeded
@given(PATHS)
def test_each_double_star_of_a_glob_may_stand_for_nothing(folder):
    matches = matcher("**/y/**/z")
    assert matches(f"{folder}/y/z")
    assert matches(f"y/{folder}/z")
