import msgspec
import pytest

from ci.__main__ import is_all_that_windows_can_run
from ci.environment import ROOT
from ci.wine import selection
from pytest_olympus.evidence.record import Check, Record

NO_TERMINAL = "the terminal UI needs a POSIX pseudo-terminal"


@pytest.mark.parametrize(
    ("reasons", "finished", "passes"),
    [
        ([NO_TERMINAL], True, True),
        ([NO_TERMINAL, "codex is not on PATH"], True, False),
        ([NO_TERMINAL], False, False),
        ([], True, False),
    ],
)
def test_on_windows_only_what_can_never_run_there_is_excused(reasons, finished, passes):
    checks = [Check("a::passed", "a", "PASS"), *(Check("a::b", "a", "NOT RUN", reason) for reason in reasons)]
    assert is_all_that_windows_can_run(msgspec.json.encode(Record(finished=finished, checks=checks))) == passes


@pytest.mark.parametrize("entry", [entry for entry in selection() if not entry.startswith("-")])
def test_what_wine_should_run_is_still_there(entry):
    path, _, name = entry.partition("::")
    assert (ROOT / path).exists()
    assert not name or f"def {name}(" in (ROOT / path).read_text(encoding="utf-8")
