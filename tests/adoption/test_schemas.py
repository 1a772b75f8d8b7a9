import json
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from pytest_olympus.cli import main
from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import load_yaml
from pytest_olympus.pack.config.model import Config

ROOT = Path(__file__).parents[2]


def faults(name, data):
    schema = json.loads((ROOT / "schemas" / f"{name}.json").read_bytes())
    Draft202012Validator.check_schema(schema)
    return [error.message for error in Draft202012Validator(schema).iter_errors(data)]


def loads(folder, text):
    (folder / "olympus.yaml").write_text(text, encoding="utf-8")
    try:
        load_yaml(folder / "olympus.yaml", Config)
    except InputError:
        return False
    return True


@pytest.mark.parametrize("name", ["config", "report"])
def test_the_committed_schema_is_what_the_command_prints(name, capsys):
    assert main(["schema", name]) == 0
    committed = (ROOT / "schemas" / f"{name}.json").read_text(encoding="utf-8")
    assert capsys.readouterr().out == committed, f"run: pytest-olympus schema {name} > schemas/{name}.json"


def test_the_schema_takes_our_own_config_and_the_manuals_examples(tmp_path):
    pages = [path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))]
    blocks = [block for page in pages for block in re.findall(r"^```yaml\n(.*?)^```", page, re.DOTALL | re.MULTILINE)]
    examples = [block for block in blocks if loads(tmp_path, block)]
    assert len(examples) > 5
    for text in ((ROOT / "olympus.yaml").read_text(encoding="utf-8"), *examples):
        assert faults("config", yaml.safe_load(text)) == [], text


@pytest.mark.parametrize(
    ("text", "is_valid"),
    [
        ("# only a comment", True),
        ("checks:\nexpect:\nsuites:\nfiles:", True),
        ("installer: {install: [sleep, 1], stdin: yes, env: {CI: true}, upgrade_from: [1.10]}", True),
        ("layuot: project", False),
        ("layout: home", False),
        ("prepare: npm run build", False),
        ("checks: [{name: a}]", False),
        ("timeout: 0", False),
        ("root:", False),
    ],
)
def test_the_schema_and_the_loader_agree(tmp_path, text, is_valid):
    assert loads(tmp_path, text) == is_valid
    assert (faults("config", yaml.safe_load(text)) == []) == is_valid


def test_the_report_schema_takes_a_real_report_and_no_made_up_verdict(author):
    report = author.write({".opencode/agents/a.md": "---\npermissions: {edit: deny}\n---\n"}).qualify("FAST").report
    assert report["verdict"] == "FAIL"
    assert faults("report", report) == []
    assert faults("report", report | {"verdict": "FINE"})
