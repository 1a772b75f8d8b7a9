"""The `downloads` key: an installer that fetches its own files gets them from the source, or from a ref.

The real `curl`, `wget` and Git do the fetching, so their options work, and their writes are confined and watched.
"""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.installers.download_server import Served, address_for
from pytest_olympus.installers.once import checkout_of
from pytest_olympus.pack.config.installer import Download
from pytest_olympus.sandbox.environment import MOCKS_FOLDER, unmocked_path
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.tools import find_program

# A call goes to the real program only if it names a URL that is served, and none that is not.
_FETCHER = """#!/bin/sh
served=
for word; do
  case ${{word#--url=}} in
    {patterns}) served=yes ;;
    file://*) ;;
    http://*|https://*|ftp://*) served=; break ;;
  esac
done
[ -n "$served" ] || exec {otherwise} "$@"
for word; do
  shift
  case ${{word#--url=}} in
    {patterns}) word={address}${{word#*://}} ;;
    --https-only) continue ;;
    =https|-all,https|-all,+https) word==http ;;
  esac
  set -- "$@" "$word"
done
exec {real} "$@"
"""

# See gitremote-helpers(7). What the folder holds now is committed on top of what was served before, so that
# uncommitted changes are judged too, and a clone of an earlier release can be pulled.
_REMOTE_HELPER = """#!/bin/sh
set -e
case $2 in ''|/|.git|.git/) ;; *) echo "pytest-olympus: this repository is not in downloads" >&2; exit 1 ;; esac
unset $(git rev-parse --local-env-vars)
export GIT_CONFIG_GLOBAL=/dev/null
folder={folder} repository={repository}
publish() (
  if [ ! -d "$repository" ]; then
    git clone -q --bare --shared "$folder" "$repository" 2>/dev/null || git init -q --bare "$repository"
  fi
  cd "$folder"
  export GIT_DIR="$repository" GIT_WORK_TREE="$folder" GIT_INDEX_FILE="$repository/index.$$"
  git read-tree HEAD 2>/dev/null || true
  git add --all
  git diff --cached --quiet || git -c user.name=Author -c user.email=author@example.invalid commit -q -m Publish
  git update-ref refs/heads/main HEAD
  git update-ref refs/heads/master HEAD
  git symbolic-ref -q HEAD || git symbolic-ref HEAD refs/heads/main
)
publish </dev/null >/dev/null
read -r capabilities
printf 'connect\\n\\n'
read -r connect
echo
exec git upload-pack "$repository"
"""


def served_folders(downloads: Sequence[Download], copy: Path, source: Path, scratch: Path) -> tuple[Served, ...]:
    """`copy` is the disposable copy of the `source` that the installer runs from."""
    served = []
    for download in downloads:
        top = copy
        if download.ref:
            top = checkout_of(source, download.ref, scratch)
        served.append(Served(download.url.rstrip("/"), top / download.folder))
    return tuple(served)


def serve(served: tuple[Served, ...], mocks: Path, env: dict[str, str]) -> None:
    """Change `env` so that the URLs are served. A call for any other URL goes on to its mock in the folder `mocks`."""
    if sys.platform == "win32":
        raise NotRun("`downloads` cannot be served on Windows")
    if not find_program("curl", unmocked_path()):
        raise NotRun("`downloads` needs curl, which is not on PATH")
    programs = mocks.parent / "downloads" / MOCKS_FOLDER
    patterns = "|".join(_shell_patterns(each.prefix) for each in served)
    for name in ("curl", "wget"):
        if real := find_program(name, unmocked_path()):
            otherwise = mocks / name if (mocks / name).exists() else real
            words = _quoted(real=real, otherwise=otherwise, address=address_for(served))
            _write_program(programs, name, _FETCHER.format(patterns=patterns, **words))
    count = int(env.get("GIT_CONFIG_COUNT", 0))
    for number, (prefix, folder) in enumerate(served):
        words = _quoted(folder=folder, repository=programs.parent / f"{number}.git")
        _write_program(programs, f"git-remote-served{number}", _REMOTE_HELPER.format(**words))
        env[f"GIT_CONFIG_KEY_{count}"] = f"url.served{number}::.insteadOf"
        env[f"GIT_CONFIG_VALUE_{count}"] = prefix.removesuffix(".git")
        count += 1
    env["GIT_CONFIG_COUNT"] = str(count)
    env["PATH"] = f"{programs}{os.pathsep}{env['PATH']}"


def _shell_patterns(prefix: str) -> str:
    pattern = "*".join(shlex.quote(piece) for piece in prefix.split("*"))
    return f"{pattern}|{pattern}/*"


def _quoted(**words: str | Path) -> dict[str, str]:
    return {name: shlex.quote(str(word)) for name, word in words.items()}


def _write_program(folder: Path, name: str, script: str) -> None:
    write_file(folder, name, os.fsencode(script)).chmod(0o755)
