"""Run as a script: starts real Codex with the caller's arguments and our overrides."""

from __future__ import annotations

import json
import os
import sys


def with_overrides(arguments: list[str], overrides: list[str]) -> list[str]:
    """Codex keeps only the `-c` options of the last subcommand that has any, so ours go right after the caller's."""
    at = 0
    for index, word in enumerate(arguments):
        if word == "--":
            break
        if word in ("-c", "--config"):
            at = index + 2
        elif word.startswith(("-c", "--config=")):
            at = index + 1
    return [*arguments[:at], *overrides, *arguments[at:]]


def profile_in(arguments: list[str]) -> str:
    for before, word in zip(["", *arguments], arguments, strict=False):
        if word == "--":
            break
        if before in ("-p", "--profile"):
            return word
        if word.startswith(("--profile=", "-p")) and word != "-p":
            return word.removeprefix("--profile").removeprefix("-p").removeprefix("=")
    return ""


def main() -> None:
    with open(sys.argv[1], encoding="ascii") as wiring:
        program, by_profile = json.load(wiring)
    overrides = by_profile.get(profile_in(sys.argv[2:]), by_profile[""])
    argv = [program, *with_overrides(sys.argv[2:], overrides)]
    if sys.platform == "win32":
        import subprocess

        sys.exit(subprocess.call(argv))
    os.execv(program, argv)


if __name__ == "__main__":
    main()
