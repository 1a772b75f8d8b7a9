import json
import sys

import pytest

from pytest_olympus.errors import NotRun, PackFault
from pytest_olympus.installers.commands import Job
from pytest_olympus.installers.npm_installer import judge_packed_install, packaged_installers
from pytest_olympus.installers.npm_package import judge_contents, tarball_of
from pytest_olympus.installers.source import declared_pack

pytestmark = pytest.mark.olympus_requires("npm")

PLUGIN = ".opencode/plugins/crew"
INDEX = """// import "./in-a-comment.js"
import { id } from "./lib/id.js"
import "./built.js"
const sample = `
import "./in-a-string.js"`
export default { id, setup: () => import("./later.js") }
"""


def manifest(**keys):
    return json.dumps({"name": "crew", "version": "1.0.0", "main": "index.js", **keys})


def test_the_pack_is_what_npm_packs_after_its_scripts_and_each_gap_is_named(pack_of, tmp_path):
    files = {
        "package.json": manifest(files=["index.js", "built.js", "lib/id.js"], scripts={"prepack": "echo 1 > built.js"}),
        "index.js": INDEX,
        "lib/id.js": 'export { id } from "./names.js"\n',
        "lib/names.js": 'export const id = "crew"\n',
        "agents/a.md": "---\nmode: all\n---\nWork.\n",
    }
    mapped = {"package.json": PLUGIN, "index.js": PLUGIN, "lib": PLUGIN, "agents/*": ".opencode/agents"}
    setup = pack_of(files, package=".", files=mapped).setup
    scratch = tmp_path / "scratch"
    scratch.mkdir()

    pack = declared_pack(setup, scratch)
    findings = judge_contents(pack, tarball_of(setup, scratch))

    assert {file.name for file in pack.files} == {"package.json", "index.js", "lib/id.js"}
    assert {(each.place, each.warning) for each in findings} == {
        ("lib/id.js:1", False),
        ("agents/a.md", False),
        ("index.js:6", True),
    }
    assert not (setup.source / "built.js").exists()
    pack.place(tmp_path / "project", tmp_path / "home")
    assert json.loads((tmp_path / "project" / PLUGIN / "package.json").read_bytes())["exports"]["."] == "./index.js"


@pytest.mark.skipif(sys.platform == "win32", reason="the installer is a shell script")
def test_an_installer_that_the_package_offers_is_also_run_from_the_tarball(pack_of, tmp_path):
    agent = "---\nmode: all\n---\nWork.\n"
    files = {
        "package.json": manifest(main=None, bin="bin/crew", files=["kit/agents/a.md"]),
        "bin/crew": 'cp -R "$(dirname "$0")/../kit" "$1/.opencode"\n[ -z "$2" ] || cat "$(dirname "$0")/../$2"\n',
        "kit/agents/a.md": agent,
        "kit/agents/b.md": agent,
        "kit/notes.txt": "Notes.",
    }
    command = ["sh", "{source}/bin/crew", "{target}"]
    entries = [{"install": command}, {"install": [*command, "kit/notes.txt"]}, {"install": ["sh", "{source}/other"]}]
    pack = pack_of(files, package=".", files={"kit/agents/*": ".opencode/agents"}, installer=entries)

    def said(name):
        (tmp_path / name).mkdir()
        job = Job(pack, packaged_installers(pack)[name], tmp_path / "scratch")
        return [(each.warning, each.message) for each in judge_packed_install(job, tmp_path / name)]

    assert list(packaged_installers(pack)) == ["1", "2"]
    lost_agent, lost_file = said("1")
    assert not lost_agent[0] and "lacks the agent 'b'" in lost_agent[1]
    assert lost_file[0] and ".opencode/notes.txt" in lost_file[1]
    ((is_warning, failure),) = said("2")
    assert not is_warning and "kit/notes.txt: No such file" in failure


@pytest.mark.parametrize(("script", "outcome"), [("exit 3", PackFault), ("no-such-bundler", NotRun)])
def test_a_script_that_fails_is_a_fault_unless_it_lacks_its_dependencies(script, outcome, pack_of, tmp_path):
    files = {"package.json": manifest(scripts={"prepack": script}), "index.js": "export default {}"}
    setup = pack_of(files, package=".", files={"*.js*": PLUGIN}).setup
    scratch = tmp_path / "scratch"
    scratch.mkdir()

    with pytest.raises(outcome, match="npm pack"):
        tarball_of(setup, scratch)
