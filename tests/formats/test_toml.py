import datetime

from hypothesis import example, given, settings
from hypothesis import strategies as st

from pytest_olympus.formats.toml import parse_toml, toml_lines
from pytest_olympus.formats.toml_text import toml_document, toml_value

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)

texts = st.text(max_size=5) | st.text("[]{}#=.'\"\\\n a", max_size=6)
scalars = texts | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False) | st.dates()
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3), max_leaves=8
)
tables = st.dictionaries(texts, values, max_size=4)


@seeded
@given(tables)
@example({"a.b é": float("inf"), "": [datetime.date(2025, 1, 2), {"\x7f": "😀"}]})
def test_what_is_written_reads_back_the_same(table):
    inline = toml_value(table)
    assert "\n" not in inline
    assert parse_toml(f"value = {inline}") == {"value": table}
    assert parse_toml(toml_document(table)) == table


@seeded
@given(tables)
def test_a_key_is_found_on_the_line_before_which_it_does_not_exist(table):
    text = toml_document(table)
    rows, lines = text.split("\n"), toml_lines(text)
    for key in table:
        assert key not in parse_toml("\n".join(rows[: lines[key,] - 1]))
        assert key in parse_toml("\n".join(rows[: lines[key,]]))
