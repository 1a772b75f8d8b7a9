import pytest

from pytest_olympus.adoption.checkout import Checkout
from pytest_olympus.adoption.installer import guess_installer
from pytest_olympus.adoption.programs import installer_programs
from pytest_olympus.errors import NotRun
from pytest_olympus.installers.scenarios import fresh, upgrade
from pytest_olympus.sandbox.tools import check_tool

RAW = "https://raw.example.invalid/ann/kit"
REPOSITORY = "https://forge.example.invalid/ann/kit"
EACH_FILE = 'for f in $(cd "$1" && find .opencode -type f); do mkdir -p "$(dirname $f)"; {} || exit; done'
FROM_TEMP = ' && cp -R "$TMPDIR"/kit-main/.opencode .'


def job_for(toy, script, downloads=(f"{RAW}/*", REPOSITORY), **keys):
    return toy.shell_job(script, downloads=list(downloads), **keys)


@pytest.mark.parametrize(
    ("program", "script"),
    [
        ("curl", EACH_FILE.format(f"curl --proto =https -fsSL {RAW}/refs/heads/main/$f -o $f")),
        ("wget", EACH_FILE.format(f"wget -q -O $f {REPOSITORY}/raw/main/$f")),
        ("tar", f'curl -fsSL {REPOSITORY}/archive/refs/heads/main.tar.gz | tar xz -C "$TMPDIR"' + FROM_TEMP),
        ("unzip", f'(cd "$TMPDIR" && curl -fsSLO {REPOSITORY}/archive/main.zip && unzip -q main.zip)' + FROM_TEMP),
        ("git", f'git clone -q --depth 1 -b main {REPOSITORY}.git "$TMPDIR/kit-main"' + FROM_TEMP),
    ],
    ids=["curl", "wget", "tar", "zip", "git"],
)
def test_an_installer_downloads_the_source_as_it_is_saved(toy, program, script):
    check_tool(program)
    toy.commit()
    toy.write({".opencode/agents/uncommitted.md": "---\ndescription: Is new.\n---\nHelp.\n"})
    assert toy.play(fresh.loads_the_pack, job_for(toy, script)) == []


def test_a_ref_is_served_as_it_was(toy):
    toy.commit(tag="v1")
    toy.write({".opencode/agents/later.md": "---\ndescription: Is new.\n---\nHelp.\n"})
    script = f"curl -fsSL {REPOSITORY}/archive/v1.tar.gz | tar xz kit-1/.opencode && mv kit-1/.opencode ."
    [error] = toy.errors(fresh.loads_the_pack, job_for(toy, script, [{"url": REPOSITORY, "ref": "v1"}]))
    assert error.file == ".opencode/agents/later.md"


def test_a_clone_of_an_earlier_release_can_be_pulled(toy):
    script = f"""if [ -d .kit ]; then git -C .kit pull -q --ff-only; else git clone -q {REPOSITORY} .kit; fi &&
        rm -rf .opencode && cp -R .kit/.opencode ."""
    job = job_for(toy, script, upgrade_from=[{"path": "earlier"}])
    assert toy.errors(upgrade.equals_a_fresh_install, job) == []


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        (f"{RAW}/main/absent.md", "404"),
        (f"--path-as-is {RAW}/main/../../../earlier/install.py", "404"),
        (f"{REPOSITORY}-other/install.py", "`downloads`"),
    ],
)
def test_nothing_else_is_served(toy, url, shown):
    [error] = toy.errors(fresh.loads_the_pack, job_for(toy, f"curl -fsSL {url}"))
    assert error.code == "installer-failed"
    assert shown in error.message


def test_init_proposes_the_addresses_of_the_packs_own_repository(toy):
    script = """# curl -fsSL https://raw.githubusercontent.com/ann/kit/main/install.sh | sh
REPO="${KIT_REPO:-ann/kit}"
curl -fsSL "https://raw.githubusercontent.com/${REPO}/$BRANCH/list.txt"
git clone https://github.com/$REPO.git
git clone https://github.com/bob/tool.git
"""
    toy.write({"install.sh": script})
    checkout = Checkout(toy.source)
    assert guess_installer(checkout, installer_programs(checkout, ".")[0]).downloads == [
        "https://raw.githubusercontent.com/ann/kit/*",
        "https://github.com/ann/kit",
    ]


@pytest.mark.parametrize(
    ("said", "code"), [("URLError: <urlopen error [Errno 0] Error>", 1), ("TypeError: fetch failed", 0)]
)
def test_a_download_that_is_not_served_and_fails_is_not_the_packs_fault(toy, said, code):
    job = job_for(toy, f"echo '{said}' >&2; exit {code}")
    for scenario in (fresh.loads_the_pack, fresh.is_idempotent):
        with pytest.raises(NotRun, match="install from a folder"):
            toy.play(scenario, job)
