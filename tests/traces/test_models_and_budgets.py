"""What each member ran on and what a request spent, from each source of traces."""

import json

import msgspec
import pytest

from pytest_olympus.cli import main
from pytest_olympus.pack.config.rules import Rules
from pytest_olympus.traces.cases import Case, read_case
from pytest_olympus.traces.recording import strip_texts, write_case
from pytest_olympus.traces.sources import read_family
from tests.traces.rows import edit_rows

CODEX = "codex-0.177/delegations"
OPENCODE = "opencode-2.2/delegations"


def messages(ruling):
    return " ".join(violation.finding.message for violation in ruling.violations)


def agent(model, mode="subagent"):
    return f"---\ndescription: Works\nmode: {mode}\nmodel: {model}\n---\nWork.\n"


def role(name, model, more=""):
    return f'name = "{name}"\ndescription = "Works"\ndeveloper_instructions = "Work."\nmodel = "{model}"\n{more}'


@pytest.fixture
def trace_command(author, capsys, monkeypatch):
    monkeypatch.chdir(author.path)

    def run(path, files):
        author.write({"olympus.yaml": "rules: {models: true}\n", **files})
        return main(["trace", str(path)]), capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("model", "more", "status", "words"),
    [
        ("openai/gpt-6-luna#max", {}, 0, "PASS     models"),
        (
            "openai/gpt-6-sol#max",
            {},
            1,
            "worker ran on the model openai/gpt-6-luna; its role declares openai/gpt-6-sol",
        ),
        ("other/gpt-6-luna#max", {}, 1, "[ran-on-other-model]"),
        ("openai/gpt-6-luna#low", {}, 1, "worker ran on the effort max; its role declares low"),
        (
            "openai/gpt-6-sol",
            {".opencode/commands/quick.md": "---\nagent: worker\nmodel: openai/gpt-6-luna#max\n---\nGo.\n"},
            2,
            "worker ran on the model of /quick",
        ),
    ],
)
def test_an_export_is_held_to_the_agents_files(trace_command, sample, model, more, status, words):
    lead = "---\ndescription: Leads\nmode: primary\n---\nLead.\n"
    files = {".opencode/agents/lead.md": lead, ".opencode/agents/worker.md": agent(model), **more}
    code, output = trace_command(sample(OPENCODE), files)
    assert (code, words in output) == (status, True), output


def test_a_rollout_is_held_to_the_roles_files(trace_command, sample):
    folder = sample(CODEX)
    root, child = read_family(folder).members
    file = f".codex/agents/{child.agent}.toml"
    assert trace_command(folder, {file: role(child.agent, child.model)})[0] == 0
    assert trace_command(folder, {file: role(child.agent, "gpt-other")})[0] == 1
    code, output = trace_command(folder, {file: role(child.agent, child.model, 'service_tier = "fast"')})
    assert (code, "does not show the tier" in output) == (2, True)
    code, output = trace_command(folder, {".codex/config.toml": 'model = "gpt-other"\n'})
    assert (code, f"the root ran on the model {root.model}" in output) == (1, True)


def test_a_role_that_the_pack_lacks_is_not_judged(trace_command, sample):
    code, output = trace_command(sample(OPENCODE), {".opencode/agents/other.md": agent("openai/gpt-6-luna")})
    assert (code, "do not show what worker should run on" in output) == (2, True)


def test_an_earlier_turn_on_another_model_is_found(sample, rulings):
    def change(rows):
        next(row for row in rows if row["type"] == "turn_context")["payload"]["model"] = "gpt-other"

    folder = sample(CODEX)
    edit_rows(folder / "child.jsonl", change)
    family = read_family(folder)
    child = family.children[0]
    rules = f"{{root: lead, roles: {{{child.agent}: {{model: {child.model}}}}}}}"
    assert "ran on the model gpt-other" in messages(rulings(family, rules)["models"])
    child.settings = []  # as a release that kept only the last turn stored it
    assert "only the last turn" in rulings(family, rules)["models"].unknown[0]


