import json

import pytest

from pytest_olympus.errors import InputError
from pytest_olympus.opencode.traces.read import read_exports
from pytest_olympus.traces.model import Exit, Result
from pytest_olympus.traces.observed import Ask, add_asks
from pytest_olympus.traces.sources import read_family


@pytest.fixture
def exports(sample):
    def read(name):
        return {file.stem: json.loads(file.read_bytes())["data"] for file in sample(f"opencode-2.2/{name}").iterdir()}

    return read


def facts(family, action):
    return [(call.decision, call.execution) for call in family.calls if call.action == action]


def test_members_come_in_start_order_with_their_models_and_states(sample):
    family = read_family(sample("opencode-2.2/delegations"))
    assert family.complete
    assert [(m.agent, m.model, m.effort, m.state, m.entry) for m in family.members] == [
        ("lead", "gpt-6.1-sol", "high", "succeeded", None),
        ("worker", "gpt-6-luna", "max", "succeeded", "delegation"),
        ("worker", "gpt-6-luna", "max", "failed", "delegation"),
    ]
    assert [(e.text, e.failed) for e in family.events if isinstance(e, Result)] == [
        ("RES", False),
        ("RES2", False),
        (None, True),
    ]
    assert [call.delegation.follow_up for call in family.calls if call.delegation].count(True) == 1
    assert family.answer == "end2"


def test_a_denial_and_a_rejection_are_told_apart_and_success_shows_no_decision(sample):
    assert facts(read_family(sample("opencode-2.2/delegations")), "edit") == [
        ("unknown", "completed"),
        ("denied", "none"),
    ]
    family = read_family(sample("opencode-2.2/asks"))
    assert facts(family, "edit") == [("unknown", "completed"), ("rejected", "none"), ("rejected", "none")]
    assert family.member("worker").state == "interrupted"
    assert family.complete


def test_a_driver_adds_the_decisions_that_only_it_saw(sample):
    family = read_family(sample("opencode-2.2/asks"))
    first = next(call for call in family.calls if call.action == "edit")
    assert facts(add_asks(family, [Ask(first.member, first.id, "approved")]), "edit")[0] == ("approved", "completed")
    assert facts(add_asks(read_family(sample("opencode-2.2/delegations")), []), "edit")[0] == ("allowed", "completed")


def test_an_ask_that_fits_no_call_leaves_that_members_decisions_unknown(sample):
    family = read_family(sample("opencode-2.2/asks"))
    add_asks(family, [Ask(family.member("worker").id, "elsewhere", "approved")])
    assert facts(family, "edit")[0] == ("unknown", "completed")


def test_delegations_that_never_started_leave_the_family_complete(sample):
    family = read_family(sample("opencode-2.2/refusals"))
    assert [execution for _, execution in facts(family, "delegate")] == ["completed", "none", "none", "none", "none"]
    assert family.complete


def test_files_changed_during_a_lone_command_are_its_writes(sample):
    (shell,) = [call for call in read_family(sample("opencode-2.2/refusals")).calls if call.action == "shell"]
    assert shell.paths == ("made.txt",)


def test_files_changed_while_two_commands_ran_belong_to_neither(exports):
    given = exports("refusals")
    twin = json.loads(json.dumps(given["child-1"]))
    twin["info"]["id"] = "twin"
    assert [call.paths for call in read_exports([*given.values(), twin]).calls if call.action == "shell"] == [
        None,
        None,
    ]


def test_a_child_that_no_call_started_was_entered_by_a_command(sample):
    assert read_family(sample("opencode-2.2/command")).member("keeper").entry == "command"


def test_a_background_command_is_followed_to_its_end(exports):
    root = exports("background-command")["root"]
    assert any(isinstance(event, Exit) for event in read_exports([root]).events)
    del root["messages"][-3:], root["info"]["time"]["idle"], root["info"]["time"]["busy"]
    assert read_exports([root]).unconfirmed == ["a background command of lead has not reported back"]


def test_an_idle_root_is_not_complete_until_a_background_result_has_reached_it(exports):
    given = exports("background-child")
    del given["root"]["messages"][-3:], given["root"]["info"]["time"]["idle"], given["root"]["info"]["time"]["busy"]
    assert read_exports(given.values()).unconfirmed == ["the result of worker has not reached its parent"]


def test_an_outcome_older_than_the_last_activity_is_inconsistent(exports):
    given = exports("delegations")
    failed = next(export for export in given.values() if export["info"]["outcome"] == "failed")
    failed["info"]["time"]["busy"] = failed["info"]["time"]["idle"] + 1000
    assert read_exports(given.values()).children[-1].state == "inconsistent"


def test_a_lost_tool_output_is_not_a_failed_child(exports):
    given = exports("delegations")
    state = given["root"]["messages"][1]["content"][0]["state"]
    state |= {"status": "error", "error": {"type": "tool.execution", "message": "No tool output found"}}
    family = read_exports(given.values())
    assert family.children[0].state == "succeeded"
    assert [event.text for event in family.events if isinstance(event, Result)] == ["RES2", None]
    del state["metadata"]
    assert read_exports(given.values()).events == family.events
    state["input"]["prompt"] = "A task that no child was given."
    assert "nothing shows whether a delegation by lead started a child" in read_exports(given.values()).unconfirmed


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda given: given["root"]["messages"].reverse(), "has its messages out of order"),
        (lambda given: given["root"]["messages"].pop(0), "lacks its first messages"),
        (lambda given: given["root"]["messages"].__delitem__(slice(5, None)), "lacks its last messages"),
        (lambda given: given["root"]["messages"][4].update(type="hologram"), "cannot read"),
        (lambda given: given["root"]["messages"][4].update(outcome="paused"), "cannot read: 'paused'"),
        (lambda given: given.pop("child-1"), "is named by its parent but is missing"),
        (lambda given: given["child-1"]["info"].update(parentID="gone"), "whose own export is missing"),
    ],
)
def test_a_damaged_export_leaves_the_family_unconfirmed(exports, damage, reason):
    given = exports("delegations")
    damage(given)
    assert any(reason in gap for gap in read_exports(given.values()).gaps)


