import itertools
import sys
from functools import partial
from pathlib import Path

import msgspec
import pytest

from pytest_olympus.errors import PackFault
from pytest_olympus.installers import scenarios
from pytest_olympus.installers.commands import Job
from pytest_olympus.installers.source import declared_pack
from pytest_olympus.pack.config.model import Config
from pytest_olympus.pack.config.section import listed
from pytest_olympus.pack.config.setup import Setup
from pytest_olympus.sandbox.folders import write_file
from pytest_olympus.sandbox.git import git

TOY = {
    "install.py": Path(__file__).with_name("toy_installer.py").read_text("utf-8"),
    ".opencode/agents/lead.md": "---\ndescription: Leads.\nmode: primary\n---\nPlan, and delegate.\n",
    ".opencode/agents/worker.md": "---\ndescription: Works.\nmode: subagent\n---\nDo as asked.\n",
    ".opencode/commands/ship.md": "---\ndescription: Ships.\n---\nShip it.\n",
    ".opencode/skills/review/SKILL.md": "---\nname: review\ndescription: Reviews.\n---\nRead steps.md.\n",
    ".opencode/skills/review/steps.md": "Look twice.\n",
}
EARLIER_TOY = {name: text for name, text in TOY.items() if "ship" not in name} | {
    ".opencode/agents/lead.md": "---\ndescription: Leads.\nmode: primary\n---\nDo it all.\n",
    ".opencode/agents/elder.md": "---\ndescription: Retires soon.\nmode: subagent\n---\nAdvise.\n",
}
ROLE = {".codex/agents/scout.toml": 'name = "scout"\ndescription = "Looks."\ndeveloper_instructions = "Look."\n'}


class Toy:
    """A small pack whose installer has the quirks given, with an earlier release beside it."""

    files = TOY
    earlier_files = EARLIER_TOY
    role = ROLE

    def __init__(self, folder):
        self.folder, self.source, self.scratch = folder, folder / "source", folder / "scratch"
        self.scratch.mkdir()
        self.artifacts = {}
        self._stages = itertools.count()
        self.write(TOY)
        self.write(EARLIER_TOY, folder / "earlier")

    def write(self, files, folder=None):
        for name, text in files.items():
            write_file(folder or self.source, name, text)

    def commit(self, folder=None, tag=None):
        folder = folder or self.source
        git(folder, "init", "--quiet")
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--allow-empty", "--message", "Save")
        if tag:
            git(folder, "tag", tag)

    def entry(self, *quirks, **keys):
        actions = ("install", "dry-run", "verify", "update", "uninstall")
        commands = {
            action.replace("-", "_"): ["{python}", "-IS", "{source}/install.py", action, *quirks] for action in actions
        }
        scope = "global" if "global" in quirks else "project"
        return commands | {"scope": scope, "upgrade_from": [{"path": "earlier"}]} | keys

    def setup(self, **config):
        return Setup(self.source, msgspec.convert(config, Config), self.folder / "olympus.yaml")

    def jobs(self, *entries, **config):
        setup = self.setup(installer=list(entries), **config)
        pack = declared_pack(setup, self.scratch)
        return [Job(pack, installer, self.scratch) for installer in listed(setup.config.installer)]

    def job(self, *quirks, **keys):
        return self.jobs(self.entry(*quirks, **keys))[0]

    def shell_job(self, script, **keys):
        """The installer is this script, whose `$1` is the source."""
        return self.jobs({"install": ["sh", "-c", script, "sh", "{source}"], **keys})[0]

    def work(self):
        return self.folder / f"stage-{next(self._stages)}"

    def play(self, scenario, job):
        """The findings, also those that ended the scenario."""
        if scenario.__module__.endswith(".upgrade"):
            scenario = partial(scenario, release=job.installer.earlier_releases[0])
        try:
            return scenarios.play(scenario, job, self.work(), self.artifacts.__setitem__)
        except PackFault as fault:
            assert fault.findings, fault
            return list(fault.findings)

    def errors(self, scenario, job):
        return [finding for finding in self.play(scenario, job) if not finding.warning]


@pytest.fixture
def toy(tmp_path):
    if sys.platform == "win32":
        pytest.skip("the toy installer uses a POSIX shell")
    return Toy(tmp_path)
