import pytest


@pytest.mark.olympus_requires("opencode", "bash")
def test_a_failing_shell_part_is_a_warning_and_a_missing_model_points_at_its_line(author):
    lines = ["!`sh .opencode/bin/ok.sh`", "!`cat notes-of-the-user.txt`", "!`sh .opencode/bin/bad.sh`", "!`echo 'open`"]
    author.write(
        {
            ".opencode/commands/state.md": "\n".join(["Report the state.", *lines]),
            ".opencode/commands/lost.md": "---\ndescription: Lost\nmodel: openai/no-such-model\n---\nGo.\n",
            ".opencode/bin/ok.sh": "echo fine",
            ".opencode/bin/bad.sh": "exit 3",
        }
    )

    run = author.qualify("RUNTIME", "-k", "command")

    state, lost = (run.check(f"opencode::command[{name}]") for name in ("state", "lost"))
    assert state["status"] == "PASS"
    assert [(each["code"], each["line"]) for each in state["findings"]] == [
        ("opencode-shell-part-failed", 4),
        ("opencode-shell-part-failed", 5),
    ]
    assert [(each["code"], each["line"]) for each in lost["findings"]] == [("opencode-not-in-catalogue", 3)]
