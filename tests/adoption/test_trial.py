import socket

import pytest

from pytest_olympus.adoption import trial
from pytest_olympus.pack.config.load import find_setup

AGENT = "---\ndescription: Works\nmode: subagent\n---\nWork.\n"
PACK = {"agents/a.md": AGENT, "agents/b.md": AGENT}

pytestmark = pytest.mark.skipif(not trial.can_confine(), reason="--try refuses to run unconfined")

ASKING = """\
here=$(dirname "$0") into="$HOME/.config"/opencode/agents
[ "$1" = --all ] || [ "$1" = a ] || exit 2
case $2 in --uninstall) rm "$into/a.md" "$into/b.md"; exit ;; --dry-run) exit 0 ;; --verify) exit 3 ;; esac
read -p "Go on? " answer
[ "$answer" = y ] || exit 0
mkdir -p "$into" notes/deep
cp "$here/agents/a.md" "$into"
[ "$1" = a ] || cp "$here/agents/b.md" "$into"
echo installed > notes/deep/log
# or --global
"""


def test_what_the_installer_needed_and_did_is_written_down_and_holds_in_full(author, init):
    author.write(PACK | {"install.sh": ASKING, "README.md": "```\n./install.sh a\n```\n"})
    code, output = init("--try")
    assert (code, "install.sh --all` installed 2 agents, in the global scope." in output) == (0, True)
    entry = find_setup(author.path).config.installer
    assert (entry.scope, entry.install[2:], entry.stdin) == ("global", ["--all"], "y\n")
    assert entry.also_writes == ["{target}/notes/**"]
    assert (entry.uninstall[2:], entry.dry_run[2:], entry.verify) == (
        ["--all", "--uninstall"],
        ["--all", "--dry-run"],
        None,
    )
    assert not (author.path / "notes").exists()
    checks = ["installer::fresh_install_loads_the_pack[global]", "installer::writes_stay_in_scope[global]"]
    run = author.qualify("FULL", *(f"--olympus-suite={check}" for check in checks))
    assert run.statuses == dict.fromkeys(checks, "PASS"), run


def test_roles_that_the_installer_generates_are_the_pack_and_its_pinned_release_is_mocked(author, init):
    script = """\
[ "$(codex --version)" = "codex-cli 0.145.0" ] || { echo wrong version; exit 1; }
mkdir -p .codex/agents
printf 'name = "r"\\ndescription = "d"\\ndeveloper_instructions = "Work."\\n' > .codex/agents/r.toml
"""
    skill = "---\nname: s\ndescription: d\n---\nWork.\n"
    author.write({"install.sh": script, "skills/s/SKILL.md": skill, "README.md": "It needs Codex CLI 0.145.0."})
    assert "the agents or roles that install.sh seems to generate" in init()[1]
    (author.path / "olympus.yaml").unlink()
    assert "installed 1 role, in the project scope" in init("--try")[1]
    config = find_setup(author.path).config
    assert (config.layout, config.files) == ("installed", {})
    assert config.installer.mocks["codex"][0].stdout == "codex-cli 0.145.0\n"


@pytest.mark.olympus_requires("curl")
def test_a_download_of_its_own_files_is_served(author, init):
    url = "https://raw.githubusercontent.com/someone/pack/main"
    script = f"# curl {url}/install.sh | sh\ncurl -fsS --create-dirs {url}/agents/a.md -o .opencode/agents/a.md\n"
    author.write({"agents/a.md": AGENT, "install.sh": script})
    assert "installed 1 agent, in the project scope" in init("--try")[1]
    assert find_setup(author.path).config.installer.downloads == [url.replace("main", "*")]


def test_the_project_is_tried_as_a_plain_argument(author, init):
    script = 'mkdir -p "${1:?}/.opencode" && cp -R "$(dirname "$0")/agents" "$1/.opencode"\n'
    author.write(PACK | {"install.sh": script})
    assert "installed 2 agents, in the project scope" in init("--try")[1]
    assert find_setup(author.path).config.installer.install[2:] == ["{target}"]


