"""The gate as its user sees it, with a remote in a folder and a host on loopback."""

import json
import shutil
import sys
import zipfile
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

from pytest_olympus.cli import main
from pytest_olympus.pack.config.digest import first_config_digest
from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.sandbox.folders import remove_folder, write_file
from pytest_olympus.sandbox.git import git
from pytest_olympus.sandbox.processes import process
from pytest_olympus.sandbox.project import GitProject

ROOT = Path(__file__).parents[3]
TOKEN = "a-token-for-tests"
AGENT = ".opencode/agents/lead.md"
NOTES = "## Installation\n\n    npx hive@1.0.0\n\n## Verify installation\n\n    npx hive@1.0.0 verify\n"
RELEASE = {"version": {"file": "VERSION"}, "profiles": ["FAST"]}
COPY = "import shutil, sys; shutil.copytree(sys.argv[1] + '/.opencode', '.opencode')"


class Outcome(NamedTuple):
    exit: int
    output: str

    @property
    def next(self):
        return self.output.splitlines()[-1].removeprefix("NEXT: ")


class Maintainer:
    def __init__(self, folder, capsys):
        self.capsys, self.folder, self.remote = capsys, folder, folder / "remote.git"
        self.project = GitProject.create(folder / "hive é", {".gitignore": "__pycache__\n"})
        self.git = self.project.git
        git(folder, "init", "--quiet", "--bare", self.remote)
        self.git("remote", "add", "origin", self.remote)

    def commit(self, files=(), **config):
        """A small pack at 1.0.0."""
        pack = {AGENT: "---\ndescription: Leads\nmode: primary\n---\nLead.\n", "VERSION": "1.0.0\n"}
        for name, text in (pack | {"olympus.yaml": yaml.dump({"release": RELEASE} | config)} | dict(files)).items():
            self.project.write(name, text)
        return self.project.commit()

    def push_tag(self, tag="v1.0.0"):
        self.git("tag", "--force", "--annotate", "--message", tag, tag)
        self.git("push", "--quiet", "--force", "origin", tag)

    def refs(self):
        return self.git("for-each-ref"), self.remote.exists() and git(self.remote, "for-each-ref")

    def gate(self, *args):
        before = self.refs()
        exit_code = main(["gate", *map(str, args)])
        assert self.refs() == before
        said = self.capsys.readouterr()
        assert TOKEN not in said.out + said.err
        return Outcome(exit_code, said.out + said.err)

    def archive(self, root, ref):
        file = self.folder / f"{root}.zip"
        self.git("archive", f"--prefix={root}/", f"--output={file}", ref)
        return file

    def bundle(self, name, *options):
        options = ("--olympus-profile=FAST", f"--olympus-evidence={self.folder / name}", *options)
        process.run([sys.executable, "-m", "pytest", *options], cwd=self.project.path, timeout=300)
        return self.folder / name


@pytest.fixture
def maintainer(tmp_path, capsys, monkeypatch, host):
    maintainer = Maintainer(tmp_path, capsys)
    monkeypatch.chdir(maintainer.project.path)
    monkeypatch.setenv("GITHUB_API_URL", host.url)
    monkeypatch.setenv("GH_TOKEN", TOKEN)
    return maintainer


def script(code, name="script"):
    return {"name": name, "run": ["{python}", "-c", code]}