def test_each_request_has_its_own_budget(story, rulings):
    request = "lead, prompt: Go | lead, read: a, tokens: 60, seconds: 6 | lead, say: done"
    family = story(f"{request} | {request}")
    assert rulings(family, "budget: {tool_calls: 1, tokens: 60, seconds: 6}")["budget"].status == "PASS"
    assert len(rulings(family, "budget: {tool_calls: 0, tokens: 59, seconds: 5}")["budget"].violations) == 6


@pytest.mark.parametrize("key", ["tokens", "seconds"])
def test_a_budget_does_not_pass_on_a_trace_without_the_figures(story, rulings, key):
    assert rulings(story("lead, say: done"), f"budget: {{{key}: 100}}")["budget"].status == "NOT RUN"


def test_an_exports_tokens_include_the_cache_the_output_and_what_no_message_holds(sample, rulings):
    def change(export):
        for message in export["messages"]:
            message.pop("tokens", None)
            if message["type"] == "assistant":
                message["tokens"] = {"input": 1, "output": 2, "reasoning": 3, "cache": {"read": 4, "write": 5}}
                replies.append(message)
        export["info"]["tokens"] = {"input": 15 * len(replies) + 500}

    replies = []
    file = sample("opencode-2.2/background-command") / "root.json"
    edit_rows(file, change)
    family, total = read_family(file), 15 * len(replies) + 500
    assert rulings(family, f"budget: {{tokens: {total}}}")["budget"].status == "PASS"
    assert f"used {total} tokens" in messages(rulings(family, f"budget: {{tokens: {total - 1}}}")["budget"])
    edit_rows(file, lambda export: export["messages"][1].pop("tokens"))
    assert "no token count" in rulings(read_family(file), f"budget: {{tokens: {total}}}")["budget"].unknown[0]


def test_tokens_that_an_undo_deleted_are_charged_to_no_request_and_let_none_pass(sample, rulings):
    family = read_family(sample("opencode-2.2/reverted"))
    assert any(entry.at is None and entry.tokens for entry in family.usage)
    dated = sum(entry.tokens for entry in family.usage if entry.at is not None)
    assert rulings(family, f"budget: {{tokens: {dated}}}")["budget"].status != "PASS"


def test_a_running_count_is_read_once_for_each_reply(sample):
    folder = sample("codex-0.147/follow-up")
    rows = [json.loads(line)["payload"] for line in (folder / "root.jsonl").read_bytes().splitlines()]
    last = [row["info"]["total_token_usage"] for row in rows if row.get("info")][-1]
    family = read_family(folder)
    counted = sum(entry.tokens for entry in family.usage if entry.member == family.root.id)
    assert counted == last["input_tokens"] + last.get("output_tokens", 0)


def test_a_recording_keeps_its_figures(sample, rulings, tmp_path):
    family = read_family(sample("codex-0.147/follow-up"))
    write_case(tmp_path / "case.yaml", Case(family=strip_texts(family, Rules())))
    kept = read_case(tmp_path / "case.yaml").family
    rules = "budget: {tokens: 1, seconds: 0}"
    assert len(rulings(family, rules)["budget"].violations) >= 2
    assert rulings(kept, rules) == rulings(family, rules)
    assert kept.root.settings == family.root.settings != []
    assert family.root.id.encode() not in msgspec.json.encode(kept)


@pytest.mark.parametrize(("written", "status"), [({"service_tier": "priority"}, "PASS"), ({}, "FAIL")])
def test_a_rollout_shows_the_tier_and_each_replys_tokens_where_codex_writes_them(sample, rulings, written, status):
    def change(rows):
        for index in reversed([index for index, row in enumerate(rows) if row["type"] == "turn_context"]):
            applied = {"type": "thread_settings_applied", "thread_settings": written}
            rows.insert(index + 1, rows[index] | {"type": "event_msg", "payload": applied})
        used = {"usage": {"input_tokens": 70, "output_tokens": 7}}
        rows.insert(-1, rows[-1] | {"type": "token_usage_record", "payload": used})
        for ordinal, row in enumerate(rows):
            row["ordinal"] = ordinal

    folder = sample(CODEX)
    edit_rows(folder / "root.jsonl", change)
    family = read_family(folder)
    assert rulings(family, "{root: lead, roles: {lead: {tier: fast}}}")["models"].status == status
    assert "used 77 tokens" in messages(rulings(family, "budget: {tokens: 76}")["budget"])
