import json
import re
import shutil

import pytest

from ci.agreement.opencode_1 import compare
from pytest_olympus.errors import InputError
from pytest_olympus.opencode.diff import changes
from pytest_olympus.opencode.installing import script_mock
from pytest_olympus.pack import expectations
from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.releases import judged_releases
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import run

A = ".opencode/agents/a.md"
BOTH = {"opencode": [1, 2]}
V1_PLUGIN = {".opencode/plugins/p.js": "export const P = async () => ({})\n"}
COPY = "import shutil, sys; shutil.copytree(sys.argv[1], sys.argv[2], dirs_exist_ok=True)"


def agent(matter):
    return f"---\ndescription: Works\n{matter}\n---\nCheck.\n"


def told(findings):
    return [(finding.message, finding.warning) for finding in findings]


@pytest.mark.skipif(not shutil.which("npm"), reason="npm, which installs OpenCode 1, is not on PATH")
def test_the_reader_agrees_with_the_real_opencode_1(olympus_work):
    comparison = compare(olympus_work, seed=1, agent_files=200, fatal_files=15)
    assert comparison.disagreements == []
    assert len(comparison.counts) == 7
    assert min(comparison.counts.values()) >= 5


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("runtimes:\n  opncode: 2", "2: runtimes: unknown runtime 'opncode'. Did you mean 'opencode'?"),
        ("runtimes:\n  opencode:\n    - 1\n    - 2.10", "4: runtimes.opencode: '2.10' is neither a line"),
        ("runtimes:\n  opencode: latest", "2: runtimes.opencode: 'latest' is neither a line"),
        ("runtimes:\n  opencode: 3", "2: runtimes.opencode: pytest-olympus cannot read a pack as OpenCode 3 does"),
        ("runtimes:\n  codex: 1.0.0", "It knows the lines 0"),
        ("runtimes:\n  opencode: []", "2: runtimes.opencode: the list is empty"),
    ],
)
def test_a_release_that_cannot_be_judged_is_refused_with_its_line(tmp_path, text, complaint):
    (tmp_path / "olympus.yaml").write_text(text)
    with pytest.raises(InputError, match=re.escape(complaint)):
        find_setup(tmp_path)


@pytest.mark.parametrize(
    ("runtimes", "judged"),
    [
        ({"codex": "0.177.4"}, "2 (2.2.5 to 2.5.1)"),
        ({"opencode": [2, 1]}, "1 (1.19.5) and 2 (2.2.5 to 2.5.1)"),
        ({"opencode": ["2.3.0", "2.6.7", "2.1.2"]}, "2.1.2 (read as 2.2.5) and 2.3.0 and 2.6.7 (read as 2.5.1)"),
    ],
)
def test_the_judged_releases_are_named_as_far_as_they_are_known(pack_of, runtimes, judged):
    assert judged_releases(pack_of({A: agent("")}, runtimes=runtimes)) == [f"OpenCode {judged}"]


def test_a_line_is_read_again_only_where_a_change_matters(pack_of):
    def spans(matter):
        return [span.first for span in pack_of({A: agent(matter)}).readings["opencode"].by_release["2"]]

    assert spans("name: a\nmodel: p/m") == ["2.2.5"]
    assert spans("name: b\nmodel: p/m#high") == ["2.2.5", "2.4.2", "2.4.3"]


def test_a_later_release_takes_the_name_the_variant_and_the_new_action(pack_of):
    first = pack_of({A: agent("name: b\nmodel: p/m#high\npermission: {experimental_image_generate: deny}")}).opencode
    later = first.as_release("2.6.0")
    assert (first.agents["a"].model, first.decide("a", "generate_image", "*").effect) == (None, "allow")
    assert (list(later.agents), later.agents["b"].model, later.agents["b"].variant) == (["b"], "p/m", "high")
    for action in ("generate_image", "experimental_image_generate"):
        assert later.decide("b", action, "*").effect == "deny"


def test_expect_is_judged_on_each_line(pack_of):
    files = {A: agent("permission: {bash: deny, task: {'*': deny, general: allow}}")}
    asked = [("shell", "ls", "deny"), ("external_directory", "/etc/*", "allow")]
    expect = {
        "agents": {"a": {"mode": "primary", "delegates_to": ["general"]}},
        "permissions": [{"agent": "a", "action": a, "resource": r, "effect": e} for a, r, e in asked],
    }
    pack = pack_of(files, runtimes=BOTH, expect=expect)
    assert told(expectations.judge_agent(pack, "a")) == [
        (f"on OpenCode 1: 'a' has the mode all in OpenCode ({A}), but primary is expected", False)
    ]
    assert expectations.judge_permission(pack, 0) == []
    (finding,) = expectations.judge_permission(pack, 1)
    assert finding.message.startswith("on OpenCode 1: 'a' gets ask for external_directory")


@pytest.mark.parametrize(("release", "warnings"), [(2, [True]), ("2.2.5", [False]), ("2.4.2", [])])
def test_an_expectation_that_is_false_on_some_releases_fails_only_if_one_is_pinned(pack_of, release, warnings):
    files = {A: agent("model: p/m#high\ntemperature: 0")}
    pack = pack_of(files, runtimes={"opencode": release}, expect={"agents": {"a": {"model": "p/m"}}})
    assert [finding.warning for finding in expectations.judge_agent(pack, "a")] == warnings


