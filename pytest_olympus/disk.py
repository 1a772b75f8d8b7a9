"""A full disk is the machine's fault, wherever it is met."""

from __future__ import annotations

import errno


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, FileNotFoundError):  # `tempfile` tries a write in each folder, and hides why it failed
        return "No usable temporary directory" in str(error)
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def disk_full_reason(error: BaseException) -> str:
    return f"a disk is full ({error}). Free some space, or point TMPDIR or --olympus-evidence at another disk"
