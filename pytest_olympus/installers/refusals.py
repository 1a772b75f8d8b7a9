"""What the machine kept a pack's command from doing: a write outside its folders, or a download."""

from __future__ import annotations

import os
import re
from pathlib import Path

from pytest_olympus.errors import NotRun
from pytest_olympus.sandbox.confinement.policy import homes, is_within
from pytest_olympus.sandbox.processes.process import Result

# Package managers, PowerShell and .NET write here whenever they start.
HOME_CACHES = (
    *(".cache", "Library/Caches", ".npm", ".bun", ".dotnet", ".local/share/powershell"),
    *("AppData/Local/Microsoft", "AppData/Local/Temp", "AppData/Local/npm-cache"),
)

# How the C library, Node, Bun, Python, curl, Git, Go and Cargo say that the network failed. A 404 is not among them:
# a package that does not exist is the pack's fault. Node's codes count only as an error shows them, since source code
# and the titles of tests name them too.
_NETWORK_FAILURE = re.compile(
    r"""(\b(connect|getaddrinfo|read|write|code:?|errno:?|error:) ['"]?|error ?[(\[])"""
    r"(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ETIMEDOUT|ENETUNREACH|EHOSTUNREACH|ERR_SOCKET_TIMEOUT|E50[234])\b"
    r"|\b(ConnectionRefused|ConnectionClosed|FailedToOpenSocket|NewConnectionError|ConnectTimeoutError)\b"
    r"|(Could not|Couldn't|unable to) (resolve (host|proxy)|connect to server)|Failed to connect to"
    r"|failure in name resolution|Name or service not known|nodename nor servname|getaddrinfo failed|no such host"
    r"|Network is unreachable|No route to host|Connection (refused|timed out|reset by peer)|dial tcp"
    r"|certificate verify failed|SELF_SIGNED_CERT_IN_CHAIN|unable to get local issuer certificate"
    r"|TypeError: fetch failed|<urlopen error",
    re.IGNORECASE,
)


def stray_writes(result: Result) -> list[str]:
    """The refused writes, less the caches that an interpreter or a tool keeps for itself, and does without."""
    if not result.refused_writes:
        return []
    caches = []
    for home in homes():
        caches += [Path(os.path.realpath(home / name)) for name in HOME_CACHES]
    strays = []
    for name in result.refused_writes:
        if "__pycache__" not in Path(name).parts and not is_within(Path(name), caches):
            strays.append(name)
    return strays


def describe_stray(path: str) -> str:
    """A report shows the real home as `~`, which is also its name for the disposable one."""
    if is_within(Path(path), [home.resolve() for home in homes() if home != home.parent]):
        return f"tried to write {path}, in the real home of the user who runs the checks. The write was refused"
    return f"tried to write {path}, outside its disposable folders. The write was refused"


def shows_network_failure(result: Result) -> bool:
    return bool(_NETWORK_FAILURE.search(result.output))


def require_network(result: Result, what: str) -> None:
    """Raise NotRun if the command failed for want of the network, which says nothing about the pack."""
    if result.exit and shows_network_failure(result):
        raise NotRun(
            f"{what} could not download what it needs. It gets none of your proxy or registry settings, so give those "
            f"in the command, or run where the network can be reached: {result.describe()}"
        )
