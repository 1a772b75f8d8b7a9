import shutil
import subprocess

import pytest

from ci.environment import ROOT


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_our_own_workflow_passes_actionlint():
    linted = subprocess.run(["actionlint", ".github/workflows/ci.yml"], cwd=ROOT, capture_output=True, text=True)
    assert (linted.returncode, linted.stdout) == (0, "")
