"""Which runtime plays each entry of `expect.actions`."""

from __future__ import annotations

from collections import Counter

from pytest_olympus.adapters import adapter_for
from pytest_olympus.pack.config.expect import ExpectedAction
from pytest_olympus.pack.expectations import loads_outside
from pytest_olympus.pack.model import Pack


def actions_for(pack: Pack, runtime: str) -> dict[str, int]:
    """The index of each entry that this runtime plays, under a name for its check."""
    indexes, seen = {}, Counter[str]()
    for index, action in enumerate(pack.setup.config.expect.actions):
        if runtime in _players(pack, action):
            name = " ".join(filter(None, (action.agent, action.kind, action.target)))
            seen[name] += 1
            indexes[name if seen[name] == 1 else f"{name} #{seen[name]}"] = index
    return indexes


def _players(pack: Pack, action: ExpectedAction) -> list[str]:
    """An entry that suits no runtime of the pack goes to them all, where it fails and is not lost."""
    served = list(pack.readings)
    if action.runtime:
        return [action.runtime] if action.runtime in served else served
    rules = pack.setup.config.rules
    if action.agent is None or (rules and rules.root == action.agent):
        return served
    judges = {runtime: adapter_for(runtime).expectations for runtime in served}
    loading = [runtime for runtime in served if action.agent in judges[runtime].agent_names(pack)]
    in_code = [runtime for runtime in served if judges[runtime].needs_real_runtime(pack, action.agent, False)]
    return loading or in_code or served


def read_only_agents(pack: Pack, runtime: str) -> list[str]:
    """The agents that must be read-only in this runtime, and that it has or may get from the pack's code."""
    if runtime not in pack.readings:
        return []
    judge = adapter_for(runtime).expectations
    names = []
    for name, wanted in pack.setup.config.expect.agents.items():
        elsewhere = loads_outside(pack, name, runtime)
        is_here = name in judge.agent_names(pack) or judge.needs_real_runtime(pack, name, elsewhere)
        if wanted.is_read_only_in(runtime) and is_here:
            names.append(name)
    return names