def test_an_installer_that_fails_stays_a_comment_and_cannot_write_to_the_checkout(author, init):
    author.write(PACK | {"install.sh": f"echo x > '{author.path}/agents/a.md' || {{ echo no luck >&2; exit 7; }}"})
    code, output = init("--try")
    assert (code, "exited with 7: no luck" in output) == (0, True)
    assert find_setup(author.path).config.installer in (None, [])
    assert (author.path / "agents/a.md").read_text() == AGENT


def test_nothing_is_tried_where_it_cannot_be_confined(author, init, monkeypatch):
    monkeypatch.setattr(trial, "can_confine", lambda: False)
    author.write(PACK | {"install.sh": f"touch '{author.path}/ran'"})
    code, output = init("--try")
    assert (code, "--try needs confinement" in output) == (4, True)
    assert not (author.path / "ran").exists()
    assert not (author.path / "olympus.yaml").exists()


@pytest.mark.olympus_requires("node")
def test_a_program_is_built_first_and_asked_for_every_agent(author, init, tmp_path, monkeypatch):
    npm = tmp_path / "bin/npm"
    npm.parent.mkdir()
    npm.write_text('#!/bin/sh\n[ "$1" = install ] || { mkdir dist; cp src/cli.ts dist/cli.js; }\n')
    npm.chmod(0o755)
    monkeypatch.setenv("PATH", str(npm.parent), prepend=":")
    program = """\
for (const name of process.argv[3].split(","))
  require("fs").cpSync(`${__dirname}/../agents/${name}.md`, `.opencode/agents/${name}.md`)
"""
    package = '{"name": "kit", "version": "1.0.0", "bin": "dist/cli.js", "scripts": {"build": "tsc"}}'
    readme = "```\nnpx kit --agents a,c\n```\n"
    author.write(PACK | {"agents/c.md": AGENT, "package.json": package, "src/cli.ts": program, "README.md": readme})
    assert "--agents a,b,c` installed 3 agents" in init("--try")[1]
    assert [command[1] for command in find_setup(author.path).config.prepare] == ["install", "run"]
    assert find_setup(author.path).config.package == "."
    assert not (author.path / "dist").exists()


def test_a_slow_installer_gets_a_longer_timeout(author, init, monkeypatch):
    monkeypatch.setattr(trial, "monotonic", iter([0, 20]).__next__)
    author.write(PACK | {"install.sh": 'mkdir .opencode; cp -R "$(dirname "$0")/agents" .opencode'})
    init("--try")
    assert find_setup(author.path).config.installer.timeout == 200


@pytest.mark.parametrize("option", ["", "--agent"])
def test_an_installer_that_serves_several_tools_is_given_a_runtimes_name(author, init, option):
    script = f"""\
[ -z "{option}" ] || shift
case $1 in
  opencode) mkdir -p .opencode && cp -R "$(dirname "$0")/agents" .opencode ;;
  *) exit 2 ;;
esac
"""
    author.write(PACK | {"install.sh": script})
    assert "installed 2 agents" in init("--try")[1]
    assert find_setup(author.path).config.installer.install[2:] == [*option.split(), "opencode"]


def test_a_script_that_only_writes_settings_does_not_take_the_packs_place(author, init):
    author.write(PACK | {"install.sh": "mkdir .codex && echo 'model = \"m\"' > .codex/config.toml"})
    assert "wrote only settings" in init("--try")[1]
    config = find_setup(author.path).config
    assert (config.layout, list(config.files)) == ("project", ["agents/*"])
    assert not config.installer


@pytest.mark.parametrize("condition", ['[ -d "$into" ]', 'mkdir "$into"'])
def test_an_installer_may_need_the_runtimes_config_folder_or_refuse_it(author, init, condition):
    script = f'into="$HOME/.config/opencode"\n{condition} || exit 1\ncp -R "$(dirname "$0")/agents" "$into"\n'
    author.write(PACK | {"install.sh": script})
    assert "installed 2 agents, in the global scope" in init("--try")[1]
    check = "installer::fresh_install_loads_the_pack[global]"
    assert author.qualify("FULL", f"--olympus-suite={check}").statuses == {check: "PASS"}


