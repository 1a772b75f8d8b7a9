"""The manual's examples work as they stand."""

import re
import shutil
from pathlib import Path

import pytest
import yaml

from pytest_olympus.formats.documents import load_yaml
from pytest_olympus.pack.config.model import Config
from pytest_olympus.traces.cases import read_case

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.olympus_requires("opencode>=2.2", "codex>=0.177")
@pytest.mark.timeout(600)
def test_the_python_examples_pass_on_the_olympus_pack(author):
    shutil.copytree(ROOT / "fixtures/olympus", author.path / "olympus", ignore=shutil.ignore_patterns("__pycache__"))
    config = yaml.safe_load((ROOT / "olympus.yaml").read_bytes())
    installers = [{key: each[key] for key in each if key != "upgrade_from"} for each in config["installer"]]
    files = {"olympus.yaml": yaml.safe_dump({"source": "olympus", "installer": installers, "rules": config["rules"]})}
    tests = set()
    for page in PAGES:
        module = f"test_{page.stem.replace('-', '_')}.py"
        for block in examples(page, "python"):
            name = "conftest.py" if block.startswith("# conftest.py") else module
            files[name] = f"{files.get(name, '')}\n{block}"
            tests |= {f"{name}::{test}" for test in re.findall(r"^def (test_\w+)", block, re.MULTILINE)}
    # One example looks at an earlier release.
    author.write(files | {"olympus/VERSION": "0.1.0\n"}).commit()
    author.git("tag", "v0.1.0")
    shutil.copy(ROOT / "fixtures/olympus/VERSION", author.path / "olympus")

    run = author.pytest("-rp", *(name for name in files if name.startswith("test_")))
    assert run.exit == 0, run
    assert set(re.findall(r"^PASSED (\S+::test_\w+)", run.stdout, re.MULTILINE)) == tests
    assert len(tests) > 10


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "yaml")], ids=lambda page: page.name)
def test_the_yaml_examples_are_valid(page, tmp_path):
    for block in examples(page, "yaml"):
        keys = yaml.safe_load(block).keys()
        if keys & {"repos", "jobs"}:  # another tool's file
            continue
        above = "installer:\n  install: [install]\n" if block.startswith("  ") else ""
        (file := tmp_path / "example.yaml").write_text(above + block, "utf-8")
        assert read_case(file) if "events" in keys else load_yaml(file, Config)
