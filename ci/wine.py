"""Runs the Windows code paths on Linux, with Windows CPython under Wine. docs/platforms.md says what that shows.

It needs `wine` and `micromamba` on PATH, and about 1 GB in `.tools`.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from ci.environment import ROOT, TOOLS, digest, python, step

_FOLDER = TOOLS / "wine"
_PYTHON = _FOLDER / "python"
_VERSION = "3.11"
# pip reads a requirement's markers for the host, and so would miss that pytest needs colorama on Windows.
_ALSO_NEEDED = ("colorama", "hypothesis", "jsonschema")
_ENVIRONMENT = {
    "WINEPREFIX": str(_FOLDER / "prefix"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
    "HOME": str(_FOLDER),
    "LANG": "C.UTF-8",
}
_TESTS = Path(__file__).with_name("wine_tests.txt")


def wine(*args: str) -> int:
    """Run Windows Python with `args`. Without any, qualify the Olympus pack and run the tests that can run."""
    _install()
    try:
        if args:
            return _python(*args)
        qualified = _python("-m", "pytest", "--olympus-profile=FAST", "-q", cwd=_copy_of_the_pack())
        return _python("-m", "pytest", "-q", *selection()) or qualified
    finally:
        subprocess.run(["wineserver", "--kill"], env=_environment())


def _copy_of_the_pack() -> Path:
    """There is no Git under Wine, so the pack is judged on drive C, where no repository lies above it."""
    copy = _FOLDER / "prefix" / "drive_c" / "olympus"
    shutil.rmtree(copy, ignore_errors=True)
    for name in ("fixtures", "suites", "corpus"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("olympus.yaml", "conftest.py"):
        shutil.copy(ROOT / name, copy)
    return copy


def selection() -> list[str]:
    lines = _TESTS.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _environment() -> dict[str, str]:
    return {"PATH": os.environ["PATH"], **_ENVIRONMENT}


def _python(*args: str, cwd: Path = ROOT) -> int:
    # Under Wine, Python dies as it starts if a stream is a Linux file, so its output comes through a pipe.
    with subprocess.Popen(
        ["wine", _PYTHON / "python.exe", *args],
        cwd=cwd,
        env=_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdout
        for line in process.stdout:
            sys.stdout.buffer.write(line)
            sys.stdout.flush()
    return process.returncode


def _install() -> None:
    for program in ("wine", "micromamba"):
        if not shutil.which(program):
            sys.exit(f"{program} is not on PATH; see docs/platforms.md")
    project = (ROOT / "pyproject.toml").read_bytes()
    stamp, wanted = _FOLDER / "installed", f"{ROOT} {digest(project)}"
    if stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
        return
    shutil.rmtree(_PYTHON, ignore_errors=True)
    channel = ("--platform=win-64", "--override-channels", "--channel=conda-forge")
    step("Windows Python", "micromamba", "create", "-qy", "--prefix", _PYTHON, *channel, f"python={_VERSION}")
    packages = _PYTHON / "Lib" / "site-packages"
    pip: list[str | Path] = [python(), "-m", "pip", "install", "--quiet", "--no-compile", "--target", packages]
    windows = ("--platform=win_amd64", f"--python-version={_VERSION}", "--only-binary=:all:")
    step("its packages", *pip, *windows, *tomllib.loads(project.decode())["project"]["dependencies"], *_ALSO_NEEDED)
    # The install gives the entry points. The code is the checkout's, which Wine sees on drive Z.
    step("pytest-olympus", *pip, "--no-deps", "--upgrade", ROOT)
    shutil.rmtree(packages / "pytest_olympus")
    (packages / "checkout.pth").write_text(f"Z:{ROOT}\n", encoding="utf-8")
    # A new prefix plays Windows 7, which Python does not support.
    for command in (["wine", "wineboot", "--init"], ["wine", "winecfg", "-v", "win10"], ["wineserver", "--wait"]):
        subprocess.run(command, env=_environment(), check=True)
    stamp.write_text(wanted, encoding="utf-8")
