import subprocess

import pytest


@pytest.fixture
def toy_runtime(request, xdg_home):
    from pytest_olympus.qualification.selection.requirements import require

    require(request.config, "toybot")
    return lambda *args: subprocess.check_output(["toybot", *args], env=xdg_home.env, text=True)
