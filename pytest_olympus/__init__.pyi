from pytest_olympus.codex.driver.run import CodexRun as CodexRun
from pytest_olympus.codex.driver.runtime import CodexRuntime as CodexRuntime
from pytest_olympus.findings import Finding as Finding
from pytest_olympus.opencode.driver.run import OpenCodeRun as OpenCodeRun
from pytest_olympus.opencode.driver.runtime import OpenCodeRuntime as OpenCodeRuntime
from pytest_olympus.opencode.mock.program import MockOpenCode as MockOpenCode
from pytest_olympus.pack.config.setup import Setup as Setup
from pytest_olympus.pack.model import Pack as Pack
from pytest_olympus.qualification.results.evidence import Evidence as Evidence
from pytest_olympus.qualification.results.judging import Judge as Judge
from pytest_olympus.runtimes.model import ScriptedModel as ScriptedModel
from pytest_olympus.runtimes.run import Run as Run
from pytest_olympus.sandbox.history import History as History
from pytest_olympus.sandbox.home import Home as Home
from pytest_olympus.sandbox.mocks import Mock as Mock
from pytest_olympus.sandbox.processes.process import Result as Result
from pytest_olympus.sandbox.processes.service import Service as Service
from pytest_olympus.sandbox.project import GitProject as GitProject
from pytest_olympus.sandbox.snapshot import Snapshot as Snapshot
from pytest_olympus.traces.model import Family as Family
from pytest_olympus.traces.rules.context import Breach as Breach

__version__: str
