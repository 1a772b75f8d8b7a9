"""The real terminal UI."""

import pytest

from pytest_olympus.errors import PackFault
from pytest_olympus.runtimes import delegate, hold, say, write

pytestmark = pytest.mark.olympus_requires("opencode>=2.2")


def test_the_permission_prompt_is_answered_on_screen(opencode_runtime, evidence):
    asked = opencode_runtime.project.path / "asked"
    tui = opencode_runtime.tui()
    writes = [write(f"asked/{n}") for n in range(4)]
    tui.submit("Write four files", delegate("worker", *writes, say("written")), say("ALL DONE"))
    tui.see("Edit asked/0")
    assert not asked.exists()
    tui.approve()
    tui.reject("not that one")
    tui.approve(always=True)
    tui.see("ALL DONE")
    family = tui.run.join()
    assert sorted(file.name for file in asked.iterdir()) == ["0", "2", "3"]
    assert [call.decision for call in family.calls[1:]] == ["approved", "rejected", "approved", "allowed"]
    assert family.calls[2].error == "not that one"
    assert b"Permission required" in dict(evidence.artifacts)["screen-1.txt"]


def test_a_plugin_s_text_comes_and_goes_with_a_command_s_child(opencode_runtime, packs):
    opencode_runtime.project.write(".opencode/plugins/status/tui.tsx", packs.status_line)
    child = hold(say("kept"))
    tui = opencode_runtime.tui()
    tui.submit("/keep the garden", say("relayed"), child=[child])
    tui.see("working: keeper")
    child.release()
    assert "working: nobody" in tui.see_gone("working: keeper")
    assert tui.run.join().route == ["lead", "keeper"]
    with pytest.raises(PackFault, match=r"(?s)did not show 'absent' within 0 s.*working: nobody"):
        tui.see("absent", timeout=0)
