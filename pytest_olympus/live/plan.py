"""What a run says before it spends anything: where requests go, its cases, and what they may cost."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from pytest_olympus.adapters import adapter_for
from pytest_olympus.errors import OlympusError
from pytest_olympus.live.cases import find_cases, read_case
from pytest_olympus.live.confinement import confinement_fault
from pytest_olympus.live.series import Series
from pytest_olympus.live.trial import require_machine
from pytest_olympus.pack.config.live import Live
from pytest_olympus.pack.model import Pack
from pytest_olympus.runtimes.provider import Provider


def obstacles(pack: Pack, settings: Live) -> list[str]:
    """What would keep a case from beginning, as far as shows without asking the provider."""
    found = []
    try:
        Provider(settings, os.environ.get(settings.key_env or "", "").strip())
    except OlympusError as error:
        found.append(str(error))
    if not pack.readings:  # it is yet to be built
        return found
    for name, path in find_cases(pack.setup).items():
        try:
            named = read_case(name, path, pack.setup)
            require_machine(pack, settings, named.case, named.runtime_in(pack))
        except OlympusError as error:
            found.append(str(error))
    return list(dict.fromkeys(found))


def plan_lines(settings: Live, planned: Iterable[tuple[str, Series | str]]) -> Iterator[str]:
    """Each entry is a name with its series, or with words that stand for one."""
    key = f"the key in {settings.key_env}" if settings.key_env else "no key"
    yield f"LIVE sends its requests to {settings.host}, with {key}."
    trials = tokens = 0
    for name, series in planned:
        if isinstance(series, str):
            yield f"  {name}: {series}"
            continue
        adapter, case, kept = adapter_for(series.runtime), series.case, series.kept()
        unpaid = case.trials - kept
        trials += unpaid
        tokens += unpaid * adapter.live.TYPICAL_TOKENS
        note = f", {kept} kept from earlier runs" if kept else ""
        yield f"  {name}: {case.needed} of {case.trials} trials must pass on {adapter.title}{note}"
    estimate = f"about {tokens:,} tokens if they are short"
    yield f"Up to {trials} new trials: {estimate}. The budget is {settings.max_tokens:,}."
    if settings.readable:
        yield f"The model's commands may also read {', '.join(settings.readable)}."
    if settings.unconfined and confinement_fault():
        yield "The model's commands are NOT confined: they can read your keys and change your files."
