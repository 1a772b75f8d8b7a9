import os
import sys
import uuid

import pytest

from pytest_olympus.errors import HarnessError, PackFault
from pytest_olympus.sandbox import clock
from pytest_olympus.sandbox.processes.process import OwnedProcess
from pytest_olympus.sandbox.reservations import reserve

HOLDER = """
import sys, time
from pytest_olympus.sandbox.reservations import reserve
with reserve(sys.argv[1]):
    print("held", flush=True)
    time.sleep(120)
"""


@pytest.fixture
def name():
    """Reservations hold across the machine, on which these tests may be running twice."""
    return f"a/name with: anything {uuid.uuid4()}"


def refused(name, slots=1):
    with pytest.raises(HarnessError, match="still held the resource"), reserve(name, slots, timeout=0.05):
        pass


def test_a_live_holder_keeps_its_claim_and_a_dead_one_frees_it(name, eventually):
    with OwnedProcess([sys.executable, "-c", HOLDER, name], env=os.environ) as holder:
        assert "held" in eventually(holder.log)
        waited = clock.waited()
        refused(name)
        assert clock.waited() > waited
        holder.kill()
    with reserve(name) as slot:
        assert slot == 0


def test_each_slot_has_one_holder(name):
    with reserve(name, 2) as first, reserve(name, 2) as second:
        assert (first, second) == (0, 1)
        refused(name, 2)


def test_a_claim_to_be_alone_excludes_the_holders_of_slots_both_ways(name):
    first = reserve(name, 2)
    first.__enter__()
    with reserve(name, 2):
        first.__exit__(None, None, None)
        refused(name)
    with reserve(name):
        refused(name, 2)


def test_no_slots_is_a_mistake(name):
    with pytest.raises(PackFault, match="at least one slot"), reserve(name, 0):
        pass
