"""The manual's examples work as they stand, and so do those of release 0.1.0."""

import re
import shutil
from pathlib import Path

import pytest
import yaml

from pytest_olympus.formats.documents import load_yaml
from pytest_olympus.live.cases import Case as LiveCase
from pytest_olympus.pack.config.model import Config
from pytest_olympus.traces.cases import read_case

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# Their own tests follow these pages, on the packs that they describe.
WITH_A_PACK_OF_THEIR_OWN = ("tutorial.md", "recipes.md")
PAGES = [page for page in PAGES if page.name not in WITH_A_PACK_OF_THEIR_OWN]
PAGES += sorted(ROOT.glob("tests/compatibility/0.1.0/manual/*.md"))


def label(page):
    return re.sub(r"\W", "_", page.relative_to(ROOT).with_suffix("").as_posix())


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.olympus_requires("opencode>=2.2", "codex>=0.177")
@pytest.mark.timeout(600)
def test_the_python_examples_pass_on_the_olympus_pack(author):
    shutil.copytree(ROOT / "fixtures/olympus", author.path / "olympus", ignore=shutil.ignore_patterns("__pycache__"))
    config = yaml.safe_load((ROOT / "olympus.yaml").read_bytes())
    installers = [{key: each[key] for key in each if key != "upgrade_from"} for each in config["installer"]]
    files = {"olympus.yaml": yaml.safe_dump({"source": "olympus", "installer": installers, "rules": config["rules"]})}
    tests, seen = set(), set()
    for page in PAGES:
        for block in examples(page, "python"):
            if "@pytest.mark.live" in block:  # it needs a provider
                continue
            name = "conftest.py" if block.startswith("# conftest.py") else f"test_{label(page)}.py"
            # A block that stands on two pages runs once. Later blocks may need its imports.
            files[name] = f"{files.get(name, '')}\n{block}"
            if block not in seen:
                tests |= {f"{name}::{test}" for test in re.findall(r"^def (test_\w+)", block, re.MULTILINE)}
            seen.add(block)
    # One example looks at an earlier release.
    author.write(files | {"olympus/VERSION": "0.1.0\n"}).commit()
    author.git("tag", "v0.1.0")
    shutil.copy(ROOT / "fixtures/olympus/VERSION", author.path / "olympus")

    run = author.pytest("-rp", *sorted(tests))
    assert run.exit == 0, run
    assert set(re.findall(r"^PASSED (\S+::test_\w+)", run.stdout, re.MULTILINE)) == tests
    assert len(tests) > 10


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "yaml")], ids=label)
def test_the_yaml_examples_are_valid(page, tmp_path):
    for block in examples(page, "yaml"):
        keys = yaml.safe_load(block).keys()
        if keys & {"repos", "jobs"}:  # another tool's file
            continue
        above = "installer:\n  install: [install]\n" if block.startswith("  ") else ""
        (file := tmp_path / "example.yaml").write_text(above + block, "utf-8")
        if "events" in keys:
            assert read_case(file)
        else:
            assert load_yaml(file, LiveCase if "prompt" in keys else Config)
