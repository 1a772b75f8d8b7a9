"""What Windows needs in place of a keeper and a shell script. docs/platforms.md says how much of it has been run."""

from __future__ import annotations

import ctypes
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from pytest_olympus.sandbox.processes.keeper import KILL_DEADLINE

assert sys.platform == "win32"

from ctypes import wintypes  # noqa: E402

_CREATE_SUSPENDED = 0x4
_KILL_ON_JOB_CLOSE = 0x2000
_PROCESS_SET_QUOTA_AND_TERMINATE = 0x101
_PROCESS_ID_LIST, _EXTENDED_LIMITS = 3, 9

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("user_times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("active_processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (("basic", _BasicLimits), ("io_counters", ctypes.c_uint64 * 6), ("memory", ctypes.c_size_t * 4))


class _ProcessIds(ctypes.Structure):
    _fields_ = (("assigned", wintypes.DWORD), ("listed", wintypes.DWORD), ("ids", ctypes.c_size_t * 4096))


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


class JobTree:
    """A process and all its descendants, in a Job Object that Windows ends when pytest's handle to it closes."""

    def __init__(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], stdio: Sequence[int], terminal: bool
    ) -> None:
        if terminal:
            raise OSError("pseudo-terminals are not supported on Windows")
        job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        self._job: wintypes.HANDLE | None = job
        limits = _ExtendedLimits(_BasicLimits(flags=_KILL_ON_JOB_CLOSE))
        try:
            _checked(
                _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))
            )
            # Suspended, so that it cannot start a child before it is in the job.
            flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            self._leader = subprocess.Popen(
                argv, cwd=cwd, env=env, stdin=stdio[0], stdout=stdio[1], stderr=stdio[2], creationflags=flags
            )
            self.pid = self._leader.pid
            self._enrol(job)
        except BaseException:
            _kernel.CloseHandle(job)
            raise

    def _enrol(self, job: wintypes.HANDLE) -> None:
        handle = wintypes.HANDLE(_kernel.OpenProcess(_PROCESS_SET_QUOTA_AND_TERMINATE, False, self.pid))
        try:
            _checked(_kernel.AssignProcessToJobObject(job, handle))
            psutil.Process(self.pid).resume()
        except BaseException:
            self._leader.kill()
            raise
        finally:
            _kernel.CloseHandle(handle)

    def wait(self, timeout: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._leader.wait(timeout)
        return None

    def members(self) -> list[psutil.Process]:
        members = []
        for pid in self._pids():
            with suppress(psutil.NoSuchProcess):
                members.append(psutil.Process(pid))
        return members

    def end(self, grace: float) -> bool:
        """Windows has no request to end that reaches a whole tree, so there is no grace."""
        if self._job:
            _kernel.TerminateJobObject(self._job, 1)
            deadline = time.monotonic() + KILL_DEADLINE
            while self._pids() or self._leader.poll() is None:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.002)
            job, self._job = self._job, None
            _kernel.CloseHandle(job)
        return True

    def _pids(self) -> list[int]:
        found = _ProcessIds()
        if self._job:
            size = ctypes.sizeof(found)
            _checked(_kernel.QueryInformationJobObject(self._job, _PROCESS_ID_LIST, ctypes.byref(found), size, None))
        return list(found.ids[: found.listed])


def write_cmd_shim(stem: Path, command: Sequence[str]) -> Path:
    """Write `<stem>.cmd`, which runs `command` with the caller's arguments after it."""
    path = stem.with_name(f"{stem.name}.cmd")
    words = " ".join(f'"{word.replace("%", "%%")}"' for word in command)
    path.write_bytes(f"@{words} %*\r\n@exit /b %errorlevel%\r\n".encode("oem"))
    return path