@pytest.mark.parametrize(("name", "reason"), [("running", "no recorded end"), ("sanitized", "without --sanitize")])
def test_an_early_or_sanitized_export_is_unconfirmed(sample, name, reason):
    assert reason in read_family(sample(f"opencode-2.2/{name}")).unconfirmed[0]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-40], "root.json: not valid JSON: .* export it again straight to a file"),
        (lambda data: b'{"info": {"id": "a"}, "messages": [{"parts": []}]}', "not a session export of OpenCode V2"),
        (lambda data: b"{}", "it needs `info` and `messages`"),
        (lambda data: data.decode().encode("utf-16"), "save it as UTF-8"),
        (lambda data: b'{"data":' * 100_000, "nested too deeply"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(sample, damage, message):
    folder = sample("opencode-2.2/delegations")
    (folder / "root.json").write_bytes(damage((folder / "root.json").read_bytes()))
    with pytest.raises(InputError, match=message):
        read_family(folder)


def test_a_bom_and_crlf_change_nothing(sample):
    folder = sample("opencode-2.2/delegations")
    clean = read_family(folder)
    for file in folder.iterdir():
        file.write_text(json.dumps(json.loads(file.read_bytes())["data"], indent=1), "utf-8-sig", newline="\r\n")
    assert read_family(folder) == clean


def test_one_family_must_be_chosen_from_several(exports):
    one, other = exports("asks"), exports("command")
    both = [*one.values(), *other.values()]
    with pytest.raises(InputError, match="holds 2 root sessions; choose one"):
        read_exports(both)
    with pytest.raises(InputError, match="choose the root session"):
        read_exports(both, one["child-1"]["info"]["id"])
    with pytest.raises(InputError, match="no root session"):
        read_exports([one["child-1"]])
    with pytest.raises(InputError, match="exported twice"):
        read_exports([*both, one["root"]])
    assert read_exports(both, other["root"]["info"]["id"]).route == ["lead", "keeper"]


def messages(given, name):
    return given[name]["messages"]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda given: messages(given, "child-1").__delitem__(slice(2)), "lacks its first messages"),
        (lambda given: messages(given, "child-2").pop(-2), "lacks some of its messages"),
        (lambda given: messages(given, "root").pop(3), "lacks some of its messages"),
        (lambda given: messages(given, "root").pop(1), "nothing in its parent's export starts worker"),
        (lambda given: messages(given, "root").insert(1, messages(given, "root")[1]), "has a message twice"),
        (lambda given: messages(given, "child-1")[1]["content"].append({"type": "deed"}), "cannot read: 'deed'"),
    ],
)
def test_a_hole_in_an_export_does_not_pass_for_a_shorter_session(exports, damage, reason):
    given = exports("delegations")
    assert read_exports(given.values()).complete
    damage(given)
    assert any(reason in gap for gap in read_exports(given.values()).gaps)


def test_without_a_snapshot_a_command_may_have_written_anything(exports, rulings):
    given = exports("refusals")
    for message in messages(given, "child-1"):
        message.pop("snapshot", None)
    assert rulings(read_exports(given.values()), "roles: {worker: {writes: []}}")["scope"].status == "NOT RUN"


def test_a_file_changed_by_an_mcp_tool_is_its_write(exports, rulings):
    given = exports("refusals")
    for part in (part for message in messages(given, "child-1") for part in message.get("content", ())):
        if part.get("name") == "shell":
            part["name"] = "notes_save"
    (violation,) = rulings(read_exports(given.values()), "roles: {worker: {writes: []}}")["scope"].violations
    assert "worker wrote made.txt" in violation.finding.message


def test_a_turn_that_ends_to_wait_is_no_final_answer_where_children_always_run_in_the_background(exports, rulings):
    def status():
        return rulings(read_exports(given.values()), "completion: true")["completion"].status

    given = exports("background-child")
    assert status() == "FAIL"
    messages = given["root"]["messages"]
    del messages[1]["content"][0]["state"]["input"]["background"]
    assert status() == "PASS"
    # With no later answer, that one was the last word.
    del messages[-3:], given["root"]["info"]["time"]["idle"], given["root"]["info"]["time"]["busy"]
    assert status() == "FAIL"


def test_a_result_is_read_whatever_tags_surround_it(exports):
    given = exports("background-child")
    given["root"]["messages"][-3]["text"] = '<background-result kind="subagent">\nLATE\n</background-result>'
    assert [event.text for event in read_exports(given.values()).events if isinstance(event, Result)] == ["LATE"]


@pytest.mark.parametrize(
    ("code", "metadata", "status"),
    [
        ('await tools.notes["read"]({})', {"toolCalls": [{"tool": "notes.read"}]}, "PASS"),
        ('await tools.write({path: "/etc/motd"})', {}, "NOT RUN"),
        ("await tools[name]({})", {"toolCalls": [{"tool": "shell"}]}, "NOT RUN"),
    ],
)
def test_a_script_that_uses_a_core_tool_leaves_the_write_rules_unjudged(exports, rulings, code, metadata, status):
    given = exports("background-child")
    part = given["root"]["messages"][2]["content"][0]
    part["name"] = "execute"
    part["state"] |= {"input": {"code": code}, "metadata": metadata}
    assert rulings(read_exports(given.values()), "roles: {lead: {writes: []}}")["scope"].status == status
