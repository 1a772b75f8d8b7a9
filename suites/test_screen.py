"""What the user sees and answers in OpenCode's terminal UI."""

import pytest

from pytest_olympus.runtimes import delegate, hold, say, together, write

pytestmark = pytest.mark.runtime

APPROVED, REJECTED = ".opencode/plugins/mine/a.txt", ".opencode/plugins/mine/b.txt"


def test_native_prompt_is_approved_and_rejected_on_screen(opencode_runtime, judge):
    project, tui = opencode_runtime.project.path, opencode_runtime.tui()
    tui.see("Kael")
    writes = delegate("kovan", write(APPROVED), write(REJECTED), say("STATUS: PARTIAL"), prompt="scope: .opencode/*")
    tui.submit("Write both notes.", writes, say("One note is written."))

    tui.see("Permission required", APPROVED)
    assert not (project / APPROVED).exists()
    tui.approve()
    tui.see("Permission required", f"Edit {REJECTED}")
    assert (project / APPROVED).exists()
    tui.reject("Only one.")
    tui.see("One note is written.")
    judge(tui.run.join(), route=["kael", "kovan"])
    assert not (project / REJECTED).exists()


@pytest.mark.parametrize("opencode_runtime", ["project", "global"], indirect=True)
def test_hud_shows_each_running_child_with_its_task_and_clears(opencode_runtime):
    searching, testing = hold(say("STATUS: SUCCESS")), hold(say("STATUS: SUCCESS"))
    tui = opencode_runtime.tui(opencode_runtime.session("kael"))
    assert "Olympus ▸" not in tui.screen
    children = together(
        delegate("veyra", searching, description="Find the parser"),
        delegate("nox", testing, description="Run the tests"),
    )
    tui.submit("Look into it.", children, say("Both have reported."))

    tui.see("Olympus ▸ veyra  Find the parser", "Olympus ▸ nox  Run the tests")
    searching.release()
    tui.see_gone("Olympus ▸ veyra")
    tui.see("Olympus ▸ nox")
    testing.release()
    tui.see("Both have reported.")
    tui.see_gone("Olympus ▸")
    tui.run.join()


def test_maintain_typed_on_screen_shows_aegis_until_it_ends(opencode_runtime):
    working, tui = hold(say("STATUS: SUCCESS")), opencode_runtime.tui()
    tui.submit("/maintain Check the manifest.", say("The manifest is sound."), child=[working])
    tui.see("Olympus ▸ aegis")
    working.release()
    tui.see("The manifest is sound.")
    tui.see_gone("Olympus ▸")
    assert tui.run.join().route == ["kael", "aegis"]
