"""The releases of OpenCode that our code depends on."""

TESTED = "2.2.5"
"""The release that the reader imitates, and that the mock claims to be."""
