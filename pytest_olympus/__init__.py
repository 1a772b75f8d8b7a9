"""Qualify agent packs for OpenCode and Codex.

The types that tests annotate with are here. Every pytest run imports this module, so each is loaded on first use.
Type checkers read them from `__init__.pyi`.
"""

from importlib import import_module

__version__ = "0.1.0"

_MODULES = {
    "Breach": "traces.judge",
    "CodexRun": "codex.driver.run",
    "CodexRuntime": "codex.driver.runtime",
    "Evidence": "qualification.results.evidence",
    "Family": "traces.model",
    "Finding": "findings",
    "GitProject": "sandbox.project",
    "History": "sandbox.history",
    "Home": "sandbox.home",
    "HookOutcome": "codex.driver.hooks",
    "Judge": "qualification.results.judging",
    "LiveCase": "qualification.live.check",
    "Mock": "sandbox.mocks",
    "MockOpenCode": "opencode.mock.program",
    "OpenCodeRun": "opencode.driver.run",
    "OpenCodeRuntime": "opencode.driver.runtime",
    "Pack": "pack.model",
    "PendingAsk": "runtimes.run",
    "PendingQuestion": "runtimes.run",
    "Request": "runtimes.request",
    "Result": "sandbox.processes.process",
    "Run": "runtimes.run",
    "ScriptedModel": "runtimes.model",
    "Service": "sandbox.processes.service",
    "Setup": "pack.config.setup",
    "Snapshot": "sandbox.snapshot",
    "Trial": "live.record",
    "Tui": "opencode.driver.tui",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
