import pytest

from pytest_olympus.codex.checks import additions, loading
from pytest_olympus.codex.checks.rules import judge_rules
from pytest_olympus.errors import HarnessError
from pytest_olympus.runtimes import say, shell

real = pytest.mark.olympus_requires("codex>=0.177")

RULES = ".codex/rules/a.rules"
NO_TOUCH = 'prefix_rule(pattern=["touch"], decision="forbidden")\n'
UNREAD = [".codex/rules/more/a.rules", ".codex/rules/b.RULES", ".codex/a.rules", ".codex/policy/a.codexpolicy"]


def found(findings):
    return [(each.code, each.place) for each in findings]


def forbids_touch(context):
    context.start(shell("touch made"), say("done"), sandbox="danger-full-access", approvalPolicy="never").join()
    return not (context.service.directory / "made").exists()


@pytest.mark.parametrize(
    ("name", "content", "line", "said"),
    [
        *((name, NO_TOUCH, None, "only from .codex/rules/NAME.rules") for name in UNREAD),
        (RULES, f"\ufeff{NO_TOUCH}", 1, "BOM"),
        (RULES, b"\n# caf\xe9", 2, "not UTF-8"),
    ],
)
def test_rules_that_codex_cannot_read_are_named_with_the_cause(pack_of, name, content, line, said):
    codex = pack_of({name: content}).codex
    (finding,) = codex.findings
    assert (finding.code, finding.file, finding.line, finding.warning) == ("codex-rules-dropped", name, line, False)
    assert said in finding.message
    assert codex.rules == ()


def test_rules_alone_are_a_pack_and_other_files_do_not_fail_it(pack_of):
    others = [".codex/rules/README.md", ".codex/rules/.gitkeep", ".codex/rules/style.md", ".codex/templates/a.rules"]
    pack = pack_of(dict.fromkeys([RULES, *others], NO_TOUCH))
    unread = [(".codex/rules/style.md", True), (".codex/templates/a.rules", True)]
    assert [(each.file, each.warning) for each in pack.findings] == unread
    assert [file.name for file in pack.codex.rules] == [RULES]


@real
def test_sound_rules_pass_and_apply(trial_of):
    context = trial_of({RULES: (NO_TOUCH * 2).replace("\n", "\r\n").encode()})
    assert list(judge_rules(context)) == []
    assert forbids_touch(context)


@real
def test_misplaced_and_linked_rules_fail_and_do_not_apply(trial_of, tmp_path):
    (tmp_path / "päck 0/.codex/rules").mkdir(parents=True)
    (tmp_path / "päck 0" / RULES).symlink_to("../../shared")
    context = trial_of(dict.fromkeys(["shared", *UNREAD], NO_TOUCH))
    assert sorted(found(judge_rules(context))) == [
        ("codex-rules-not-loaded", name) for name in sorted([RULES, *UNREAD])
    ]
    assert not forbids_touch(context)


@real
def test_each_broken_file_is_named_with_its_line_and_costs_the_sound_one_too(trial_of):
    broken = {
        ".codex/rules/b.rules": '\n\nprefix_rule(pattern=["rm"], match=["ls"])',
        ".codex/rules/c.rules": '\nprefix_rule(pattern=["rm"], decision="deny")',
        ".codex/rules/d.rules": "prefix_rule(pattern=[,",
    }
    context = trial_of({RULES: NO_TOUCH, **broken})
    assert not forbids_touch(context)
    findings = list(judge_rules(context))
    assert found(findings) == [("codex-rules-not-loaded", f"{n}:{i}") for n, i in zip(broken, (3, 2, 1), strict=True)]
    assert 'unmatched examples: ["ls"]' in findings[0].message
    assert findings[1].message.endswith("applies no rule of any: invalid decision: deny")


@real
def test_rules_that_stop_codex_are_blamed_and_not_the_config(trial_of):
    context = trial_of({RULES: b"# caf\xe9", ".codex/config.toml": "[agents]"})
    assert found(loading.judge_config(context)) == [("codex-config-invalid", RULES)]


@real
def test_an_installer_may_merge_rules_but_not_lose_or_break_them(trial_of):
    lost, merged = ".codex/rules/lost.rules", ".codex/rules/default.rules"
    context = trial_of(
        {RULES: NO_TOUCH, lost: 'prefix_rule(pattern=["ls"])'}, {RULES: None, lost: None, merged: f"# Ours\n{NO_TOUCH}"}
    )
    assert found(judge_rules(context)) == [("codex-not-installed", lost)]
    context = trial_of({".codex/config.toml": "[agents]"}, installed={merged: "typo()"})
    assert found(additions.judge_additions(context)) == [("codex-rules-not-loaded", f"{merged}:1")]


@real
def test_a_codex_that_cannot_check_rules_gives_no_verdict(wrapped_codex, trial_of):
    wrapped_codex('sys.exit(2) if "execpolicy" in real else os.execv(real[0], real)')
    with pytest.raises(HarnessError, match="did not check the rules"):
        list(judge_rules(trial_of({RULES: NO_TOUCH})))