def test_the_olympus_pack_goes_from_a_bad_tag_to_a_published_patch(maintainer, host):
    work, gate = maintainer.project.path, maintainer.gate
    for name in ("fixtures/olympus", "suites", "corpus"):
        shutil.copytree(ROOT / name, work / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "conftest.py", work)
    config = yaml.safe_load((ROOT / "olympus.yaml").read_text("utf-8"))
    config["release"]["profiles"] = ["FAST"]
    maintainer.project.write("olympus.yaml", yaml.dump(config, sort_keys=False))
    pack = work / "fixtures/olympus"
    shipped = (pack / "VERSION").read_text().strip()
    changelog = (pack / "CHANGELOG.md").read_text("utf-8")

    def commit_version(number, remark=""):
        (pack / "VERSION").write_text(f"{number}\n")
        (pack / "CHANGELOG.md").write_text(changelog.replace(shipped, number) + remark, "utf-8")
        return maintainer.project.commit()

    commit_version("9.0.0", "\nNote that v9.0.0 is not\nyet tagged.\n")
    warned = gate("candidate")
    assert (warned.exit, warned.next) == (1, "Commit a fix, and run this stage again. No tag is spent.")

    maintainer.push_tag("v9.0.0")
    failed = gate("tag", "v9.0.0")
    assert failed.exit == 1
    assert '"Note that v9.0.0 is not yet tagged." is false either before or after tagging' in failed.output
    assert failed.next.startswith("Keep v9.0.0 as it is. Advance the patch version to v9.0.1")

    commit_version("9.0.0")
    assert "FAIL     tag is free: v9.0.0 is spent" in gate("candidate").output

    patch = commit_version("9.0.1")
    candidate = gate("candidate")
    assert candidate.exit == 0, candidate.output
    assert candidate.next.startswith(f"Tag {patch[:12]} as v9.0.1")

    maintainer.push_tag("v9.0.1")
    for root, ref, said in [
        ("olympus-9.0.0", "v9.0.1", "the archive's root is olympus-9.0.0, which does not end in the tag v9.0.1"),
        ("olympus-9.0.1", "v9.0.0", "the archive holds the version 9.0.0, but the tag is v9.0.1"),
    ]:
        mismatched = gate("tag", "v9.0.1", "--archive", maintainer.archive(root, ref))
        assert (mismatched.exit, said in mismatched.output) == (1, True)
    host.on("/v9.0.1.zip", body=maintainer.archive("olympus-v9.0.1", "v9.0.1").read_bytes())
    passed = gate("tag", "v9.0.1", "--commit", patch, "--archive", f"{host.url}/v9.0.1.zip")
    assert "RELEASE GATE: tag v9.0.1 PASS" in passed.output
    assert "files installed from the archive and verified" in passed.output
    assert (passed.exit, host.tokens) == (0, [None])

    host.publish("v9.0.1", changelog.replace(shipped, "9.0.0"))
    host.publish("v9.0.1", changelog.replace(shipped, "9.0.1").replace("\n", "\r\n"))
    wrong = gate("published", "v9.0.1", "--repository", "o/hive")
    assert (wrong.exit, "this command names v9.0.0; use v9.0.1" in wrong.output) == (1, True)
    assert wrong.next.startswith("Edit the release's notes")
    right = gate("published", "v9.0.1", "--repository", "o/hive")
    assert (right.exit, right.next, host.tokens[-1]) == (
        0,
        "Nothing: the published notes of v9.0.1 hold.",
        f"Bearer {TOKEN}",
    )

    maintainer.project.commit("One more change")
    maintainer.push_tag("v9.0.1")
    moved = gate("tag", "v9.0.1")
    assert (moved.exit, "v9.0.1 has moved" in moved.output) == (1, True)
    assert git(maintainer.remote, "tag").split() == ["v9.0.0", "v9.0.1"]


def test_a_tag_that_only_the_remote_has_is_fetched_and_needs_a_witness(maintainer, monkeypatch, tmp_path):
    first = maintainer.commit({"notes.md": NOTES})
    maintainer.git("push", "--quiet", "origin", "main")
    git(tmp_path, "clone", "--quiet", "--branch=main", maintainer.remote, "other")
    tagged = maintainer.commit({"README.md": "More.\n"})
    maintainer.push_tag()
    maintainer.git = GitProject(tmp_path / "other").git
    maintainer.git("tag", "only-here")
    for setting in ("fetch.prune", "fetch.pruneTags"):
        maintainer.git("config", setting, "true")
    monkeypatch.chdir(tmp_path / "other")
    stage = ("published", "v1.0.0", "--notes", "notes.md")
    unwitnessed = maintainer.gate(*stage)
    assert (unwitnessed.exit, "give it with --commit" in unwitnessed.output) == (2, True)
    assert "v1.0.0 has moved" in maintainer.gate(*stage, "--commit", first).output
    assert maintainer.gate(*stage, "--commit", tagged[:7]).exit == 0
    git(maintainer.remote, "tag", "--delete", "v1.0.0")
    assert "v1.0.0 has been deleted from the remote" in maintainer.gate(*stage).output


def test_a_tag_that_moves_during_the_run_fails(maintainer):
    first = maintainer.commit()
    move = ["git", "-C", str(maintainer.remote), "update-ref", "refs/tags/v1.0.0", first]
    maintainer.commit(checks=[{"name": "move", "run": move}])
    maintainer.push_tag()
    maintainer.refs = lambda: None
    outcome = maintainer.gate("tag", "v1.0.0")
    assert (outcome.exit, "FAIL     tag afterwards: v1.0.0 has moved" in outcome.output) == (1, True)


