"""The findings that belong to the run itself."""

from pytest_olympus.findings import Code

SOURCE_CHANGED = Code(
    "source-changed",
    "run",
    "A file of the checkout was written while it was being qualified, so the verdict describes no single source.",
    "Make the check write to a disposable folder, or have Git ignore what it writes. This cannot be accepted.",
)
ACCEPT_UNUSED = Code(
    "accept-unused",
    "run",
    "An `accept` entry matched no finding, although the suite that reports its code ran in full.",
    "Remove the entry, so that it cannot hide the fault if that comes back.",
)
