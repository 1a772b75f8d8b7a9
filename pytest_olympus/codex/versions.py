"""The releases of Codex that our code depends on."""

TESTED = "0.177.4"
"""The release that the reader imitates, and that the mock claims to be."""

TESTED_LINE = TESTED.rpartition(".")[0]
"""How messages name that release."""