def test_a_tag_on_a_commit_of_another_version_fails(maintainer):
    maintainer.commit()
    unpushed = maintainer.gate("tag", "v1.0.1")
    assert (unpushed.exit, unpushed.next) == (1, "Push the tag v1.0.1, and run this stage again.")
    maintainer.push_tag("v1.0.1")
    outcome = maintainer.gate("tag", "v1.0.1")
    assert (outcome.exit, "the commit's version is 1.0.0, but the tag is v1.0.1" in outcome.output) == (1, True)


def test_an_archive_with_the_right_version_and_other_files_fails(maintainer):
    maintainer.commit()
    maintainer.push_tag()
    maintainer.commit({AGENT: "Another prompt.\n"})
    outcome = maintainer.gate("tag", "v1.0.0", "--archive", maintainer.archive("hive-1.0.0", "HEAD"))
    assert (outcome.exit, f"changed: {AGENT}" in outcome.output) == (1, True)


@pytest.mark.parametrize(
    ("installer", "said"),
    [
        ({"install": ["{python}", "{source}/install.py", "{source}"]}, "a fresh install failed"),
        ({"install": ["{python}", "-c", ""]}, "the install leaves nothing that a runtime loads"),
        (
            {"install": ["{python}", "-c", COPY, "{source}"], "verify": ["{python}", "-c", "exit(3)"]},
            "verifying the install failed",
        ),
    ],
)
def test_an_install_that_would_fail_from_the_archive_fails_before_tagging(maintainer, installer, said):
    maintainer.commit({"install.py": COPY, ".gitattributes": "install.py export-ignore\n"}, installer=installer)
    outcome = maintainer.gate("candidate", "--bundles-only")
    assert (outcome.exit, said in outcome.output) == (1, True)


def test_a_document_that_the_archive_lacks_fails_before_tagging(maintainer):
    files = {"README.md": "Hive.\n", ".gitattributes": "README.md export-ignore\n"}
    maintainer.commit(files, release=RELEASE | {"docs": "README.md"})
    outcome = maintainer.gate("candidate")
    assert (outcome.exit, "FAIL     run FAST on the archive" in outcome.output) == (1, True)


def test_the_commit_is_qualified_whatever_the_working_tree_holds(maintainer):
    maintainer.commit(checks=[script("exit(1)")])
    maintainer.project.write("olympus.yaml", yaml.dump({"release": RELEASE}))
    refused = maintainer.gate("candidate")
    assert (refused.exit, "there are uncommitted changes" in refused.output) == (4, True)
    outcome = maintainer.gate("candidate", "HEAD")
    assert (outcome.exit, "checks::script" in outcome.output) == (1, True)


def test_a_check_that_needs_history_has_it_on_the_archive_and_sees_no_token(maintainer):
    suite = (
        "import os, pytest\n"
        "@pytest.mark.fast\n@pytest.mark.olympus_requires(ref='v1.0.0')\n"
        f"def test_history():\n    assert {TOKEN[::-1]!r}[::-1] not in os.environ.values()\n"
    )
    maintainer.commit({"suites/test_own.py": suite}, suites=["suites"])
    maintainer.push_tag()
    outcome = maintainer.gate("tag", "v1.0.0")
    assert outcome.exit == 0, outcome.output


def test_a_script_that_asks_git_passes_on_the_tag_as_it_did_before(maintainer):
    checks = [{"name": "clean", "profile": "FULL", "run": ["git", "diff", "--exit-code", "HEAD"]}]
    files = {"notes.txt": "Private.\n", ".gitattributes": "notes.txt export-ignore\n"}
    maintainer.commit(files, checks=checks, release=RELEASE | {"profiles": ["FULL"]})
    assert maintainer.gate("candidate").exit == 0
    maintainer.push_tag()
    outcome = maintainer.gate("tag", "v1.0.0")
    assert outcome.exit == 0, outcome.output


@pytest.mark.parametrize(("fails_if", "where"), [("not", "archive"), ("", "commit")])
def test_a_full_check_must_hold_on_both_archive_and_commit_before_tagging(maintainer, fails_if, where):
    checks = [script(f"import os; exit({fails_if} os.path.exists('notes.txt'))") | {"profile": "FULL"}]
    files = {"notes.txt": "Private.\n", ".gitattributes": "notes.txt export-ignore\n"}
    maintainer.commit(files, checks=checks, release=RELEASE | {"profiles": ["FULL"]})
    outcome = maintainer.gate("candidate")
    assert (outcome.exit, f"FAIL     run FULL on the {where}" in outcome.output) == (1, True)


