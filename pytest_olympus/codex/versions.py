"""The releases of Codex that our code depends on."""

TESTED = "0.177.4"
"""The release that the reader imitates, and that the mock claims to be."""

OLDEST_LINE = (0, 147)
"""The first release whose rollouts we know."""

NARROW_ROLES = (0, 177)
"""From this release on, a role's own file can no longer change the provider or add an MCP server."""

MCP_GRACE = (0, 177)
"""The first release known to take `mcp_optional_startup_grace_ms`. 0.147 refuses it."""


def line_of(version: str) -> tuple[int, ...]:
    """The first two numbers of a version, or nothing if it does not begin with two."""
    parts = version.split(".")[:2]
    if len(parts) == 2 and all(part.isdecimal() and len(part) < 9 for part in parts):
        return tuple(map(int, parts))
    return ()


def is_known(version: str) -> bool:
    return OLDEST_LINE <= line_of(version) <= line_of(TESTED)
