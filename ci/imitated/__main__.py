"""python -m ci imitated [ARGS...]   ARGS go to the RUNTIME run."""

from __future__ import annotations

import os
import subprocess
import sys

from ci.environment import ROOT

SHIM = ROOT / "tests/opencode/next_release"
DRIVER_TESTS = [f"tests/opencode/test_{name}.py" for name in ("runtime", "releases", "checks")]


def main(args: list[str]) -> int:
    pytest = [sys.executable, "-m", "pytest"]
    protocol = subprocess.run([*pytest, "-q", "-p", "ci.imitated.protocol", *DRIVER_TESTS])
    env = os.environ | {"PATH": os.pathsep.join([str(SHIM), *os.get_exec_path()])}
    imitated = subprocess.run([*pytest, "--olympus-profile=RUNTIME", *args], env=env)
    return protocol.returncode or imitated.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