@pytest.mark.parametrize(
    ("death", "said"),
    [("os._exit(0)", "the run left no finished report"), ("atexit.register(os._exit, 9)", "reported PASS, but")],
)
def test_a_run_that_dies_fails(maintainer, death, said):
    suite = f"import atexit, os, pytest\n@pytest.mark.fast\ndef test_dies():\n    {death}\n"
    maintainer.commit({"suites/test_own.py": suite}, suites=["suites"])
    outcome = maintainer.gate("candidate")
    assert (outcome.exit, said in outcome.output) == (1, True)
    assert outcome.next.startswith("Find out why the run died")


def test_a_required_profile_that_does_not_exist_fails(maintainer):
    maintainer.commit(release=RELEASE | {"profiles": ["NIGHTLY"]})
    outcome = maintainer.gate("candidate")
    assert (outcome.exit, "Unknown profile 'NIGHTLY'" in outcome.output) == (1, True)


def test_an_unreachable_remote_or_host_is_partial(maintainer, host):
    maintainer.commit()
    maintainer.push_tag()
    host.process_request = lambda request, _: request.close()
    outcomes = [
        maintainer.gate("published", "v1.0.0", "--repository", "o/hive"),
        maintainer.gate("tag", "v1.0.0", "--archive", f"{host.url}/a.zip"),
        maintainer.gate("tag", "v1.0.0", "--remote", host.url.replace("//", "//me:hunter2@")),
    ]
    for outcome in outcomes:
        assert (outcome.exit, "cannot be reached" in outcome.output, "hunter2" in outcome.output) == (2, True, False)


def test_shards_add_up_to_one_verdict_and_no_other_bundle_is_taken(maintainer, tmp_path):
    broken = tmp_path / "broken"
    checks = [script(f"import os; exit(os.path.exists({str(broken)!r}))")]
    maintainer.commit({"other/.opencode/agents/a.md": "Work.\n"}, checks=checks)
    first = maintainer.bundle("first", "--olympus-suite=agents", "--olympus-suite=release")
    second = maintainer.bundle("second", "--olympus-suite=checks")

    def gate(*bundles):
        return maintainer.gate("candidate", "HEAD", "--bundles-only", "--bundle", *bundles)

    def refusal(bundle):
        outcome = gate(first, second, bundle)
        assert outcome.exit == 1
        return outcome.output

    assert gate(first, second).exit == 0
    alone = gate(first)
    assert (alone.exit, "checks::script: in no run" in alone.output) == (2, True)

    broken.touch()
    assert "checks::script" in refusal(maintainer.bundle("failed", "--olympus-suite=checks"))
    broken.unlink()
    assert "there is no report.json" in refusal(tmp_path / "absent")
    shutil.copytree(second, tmp_path / "edited")
    (tmp_path / "edited/summary.md").write_text("All is well.")
    assert "changed: summary.md" in refusal(tmp_path / "edited")
    (tmp_path / "lax.yaml").write_text(yaml.dump({"checks": [script("")]}))
    assert "another olympus.yaml" in refusal(maintainer.bundle("lax", f"--olympus-config={tmp_path}/lax.yaml"))
    assert "for the folder other" in refusal(maintainer.bundle("other", "--olympus-source=other"))
    maintainer.project.write("VERSION", "1.0.1\n")
    assert "uncommitted changes" in refusal(maintainer.bundle("dirty"))
    maintainer.project.commit()
    assert "it is for the commit" in gate(first).output


def test_the_gate_takes_live_from_a_bundle_and_never_runs_it(maintainer):
    mark = maintainer.folder / "ran"
    suite = f"import pytest\n@pytest.mark.live\ndef test_paid():\n    open({str(mark)!r}, 'w').close()\n"
    config = {"live": {"url": "http://localhost", "max_tokens": 1}, "release": RELEASE | {"profiles": ["LIVE"]}}
    maintainer.commit({"suites/test_own.py": suite}, suites=["suites"], **config)

    without = maintainer.gate("candidate")
    assert (without.exit, "NOT RUN  LIVE from a bundle" in without.output, mark.exists()) == (2, True, False)
    assert maintainer.gate("candidate", "--bundle", maintainer.bundle("paid", "--olympus-profile=LIVE")).exit == 0


