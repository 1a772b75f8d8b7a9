"""A record with something taken out is unconfirmed, and a whole one is not, whatever happened in the session."""

import pytest

from pytest_olympus.errors import InputError
from pytest_olympus.traces.model import Prompt
from pytest_olympus.traces.sources import read_family
from tests.traces.rows import edit_rows

COUNTED = ["compacted", "interrupted", "errors", "rolled-back", "review", "counted-fork", "follow-up"]


def where(rows, kind):
    return [index for index, row in enumerate(rows) if row["payload"].get("type", row["type"]) == kind]


def without(kind, nth=0):
    return lambda rows: rows.pop(where(rows, kind)[nth])


def without_call(nth):
    def change(rows):
        call = [row["payload"]["call_id"] for row in rows if row["payload"].get("type", "").endswith("_call")][nth]
        rows[:] = [row for row in rows if row["payload"].get("call_id") != call]

    return change


def without_turn(nth):
    return lambda rows: rows.__delitem__(slice(*where(rows, "task_started")[nth : nth + 2]))


@pytest.mark.parametrize(
    "name",
    [
        *(f"codex-0.147/{name}" for name in COUNTED),
        *(f"opencode-2.2/{name}" for name in ("compacted", "interrupted", "forked-root", "reverted")),
    ],
)
def test_a_whole_record_is_complete(sample, name):
    assert read_family(sample(name)).unconfirmed == []


@pytest.mark.parametrize(
    ("file", "damage", "lacks"),
    [
        ("rolled-back/root", without_turn(0), "a reply that its token count includes"),
        ("rolled-back/root", without_turn(1), "a reply that its token count includes"),
        ("interrupted/root", without_turn(1), "a reply that its token count includes"),
        ("rolled-back/root", without_call(2), "a reply that its token count includes"),
        ("errors/root", without_call(0), "a reply that its token count includes"),
        ("counted-fork/child", without_call(0), "a reply that its token count includes"),
        ("rolled-back/root", without("function_call_output", 2), "the output of a call"),
        ("interrupted/root", without("function_call_output"), "the output of a call"),
        ("rolled-back/root", without("task_started"), "the start of a turn"),
        ("compacted/root", without("task_started", 3), "the start of a turn"),
        ("rolled-back/root", without("task_complete"), "the end of a turn"),
        ("follow-up/root", without("agent_message"), "a message from another agent"),
        ("errors/child", without("user_message"), "the task of a turn"),
    ],
)
def test_a_rollout_without_ordinals_betrays_what_it_lacks(sample, file, damage, lacks):
    folder, _, name = file.partition("/")
    folder = sample(f"codex-0.147/{folder}")
    edit_rows(folder / f"{name}.jsonl", damage)
    assert f"lacks {lacks}, before line" in read_family(folder).gaps[0]


def kill_in_a_call(rows):
    del rows[where(rows, "function_call_output")[2] : where(rows, "task_started")[2]]


def abort_before_the_count(rows):
    del rows[where(rows, "token_count")[1]]


def compact_at_the_provider(rows):
    at = where(rows, "compacted")[0]
    del rows[at - 2 : at]


def end_with_an_empty_reply(rows):
    del rows[where(rows, "token_count")[-1] - 1]


@pytest.mark.parametrize(
    ("name", "mishap"),
    [
        ("rolled-back", kill_in_a_call),
        ("interrupted", abort_before_the_count),
        ("compacted", compact_at_the_provider),
        ("compacted", end_with_an_empty_reply),
    ],
)
def test_rows_that_codex_may_never_write_are_not_missed(sample, name, mishap):
    folder = sample(f"codex-0.147/{name}")
    edit_rows(folder / "root.jsonl", mishap)
    assert read_family(folder).gaps == []


def test_a_task_is_not_mistaken_for_the_message_before_it(sample):
    folder = sample("codex-0.147/errors")
    whole = read_family(folder)
    edit_rows(folder / "child.jsonl", without("message"))
    assert read_family(folder).events == whole.events


def test_a_parent_cut_between_turns_is_betrayed_by_a_later_task_of_its_child(sample):
    folder = sample("opencode-2.2/delegations")

    def first_turn(export):
        del export["messages"][5:], export["info"]["time"]["busy"], export["info"]["time"]["idle"]

    edit_rows(folder / "root.json", first_turn)
    next(file for file in folder.glob("child-*") if '"outcome":"failed"' in file.read_text()).unlink()
    assert read_family(folder).gaps == ["worker got a task after its parent's record ends"]


def test_a_rollout_cut_between_turns_is_betrayed_by_the_child_of_a_later_turn(sample):
    folder = sample("codex-0.147/errors")

    def first_turn(rows):
        del rows[where(rows, "task_started")[1] :]

    edit_rows(folder / "root.jsonl", first_turn)
    assert read_family(folder).gaps == ["no call in its parent's rollout starts nox"]


def test_a_reverted_thread_is_read_from_both_its_rollouts(sample):
    folder = sample("codex-0.177/reverted")
    family = read_family(folder / "root-after.jsonl")
    assert family.complete
    assert sum(isinstance(event, Prompt) and event.member == family.root.id for event in family.events) == 4
    assert ("x.txt",) in [call.paths for call in family.calls]
    (folder / "root.jsonl").replace(folder / "root.old")
    assert f"continues the rollout {family.root.id}, whose turns it lacks" in read_family(folder).gaps[0]
    (folder / "copy.jsonl").write_bytes((folder / "root-after.jsonl").read_bytes())
    with pytest.raises(InputError, match=r"is also in copy\.jsonl; keep the longer"):
        read_family(folder)


def test_a_reverted_thread_needs_the_rows_from_which_it_went_on(sample):
    folder = sample("codex-0.177/reverted")
    edit_rows(folder / "root.jsonl", lambda rows: rows.__delitem__(slice(1, None)))
    assert "whose turns it lacks" in read_family(folder).gaps[0]


def test_a_forked_root_says_where_its_earlier_turns_are(sample):
    (gap,) = read_family(sample("codex-0.177/forked-root")).gaps
    assert "continues the rollout" in gap


def test_tokens_that_no_message_holds_are_no_gap(sample):
    """A title, an unused summary and an undo all leave such tokens in a session that nobody touched."""
    folder = sample("opencode-2.2/compacted")
    edit_rows(folder / "root.json", lambda export: export["info"]["tokens"].update(input=10**6))
    assert read_family(folder).complete


def test_a_reply_after_the_end_of_a_turn_lacks_its_prompt(sample):
    folder = sample("opencode-2.2/compacted")
    edit_rows(folder / "root.json", lambda export: export["messages"].pop(4))
    assert read_family(folder).gaps == ["the export of kael lacks some of its messages"]