def test_a_script_is_called_as_a_guide_that_the_readme_names_calls_it(author, init):
    script = """\
# Only `update` takes --source.
[ "$*" = bootstrap ] && mkdir .opencode && cp -R "$(dirname "$0")/../agents" .opencode
"""
    guide = "```\nbash <extracted>/kit/flow.sh bootstrap\n```\n"
    author.write(PACK | {"kit/flow.sh": script, "kit/setup.md": guide, "README.md": "Follow `kit/setup.md`."})
    assert "kit/flow.sh bootstrap` installed 2 agents" in init("--try")[1]


@pytest.mark.olympus_requires("node")
def test_a_package_in_a_subfolder_is_found_and_needs_no_dependencies_that_its_install_does_not_use(author, init):
    package = '{"name": "kit", "bin": "kit.js", "dependencies": {"unused": "file:./absent.tgz"}}'
    script = """\
if (process.argv[2] !== "install-all") process.exit(2);
require("fs").cpSync(`${__dirname}/../agents`, ".opencode/agents", { recursive: true });
"""
    readme = "```\nnpx kit install a\nnpx kit install-all\n```\n"
    author.write(PACK | {"cli/package.json": package, "cli/kit.js": script, "README.md": readme})
    assert "cli/kit.js install-all` installed 2 agents" in init("--try")[1]
    assert not find_setup(author.path).config.prepare


PLUGIN_AND_SKILL = {
    "package.json": '{"name": "kit", "main": ".opencode/plugins/kit.js"}',
    ".opencode/plugins/kit.js": 'export default { id: "kit", setup() {} }\n',
    "skills/s/SKILL.md": "---\nname: s\ndescription: d\n---\nWork.\n",
    "install.sh": 'mkdir .agents && cp -R "$(dirname "$0")/skills" .agents\n',
    "README.md": 'Add `"plugin": ["kit"]` to opencode.json, or run install.sh for the skills alone.',
}


def test_an_installer_of_skills_need_not_bring_the_plugin_that_users_add_by_name(author, init):
    author.write(PLUGIN_AND_SKILL)
    assert "It leaves out the plugin" in init("--try")[1]
    check = "installer::fresh_install_loads_the_pack[project]"
    assert author.qualify("FULL", f"--olympus-suite={check}").statuses == {check: "PASS"}


@pytest.mark.parametrize(
    "change",
    [
        {"README.md": "Run install.sh."},
        {".opencode/plugins/other.js": 'export default { id: "other", setup() {} }\n'},
        {"install.sh": PLUGIN_AND_SKILL["install.sh"] + 'echo \'{"share": "disabled"}\' > opencode.json'},
    ],
    ids=["no other way to get it", "a plugin that is not the package's", "it sets OpenCode up too"],
)
def test_an_installer_that_may_have_forgotten_a_plugin_is_not_excused(author, init, change):
    author.write(PLUGIN_AND_SKILL | change)
    assert "installed 1 skill" in init("--try")[1]
    assert find_setup(author.path).config.installer.leaves_out == []


@pytest.mark.olympus_requires("node")
def test_an_installer_in_node_cannot_download_a_release_in_the_sources_place(author, init):
    with socket.create_server(("127.0.0.1", 0)) as releases:
        script = f"""\
require("net").connect({{ host: "localhost", family: 4, port: {releases.getsockname()[1]} }}, () => {{
  require("fs").cpSync(`${{__dirname}}/agents`, ".opencode/agents", {{ recursive: true }});
  process.exit();
}}).on("error", (error) => {{ console.error(error.message); process.exit(1); }});
"""
        package = '{"bin": "kit.js", "dependencies": {"unused": "file:./absent.tgz"}}'
        author.write(PACK | {"package.json": package, "kit.js": script})
        assert "kit.js` tried to download something" in init("--try")[1]


def test_the_likeliest_installers_failure_is_told_with_the_call_that_a_mock_refused(author, init):
    step = "mkdir .codex && echo 'model = \"m\"' > .codex/config.toml"
    author.write(PACK | {"install.sh": "codex app-server", "install-settings.sh": step})
    assert "install.sh` failed. A mock refused `codex app-server`" in init("--try")[1]