def test_a_required_platform_or_profile_with_no_evidence_is_not_run(maintainer):
    other = "darwin" if sys.platform == "win32" else "win32"
    release = RELEASE | {"profiles": ["FAST", "RUNTIME"], "platforms": [sys.platform, other]}
    maintainer.commit(release=release)
    outcome = maintainer.gate("candidate", "--bundles-only", "--bundle", maintainer.bundle("here"))
    assert outcome.exit == 2
    for line in (
        f"PASS     FAST on {sys.platform}",
        f"NOT RUN  FAST on {other}",
        f"NOT RUN  RUNTIME on {sys.platform}",
    ):
        assert line in outcome.output


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["candidate", "nowhere"], "the ref nowhere is not in this repository"),
        (["candidate", "--remote", "orign"], "Did you mean 'origin'?"),
        (["candidate", "--evidence", ".opencode"], "must be absent or empty"),
        (["tag", "v1 *"], "cannot be the name of a tag"),
        (["tag", "v1.0.0", "--archive", "absent.zip"], "no such file"),
        (["published", "v1.0.0"], "give --repository OWNER/NAME"),
    ],
)
def test_a_bad_option_is_one_message(maintainer, args, said):
    maintainer.commit()
    outcome = maintainer.gate(*args)
    assert (outcome.exit, said in outcome.output, len(outcome.output.splitlines())) == (4, True, 1)


def test_what_a_host_changes_in_an_archive_spends_no_tag(maintainer, put_in_lfs):
    stamp = "refs: $Format:%D$\nid: $Format:%h$\nend\n"
    maintainer.commit({"stamp.txt": stamp, ".gitattributes": "stamp.txt export-subst\n"})
    put_in_lfs(maintainer.project.path, ".opencode/logo.png", b"picture")
    maintainer.project.commit()
    maintainer.push_tag()
    by_host = {
        "stamp.txt": "refs: tag: v1.0.0, refs/pull/7/head\nid: 4f2a91c07\nend\n",
        ".opencode/logo.png": "picture",
    }

    def gate(changes):
        with zipfile.ZipFile(maintainer.archive("hive-1.0.0", "v1.0.0")) as plain:
            files = {name: plain.read(name) for name in plain.namelist()}
        with zipfile.ZipFile(maintainer.folder / "host.zip", "w") as changed:
            for name, content in files.items():
                changed.writestr(name, changes.get(name.removeprefix("hive-1.0.0/"), content))
        return maintainer.gate("tag", "v1.0.0", "--archive", maintainer.folder / "host.zip")

    assert gate(by_host).exit == 0
    pointers = gate({})
    assert (pointers.exit, "have the host include Git LFS objects" in pointers.output) == (2, True)
    for name, content in {"stamp.txt": "refs: \nid: \nthe end\n", ".opencode/logo.png": "another"}.items():
        other = gate(by_host | {name: content})
        assert (other.exit, f"changed: {name}" in other.output) == (1, True)
        assert other.next.endswith("The tag stays as it is.")
    assert "PASS     archive: made from the commit" in maintainer.gate("candidate", "--bundles-only").output


@pytest.mark.skipif(sys.platform == "win32", reason="stands in for ssh with sh")
def test_an_unknown_host_s_archive_is_not_taken_to_be_the_gate_s_own(maintainer, monkeypatch):
    maintainer.commit()
    maintainer.push_tag()
    maintainer.git("config", "ssh.variant", "simple")
    monkeypatch.setenv("GIT_SSH_COMMAND", """sh -c 'eval "git ${2#git-}"' -""")
    outcome = maintainer.gate("tag", "v1.0.0", "--bundles-only", "--remote", f"git.example.test:{maintainer.remote}")
    assert "PASS     remote tag" in outcome.output
    assert (outcome.exit, "NOT RUN  host's archive" in outcome.output) == (2, True)


def test_a_bundle_of_more_or_less_than_the_commit_is_refused(maintainer, put_in_lfs):
    def refusal(name):
        outcome = maintainer.gate("candidate", "--bundles-only", "--bundle", maintainer.bundle(name))
        assert outcome.exit == 1
        return outcome.output

    maintainer.commit({".gitignore": "mine.md\n", "docs/a.md": ""})
    mine = maintainer.project.write(".opencode/agents/mine.md", "---\ndescription: Mine\n---\nWork.\n")
    assert "the commit lacks .opencode/agents/mine.md" in refusal("ignored")
    mine.unlink()
    maintainer.git("sparse-checkout", "set", ".opencode")
    assert "made in a sparse checkout" in refusal("sparse")
    maintainer.git("sparse-checkout", "disable")
    put_in_lfs(maintainer.project.path, ".opencode/logo.png", b"picture")
    maintainer.project.commit()
    assert "Git LFS pointers in place of files: .opencode/logo.png" in refusal("pointer")