def test_an_expectation_that_a_plugin_of_one_line_may_change_is_still_judged_on_the_other(pack_of):
    plugin = "export default {id: 'p', server: async () => ({config: async c => {}}), setup() {}}\n"
    files = {A: agent("mode: subagent"), ".opencode/plugins/p.js": plugin}
    pack = pack_of(files, runtimes=BOTH, expect={"agents": {"a": {"mode": "all"}}})
    assert not expectations.left_to_runtime(pack, "a")
    assert [each.message[:14] for each in expectations.judge_agent(pack, "a")] == ["on OpenCode 2:"]
    (warning,) = expectations.deferred(pack)
    assert re.match("on OpenCode 1: .* no profile judges", warning.message)


@pytest.mark.parametrize(
    ("files", "breaks_line_1"),
    [
        ({A: agent("permissions: []\ntools: {bash: false}")}, "in `permissions`"),
        ({A: agent("permissions: []\ntemperature: 0")}, "request.body"),
        ({A: agent("permission: [{action: edit}]")}, "name the key `permissions`"),
        ({A: agent("permission: {shel: deny}")}, "Write `shell`"),
        ({A: agent("rules: [{effect: deny}]")}, "Write `permissions`"),
        ({A: agent("permisions: []")}, "Write `permissions`"),
        ({A: agent("model: sonnet")}, "#variant"),
        ({".opencode/commands/c.md": agent("model: p/m\nvariant: high")}, "#variant"),
        ({"opencode.json": json.dumps({"agent": {"a": {"system": "x"}}})}, "to `agents`"),
        (V1_PLUGIN, "{id, setup}"),
    ],
)
def test_no_advice_breaks_a_line_that_the_pack_is_meant_for(pack_of, files, breaks_line_1):
    assert any(breaks_line_1 in finding.message for finding in pack_of(files).findings)
    assert not any(breaks_line_1 in finding.message for finding in pack_of(files, runtimes=BOTH).findings)


def test_diff_shows_what_widens_on_line_1_alone(pack_of):
    before = pack_of({A: agent("permission: {bash: deny}")}, runtimes=BOTH)
    after = pack_of({A: agent("permissions: [{action: shell, resource: '*', effect: deny}]")}, runtimes=BOTH)
    (change,) = [change for change in changes(before, after) if change.name == "a"]
    assert change.weight == "widened"
    assert change.text.startswith('on OpenCode 1.19.5: bash on "')


def test_diff_gives_the_authority_of_a_new_agent_in_the_names_of_line_1(pack_of):
    before = pack_of(V1_PLUGIN, runtimes={"opencode": 1})
    after = pack_of(V1_PLUGIN | {A: agent("permission: {bash: deny}")}, runtimes={"opencode": 1})
    assert any("bash deny, task allow" in change.text for change in changes(before, after))


def test_the_installers_mock_is_of_line_1_for_a_pack_that_is_meant_only_for_it(pack_of, tmp_path):
    home = Home.create(tmp_path / "home")
    write_file(tmp_path, f"project/{A}", agent("name: b"))
    script_mock(pack_of(V1_PLUGIN, runtimes={"opencode": 1}), home)

    def opencode(*args):
        return run(["opencode", *args], cwd=tmp_path / "project", env=home.env)

    assert opencode("--version").stdout == "1.19.5\n"
    assert "\nb (all)\n" in opencode("agent", "list").stdout
    assert opencode("debug", "agents").exit != 0


@pytest.mark.olympus_requires("opencode")
def test_a_pack_for_line_1_passes_fast_and_its_installer_suite_and_is_not_run_on_line_2(author):
    install = ["{python}", "-c", COPY, "{source}/.opencode", "{target}/.opencode"]
    config = {"runtimes": {"opencode": 1}, "installer": {"install": install}}
    author.write(V1_PLUGIN | {A: agent("name: b"), "olympus.yaml": json.dumps(config)})
    fresh = "installer::test_fresh_install_loads_the_pack"
    run = author.qualify(None, *(f"--olympus-suite={name}" for name in ("agents", "opencode", fresh)))
    by_suite = {}
    for check, status in run.statuses.items():
        by_suite.setdefault(check.partition("::")[0], set()).add(status)
    assert by_suite == {"agents": {"PASS"}, "installer": {"PASS"}, "opencode": {"NOT RUN"}}, run
    assert "meant only for OpenCode 1 (1.19.5)" in run.stdout
    assert "The pack's files were judged for OpenCode 1 (1.19.5)." in run.stdout


@pytest.mark.olympus_requires("opencode")
def test_runtime_says_which_line_it_did_not_run(author):
    author.write({A: agent("mode: subagent"), "olympus.yaml": json.dumps({"runtimes": BOTH})})
    run = author.qualify("RUNTIME", "--olympus-suite=opencode::test_roster")
    assert run.exit == 0, run
    assert "The pack is meant for OpenCode 1, which RUNTIME did not run." in run.stdout
