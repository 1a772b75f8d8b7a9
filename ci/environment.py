"""Makes the virtual environment and installs the pinned runtimes, under the ignored folder `.tools`."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools"
RUNTIMES = ("@opencode/cli@2.2.5", "@openai/codex@0.177.4")
OLDEST_RUNTIMES = ("@opencode/cli@2.1.2", "@openai/codex@0.147.0")
OPENCODE_1 = ("opencode-ai@1.19.5",)
"""Installed apart and never put on PATH, since its command is `opencode` too."""

_ALLOWED_SCRIPTS = {"@opencode/cli": True, "opencode-ai": True}
_VENV = TOOLS / "venv"
_SCRIPTS = _VENV / ("Scripts" if os.name == "nt" else "bin")


def run(*args: str, runtimes: Sequence[str] = RUNTIMES) -> int:
    """Run Python with `args` in the repository, once the environment is there and the runtimes are on PATH."""
    path = os.pathsep.join(map(str, (_SCRIPTS, install_npm(runtimes), *os.get_exec_path())))
    # The tests start hundreds of pytest runs, each of which would otherwise compile the plugin again.
    env = os.environ | {"PATH": path, "PYTHONDONTWRITEBYTECODE": ""}
    with subprocess.Popen([python(), *args], cwd=ROOT, env=env) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:  # the child got it too, and has things to clean up
                continue


def python() -> Path:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("pytest-olympus needs Python 3.11 or later")
    program = _SCRIPTS / ("python.exe" if os.name == "nt" else "python")
    stamp, wanted = _VENV / "installed", f"{ROOT} {digest((ROOT / 'pyproject.toml').read_bytes())}"
    if not (program.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == wanted):
        step("a virtual environment", sys.executable, "-m", "venv", "--clear", _VENV)
        step("pytest-olympus", program, "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}[dev]")
        stamp.write_text(wanted, encoding="utf-8")
    return program


def install_apart(requirements: Path) -> Path:
    """A folder with these packages. In the virtual environment, pytest would load those that are plugins."""
    folder = TOOLS / f"pip-{digest(requirements.read_bytes())}"
    if not (folder / "installed").exists():
        step(requirements.name, sys.executable, "-m", "pip", "install", "-qU", "--target", folder, "-r", requirements)
        (folder / "installed").touch()
    return folder


def install_npm(packages: Sequence[str]) -> Path:
    """The folder that holds these packages' commands."""
    folder = TOOLS / f"npm-{digest(' '.join(packages).encode())}"
    if not (folder / "installed").exists():
        folder.mkdir(parents=True, exist_ok=True)
        # OpenCode's install script puts the binary in place, and newer versions of npm run only approved scripts.
        (folder / "package.json").write_text(json.dumps({"private": True, "allowScripts": _ALLOWED_SCRIPTS}))
        options = ("--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error")
        step(" and ".join(packages), _npm(), "install", "--prefix", folder, *options, *packages)
        (folder / "installed").touch()
    return folder / "node_modules" / ".bin"


def newest_runtimes() -> list[str]:
    """Each runtime at the version that npm would install today. A new version so gets a new folder."""
    packages = []
    for pinned in RUNTIMES:
        name = pinned.rpartition("@")[0]
        version = subprocess.run(
            [_npm(), "view", name, "version"], stdout=subprocess.PIPE, text=True, check=True
        ).stdout
        packages.append(f"{name}@{version.strip()}")
    return packages


def upgrade_pytest() -> None:
    packages = ("pytest", "pytest-xdist", "pytest-timeout")
    step("the newest pytest", python(), "-m", "pip", "install", "--quiet", "--upgrade", *packages)


def _npm() -> str:
    return shutil.which("npm") or sys.exit("npm is not on PATH; install Node.js")


def step(what: str, *argv: str | Path) -> None:
    print(f"Installing {what} in {TOOLS.name}/", file=sys.stderr, flush=True)
    if subprocess.run(argv, stdout=sys.stderr).returncode:
        sys.exit(f"Could not install {what}")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