def as_the_first_release_made_it(folder, source):
    report = json.loads((folder / "report.json").read_bytes())
    del report["source"]["ignored"], report["source"]["sparse"]
    report["source"] |= {"dirty": False, "config": first_config_digest(find_setup(source).config)}
    old, new = (folder / "report.json").read_bytes(), json.dumps(report).encode()
    (folder / "report.json").write_bytes(new)
    sums = (folder / "SHA256SUMS").read_text().replace(sha256(old).hexdigest(), sha256(new).hexdigest())
    (folder / "SHA256SUMS").write_bytes(sums.encode())
    return folder


def test_a_bundle_of_the_first_release_is_taken_if_it_judged_just_the_commit(maintainer):
    maintainer.commit({".gitignore": "mine.md\n"})
    whole = as_the_first_release_made_it(maintainer.bundle("whole"), maintainer.project.path)
    maintainer.project.write(".opencode/agents/mine.md", "---\ndescription: Helps\nmode: subagent\n---\nHelp.\n")
    more = as_the_first_release_made_it(maintainer.bundle("more"), maintainer.project.path)
    assert maintainer.gate("candidate", "HEAD", "--bundles-only", "--bundle", whole).exit == 0
    outcome = maintainer.gate("candidate", "HEAD", "--bundles-only", "--bundle", more)
    assert (outcome.exit, "does not show that it judged the whole commit" in outcome.output) == (1, True)


def test_a_candidate_is_judged_with_its_submodules_and_told_that_the_archive_lacks_them(maintainer):
    shared = GitProject.create(maintainer.folder / "shared", {"b.md": "---\nmode: nonsense\n---\nWork.\n"})
    maintainer.git("-c", "protocol.file.allow=always", "submodule", "add", shared.path, ".opencode/agents/shared")
    maintainer.commit()
    outcome = maintainer.gate("candidate")
    assert "get nothing of these submodules: .opencode/agents/shared" in outcome.output
    assert (outcome.exit, "FAIL     run FAST on the commit" in outcome.output) == (1, True)
    maintainer.push_tag()
    outcome = maintainer.gate("tag", "v1.0.0")
    assert (outcome.exit, "FAIL     run FAST on the commit" in outcome.output) == (1, True)
    maintainer.git("submodule", "deinit", "--all")
    remove_folder(maintainer.project.path / ".git/modules")
    outcome = maintainer.gate("candidate")
    assert (outcome.exit, "NOT RUN  run FAST on the commit" in outcome.output) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="the program is a shell script")
def test_a_bundle_is_needed_for_each_required_version_of_a_runtime(maintainer, monkeypatch):
    suite = "import pytest\npytestmark = pytest.mark.full\n@pytest.mark.olympus_requires('codex')\ndef test_a(): pass\n"
    release = RELEASE | {"profiles": ["FULL"], "runtimes": {"codex": ["0.170", "0.177.4"]}}
    maintainer.commit({"suites/test_own.py": suite + "def test_b(): pass\n"}, suites=["suites"], release=release)
    monkeypatch.setenv("PATH", str(maintainer.folder), prepend=":")
    bundles = []
    for version in ("0.170.2", "0.177.4"):
        write_file(maintainer.folder, "codex", f"#!/bin/sh\necho codex-cli {version}\n").chmod(0o755)
        bundles.append(maintainer.bundle(version, "--olympus-profile=FULL"))
    one, both = (maintainer.gate("candidate", "--bundles-only", "--bundle", *bundles[:count]) for count in (1, 2))
    assert (one.exit, "NOT RUN  codex 0.177.4 on any platform" in one.output) == (2, True)
    assert (both.exit, "PASS     codex 0.170 on any platform: all 1 checks" in both.output) == (0, True)


@pytest.mark.parametrize(
    ("runtimes", "said"),
    [({"codx": [1]}, "is not one of"), ({"codex": ["latest"]}, "not a version"), ({"codex": [0.170]}, "olympus.yaml:")],
)
def test_a_required_version_that_could_be_misread_is_refused(maintainer, runtimes, said):
    maintainer.commit(release=RELEASE | {"runtimes": runtimes})
    outcome = maintainer.gate("candidate")
    assert (outcome.exit, said in outcome.output) == (4, True)
