"""What a reader should know beside the verdict."""

from __future__ import annotations

from collections.abc import Mapping

from pytest_olympus.adapters import adapters
from pytest_olympus.evidence.record import Check
from pytest_olympus.findings import Finding, catalogue
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.pack.config.runtimes import Runtimes, release_line, targets
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.pack.context_budgets import context_budgets
from pytest_olympus.pack.releases import judged_releases
from pytest_olympus.qualification.codes import ACCEPT_UNUSED
from pytest_olympus.qualification.subject import Subject

_SCRIPTED = "The scripted model shows how the runtime treats the pack. That does not prove how a live model would act."
_OFFLINE = "No real runtime or model ran, so this does not prove how a live model would act."
_LIVE = "A few trials only estimate how often a real model chooses so, and a provider may change its models."


def limits_of(checks: list[Check]) -> list[str]:
    if any(check.evidence_class == "LIVE" and check.suite != "traces" for check in checks):
        return [_LIVE]
    return [*_releases(_tools_that_ran(checks)), _SCRIPTED] if _ran_a_runtime(checks) else [_OFFLINE]


def release_limits(checks: list[Check], tools: Mapping[str, str], subject: Subject) -> list[str]:
    """As which releases the pack's files were read, and which of those that it is meant for RUNTIME did not run."""
    runtimes = subject.setup.config.runtimes
    lines = []
    if any(check.suite == "agents" and check.status != "NOT RUN" for check in checks):
        # Only the session builds a generated pack, and it need not be built again for this.
        judged = judged_releases(subject.saved_pack) or _all_named(runtimes)
        lines += [f"The pack's files were judged for {each}." for each in judged]
    for adapter in adapters():
        version = tools.get(adapter.program)
        if version is None or adapter.name not in runtimes or not _ran_a_runtime(checks):
            continue
        others = [target for target in targets(runtimes, adapter) if target not in (version, release_line(version))]
        if others:
            lines.append(f"The pack is meant for {adapter.title} {' and '.join(others)}, which RUNTIME did not run.")
    return lines


def context_limits(checks: list[Check], setup: Setup) -> list[str]:
    """The budgets that no check of this run has held a request to."""
    weighed = {cost.agent for check in checks for cost in check.context}
    unjudged = [name for name in context_budgets(setup) if name not in weighed]
    if not unjudged:
        return []
    return [f"`max_context` was not judged for {', '.join(unjudged)}: that takes a RUNTIME check which runs the agent."]


def action_limits(checks: list[Check], setup: Setup) -> list[str]:
    """A run with no check of an action must not seem to vouch for `expect.actions`."""
    if not setup.config.expect.actions or any("::action[" in check.id for check in checks):
        return []
    return ["`expect.actions` was not judged: that takes RUNTIME."]


def _all_named(runtimes: Runtimes) -> list[str]:
    named = [adapter for adapter in adapters() if adapter.name in runtimes]
    return [f"{each.title} {' and '.join(targets(runtimes, each))}" for each in named] or [
        "each runtime's current line"
    ]


def _tools_that_ran(checks: list[Check]) -> dict[str, str]:
    """The version of each program that was required by a check which then ran."""
    tools: dict[str, str] = {}
    for check in checks:
        if check.status != "NOT RUN":
            tools |= check.tools
    return tools


def _ran_a_runtime(checks: list[Check]) -> bool:
    return any(check.evidence_class == "RUNTIME" and check.status != "NOT RUN" for check in checks)


def confinement_limits(subject: Subject) -> list[str]:
    """For a run that may start an installer, `prepare` or renderer, on a system that cannot fully confine it."""
    config = subject.setup.config
    if not (subject.builds and (config.installer or config.prepare or (config.render and config.render.write))):
        return []
    from pytest_olympus.sandbox.confinement.system import shortfall

    note = shortfall()
    return [note] if note else []


def _releases(tools: Mapping[str, str]) -> list[str]:
    """Which releases of the runtimes ran, and which of them are newer than we know."""
    from packaging.version import Version

    names, notes = [], []
    for adapter in adapters():
        version = tools.get(adapter.program)
        if version is None:
            continue
        names.append(f"{adapter.title} {version}")
        if version != "unknown" and Version(version) > Version(adapter.tested_version):
            notes.append(
                f"{adapter.title} {version} is newer than {adapter.tested_version}, the newest release that this "
                "pytest-olympus was tested with. If a result surprises you, try that release, or update pytest-olympus."
            )
    if not names:
        return []
    return [f"RUNTIME judged the pack on {' and '.join(names)}.", *notes]


def unused_accepts(checks: list[Check], whole_suites: list[str], setup: Setup) -> list[Finding]:
    used = {index for check in checks for finding in check.findings for index in setup.accepted.matching(finding)}
    unused = [(index, entry) for index, entry in enumerate(setup.config.accept) if index not in used]
    if not unused:
        return []
    codes = catalogue()
    ran_in_full = set(whole_suites) - {check.suite for check in checks if check.status in ("NOT RUN", "ERROR")}
    warnings = []
    for index, entry in unused:
        place = setup.place("accept", index)
        if entry.code in codes and codes[entry.code].suite in ran_in_full:
            warnings.append(
                ACCEPT_UNUSED.warning(f"No finding matches this entry for {entry.code}. Remove it.", *place)
            )
        elif entry.code not in codes and ((hint := did_you_mean(entry.code, codes)) or not setup.config.suites):
            warnings.append(ACCEPT_UNUSED.warning(f"No standard suite reports {entry.code!r}.{hint}", *place))
    return warnings
