import time

import psutil
import pytest


@pytest.fixture
def eventually():
    """Waits for `condition()` to be true, and gives its value."""

    def wait(condition, timeout=60):
        deadline = time.monotonic() + timeout
        while not (value := condition()):
            assert time.monotonic() < deadline, "the condition never held"
            time.sleep(0.01)
        return value

    return wait


@pytest.fixture
def alive():
    def check(pid):
        try:
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return check
