"""What pip should install to get this plugin. It is on no package index, so its bare name is never that."""

from __future__ import annotations

import json
from importlib.metadata import PackageNotFoundError, distribution
from urllib.parse import urlsplit


def own_requirement() -> str | None:
    """The URL from which the plugin was installed, or None if another machine could not use it."""
    try:
        origin = json.loads(distribution("pytest-olympus").read_text("direct_url.json") or "{}")
    except PackageNotFoundError:
        return None
    url = urlsplit(origin.get("url", ""))
    if url.scheme not in ("https", "http", "ssh"):
        return None
    # A token can be the user name or in the query. `git@` is no secret, and SSH needs it.
    login, _, host = url.netloc.rpartition("@")
    address = f"{url.scheme}://{'git@' if login == 'git' else ''}{host}{url.path}"
    if vcs := origin.get("vcs_info"):
        address = f"{vcs['vcs']}+{address}@{vcs['commit_id']}"
    return f"{address}#subdirectory={origin['subdirectory']}" if origin.get("subdirectory") else address
