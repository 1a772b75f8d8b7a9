"""Properties of the parsers of Codex's scripts, commands and config that are our own."""

import json
import shlex

from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_olympus.codex.reader.shape import config_faults, config_shape
from pytest_olympus.codex.traces.commands import only_reads
from pytest_olympus.codex.traces.script import read_script

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)

names = st.sampled_from(["exec_command", "apply_patch", "mcp__notes__add"])
scalars = st.text() | st.booleans() | st.integers(0, 10**9)
fragments = st.sampled_from(
    ["tools", ".", "x", "(", ")", "{", "}", "[", ":", ",", "'", '"', "`", "\\", "/*", "//", "\n"]
)


@seeded
@given(
    st.lists(st.tuples(names, st.text() | st.dictionaries(st.text(), scalars, max_size=3)), max_size=3), st.booleans()
)
def test_a_script_of_plain_calls_is_read_as_it_was_written(calls, escaped):
    lines = [f"text(await tools.{name}({json.dumps(given, ensure_ascii=escaped)}))" for name, given in calls]
    assert read_script("\n".join(lines)).calls == calls


@seeded
@given(st.lists(fragments, max_size=20))
def test_no_script_that_follows_a_call_hides_it_or_stops_the_reader(rest):
    assert read_script(f"tools.first('a'); {''.join(rest)}").calls[0] == ("first", "a")


@seeded
@given(
    st.text(),
    st.sampled_from([" > f", "; rm f", " && touch f", " | tee f", " $(rm f)", " `rm f`", "\nrm f", " & rm f"]),
)
def test_a_reading_command_is_harmless_only_until_a_writer_is_added(name, writer):
    command = f"cat {shlex.quote(name)}"
    assert only_reads(command)
    assert not only_reads(command + writer)


def keys_in(shape):
    for key, inner in shape.items() if isinstance(shape, dict) else enumerate(shape if isinstance(shape, list) else ()):
        yield str(key)
        yield from keys_in(inner)


known_keys = st.sampled_from(sorted(set(keys_in(config_shape()))))
values = st.recursive(
    scalars | st.floats() | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(known_keys, inner, max_size=3),
    max_leaves=6,
)


@seeded
@given(st.sampled_from(sorted(config_shape())), values)
def test_each_fault_of_a_config_points_at_a_value_that_is_there(key, value):
    for fault in config_faults({key: value}):
        found = {key: value}
        for step in fault.keys:
            found = found[step]
        assert str(fault).startswith(f"`{key}")
