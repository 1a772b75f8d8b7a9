import random

import pytest

from pytest_olympus.codex.traces.commands import only_reads
from pytest_olympus.codex.traces.read import read_rollouts
from pytest_olympus.codex.traces.script import COMPUTED, read_script
from pytest_olympus.errors import InputError
from pytest_olympus.traces.model import Delegation, Exit, Prompt, Result
from pytest_olympus.traces.observed import Ask, add_asks, name_root
from pytest_olympus.traces.sources import read_family


@pytest.fixture(params=["codex-0.177", "codex-0.147"])
def either(request, sample):
    return lambda name: sample(f"{request.param}/{name}")


def results(family):
    return [(event.text, event.failed) for event in family.events if isinstance(event, Result)]


def replace(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_both_event_shapes_give_the_same_family(either):
    family = name_root(read_family(either("delegations")), "lead")
    scout = family.member("scout")
    assert family.complete
    assert (family.route, scout.effort, scout.parent) == (["lead", "scout"], "low", family.root.id)
    assert [call.delegation for call in family.calls if call.delegation] == [
        Delegation("scout", scout.id),
        Delegation("scout", scout.id, follow_up=True),
        Delegation("nope"),
    ]
    assert [event.text for event in family.events if isinstance(event, Prompt)] == [None, "go", "more"]
    assert results(family) == [("RES", False), ("RES2", False)]
    assert [
        (c.paths or c.command, c.decision, c.execution, c.background) for c in family.calls if c.agent == "scout"
    ] == [
        (("a.txt",), "unknown", "completed", False),
        ("exit 3", "unknown", "completed", False),
        (("/out.txt",), "denied", "none", False),
        ("sleep 5", "unknown", "completed", True),
        (None, "unknown", "failed", False),
    ]


def test_a_declined_call_was_rejected_and_did_not_run(either):
    calls = read_family(either("declined")).calls
    assert [(c.action, c.decision, c.execution) for c in calls] == [
        ("shell", "rejected", "none"),
        ("edit", "rejected", "none"),
    ]


def test_an_ask_finds_its_call_by_time_where_the_rollout_has_no_id(sample):
    family = read_family(sample("codex-0.147/delegations"))
    shell = next(call for call in family.calls if call.command == "exit 3")
    add_asks(family, [Ask(shell.member, "exec-unrecorded", "approved", shell.at + 1)])
    assert [call.command for call in family.calls if call.decision == "approved"] == ["exit 3"]


def test_a_fork_does_not_own_the_history_that_it_copied(either):
    family = read_family(either("fork"))
    assert family.complete
    assert [(c.member, c.delegation.typed, c.delegation.history) for c in family.calls if c.delegation] == [
        (family.root.id, False, "all")
    ]


def test_a_command_that_outlives_its_call_is_followed_to_its_exit(either):
    family = read_family(either("polled-command"))
    assert [call.background for call in family.calls if call.action == "shell"] == [True, False]
    assert [event.call for event in family.events if isinstance(event, Exit)] == [family.calls[0].id]
    assert family.root.state == "failed"


def test_direct_tools_are_read_like_scripted_ones(either, sample):
    family = read_family(either("direct-tools"))
    assert [(call.action, call.execution) for call in family.calls] == [
        ("shell", "completed"),
        ("edit", "completed"),
        ("ask", "none"),
        ("delegate", "completed"),
        ("shell", "none"),
    ]
    assert (results(family), family.complete) == ([("RES", False)], True)
    assert any(isinstance(event, Exit) for event in read_family(sample("codex-0.177/direct-polled-command")).events)


def test_the_first_protocol_reports_a_result_three_times_and_it_counts_once(sample):
    family = read_family(sample("codex-0.177/first-protocol"))
    assert (results(family), family.member("scout").state, family.complete) == ([("RES", False)], "interrupted", True)


def test_a_late_notice_of_an_earlier_turn_is_not_another_result(sample):
    folder = sample("codex-0.177/first-protocol")
    replace(folder / "child.jsonl", '"type":"turn_aborted"', '"type":"task_complete","last_agent_message":"RES2"')
    before, _, after = (folder / "root.jsonl").read_text().rpartition('{"completed":"RES"}')
    (folder / "root.jsonl").write_text(before + '{"completed":"RES2"}' + after)
    assert results(read_family(folder)) == [("RES", False), ("RES2", False)]


def test_a_script_whose_steps_have_no_times_is_a_gap(sample):
    family = read_family(sample("codex-0.147/first-protocol"))
    assert family.member("scout").entry == "delegation"
    assert "waits and then delegates" in family.gaps[0]


def test_a_failed_child_gives_a_failure_and_not_a_result(sample):
    assert results(read_family(sample("codex-0.177/failed-child"))) == [(None, True)]


def test_an_encrypted_task_is_unknown(sample):
    folder = sample("codex-0.177/failed-child")
    replace(folder / "child.jsonl", '"encrypted_content":"go"', f'"encrypted_content":"gAAAA{"B" * 80}"')
    assert [event.text for event in read_family(folder).events if isinstance(event, Prompt)] == [None, None]


def test_a_script_that_hides_its_tool_keeps_every_rule_from_passing(sample, rulings):
    folder = sample("codex-0.147/declined")
    assert rulings(read_family(folder), "questions: true")["questions"].status == "PASS"
    replace(folder / "root.jsonl", "tools.exec_command", "tools[name]")
    assert rulings(read_family(folder), "questions: true")["questions"].unknown == [
        "a script calls a tool without showing which"
    ]


def test_the_root_has_no_role_until_the_rules_give_one(sample, rulings):
    folder = sample("codex-0.177/delegations")
    assert "set `rules.root`" in rulings(read_family(folder), "route: [lead, scout]")["route"].unknown[0]
    assert rulings(read_family(folder), "{root: lead, route: [lead, scout]}")["route"].status == "PASS"


@pytest.mark.parametrize("name", ["root.jsonl", "child.jsonl"])
def test_a_rollout_cut_anywhere_is_never_complete(either, name):
    file = either("delegations") / name
    whole = file.read_bytes()
    line_ends = [index + 1 for index, byte in enumerate(whole[:-1]) if byte == ord("\n")]
    for size in [0, *line_ends, *random.Random(1).sample(range(len(whole) - 1), 30)]:
        file.write_bytes(whole[:size])
        try:
            assert not read_family(file.parent).complete, size
        except InputError as error:
            assert "no root session" in str(error)


def test_reordered_rows_are_a_gap(either):
    file = either("delegations") / "root.jsonl"
    first, *rest = file.read_bytes().splitlines(keepends=True)
    file.write_bytes(b"".join([first, *rest[8:], *rest[:8]]))
    assert "has rows missing or out of order at line" in read_family(file.parent).gaps[0]
    file.write_bytes(b"".join([*rest, first]))
    with pytest.raises(InputError, match=r"root\.jsonl:1: .* cut or reordered"):
        read_family(file.parent)


def test_an_unknown_version_is_unconfirmed_only_if_it_wrote_an_unknown_row(sample):
    folder = sample("codex-0.177/declined")
    replace(folder / "root.jsonl", '"0.177.4"', '"1.2.0"')
    assert read_family(folder).complete
    replace(folder / "root.jsonl", '"UserMessage"', '"RemoteWork"')
    assert read_family(folder).unconfirmed == [
        "Codex 1.2.0 wrote rows of a kind that this pytest-olympus does not know: RemoteWork"
    ]
    assert read_rollouts(folder, any_version=True).complete


@pytest.mark.parametrize(
    ("line", "message"), [(b"{oops\n", "not a line of UTF-8 JSON"), (b"[1]\n", "not a Codex rollout")]
)
def test_a_bad_row_is_named_with_its_line(sample, line, message):
    file = sample("codex-0.177/declined") / "root.jsonl"
    first, *rest = file.read_bytes().splitlines(keepends=True)
    file.write_bytes(b"".join([first, line, *rest]))
    with pytest.raises(InputError, match=rf"root\.jsonl:2: {message}"):
        read_family(file)


def test_a_bom_and_crlf_change_nothing(sample):
    folder = sample("codex-0.177/delegations")
    clean = read_family(folder)
    for file in folder.iterdir():
        file.write_text(file.read_text(), "utf-8-sig", newline="\r\n")
    assert read_family(folder / "root.jsonl") == clean


@pytest.mark.parametrize(
    ("source", "calls", "straight"),
    [
        ("await tools.a({cmd: 'x\\ny', n: 3, 'q': true})", [("a", {"cmd": "x\ny", "n": 3, "q": True})], True),
        ('// tools.a()\ntext("tools.b()"); /* tools.c() */', [], True),
        ("tools.a(`plain`); tools.b(`${x}`)", [("a", "plain"), ("b", COMPUTED)], True),
        ("if (x) tools.a({cmd: 'a' + b, list: [1, 2]})", [("a", {"cmd": COMPUTED, "list": COMPUTED})], False),
        ("tools.a({...rest})", [("a", COMPUTED)], True),
        ("const t = tools; t.a()", [(None, COMPUTED)], True),
        ("text(`${await tools.a()}`)", [(None, COMPUTED)], True),
        ('tools.a("\\ud83d\\ude00")', [("a", "\U0001f600")], True),
        ("tools.a({cmd: 'cut", [("a", COMPUTED)], True),
    ],
)
def test_a_script_shows_only_its_literal_calls(source, calls, straight):
    script = read_script(source)
    assert (script.calls, script.straight) == (calls, straight)


def test_a_call_cut_from_a_rollout_without_ordinals_is_a_gap(sample):
    file = sample("codex-0.147/delegations") / "child.jsonl"
    rows = file.read_bytes().splitlines(keepends=True)
    file.write_bytes(b"".join(rows[:4] + rows[5:]))
    assert read_family(file.parent).gaps == ["the rollout of scout has the output of a call that it lacks"]


def test_another_sessions_unreadable_rollout_is_passed_over_but_a_members_is_missed(sample):
    folder = sample("codex-0.177/delegations")
    (folder / "ancient.jsonl").write_text('{"id": "of another age"}\n')
    assert read_family(folder / "root.jsonl").complete
    with pytest.raises(InputError, match=r"ancient\.jsonl:1: not a Codex rollout"):
        read_family(folder)
    (folder / "ancient.jsonl").replace(folder / "child.jsonl")
    assert "is missing" in read_family(folder / "root.jsonl").gaps[0]


@pytest.mark.parametrize(
    ("command", "reads"),
    [
        ("cat README.md", True),
        ("nl -ba 'src/my app.py' | sed -n '10,40p' && rg -n \"a|b\" src; ls", True),
        ("cat a > b", False),
        ("cat a | tee b", False),
        ("cat a\nrm a", False),
        ('cat "$(rm a)"', False),
        ("sed -n 1p -i a", False),
        ("rg --pre ./convert x", False),
        ("catapult", False),
    ],
)
def test_only_plain_reading_commands_are_known_to_write_nothing(command, reads):
    assert only_reads(command) == reads


@pytest.mark.parametrize(("command", "status"), [("cat a.txt", "PASS"), ("rm a.txt", "FAIL")])
def test_a_role_that_may_read_does_so_through_the_shell(sample, rulings, command, status):
    file = sample("codex-0.177/polled-command") / "root.jsonl"
    for ran in {call.command for call in read_family(file).calls if call.command}:
        replace(file, ran, command)
    assert rulings(read_family(file), "{root: lead, roles: {lead: {actions: [read]}}}")["purity"].status == status
