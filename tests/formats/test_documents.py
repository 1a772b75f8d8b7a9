import pytest

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import load_yaml
from pytest_olympus.pack.config.model import Config


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("checks:\n- name: a\n  run: echo hi", ":3: checks[0].run: expected a list, got text"),
        ("checks:\n- name: a\n  run: [{python}, x]", ":3: checks[0].run[0]: expected text. Put quotes around"),
        ("checks:\n- name: a\n  run: [{source}/x]", "Put quotes around a value that starts with * or a brace"),
        ("accept:\n- code: a\n  file: *.md", "Put quotes around a value that starts with * or a brace"),
        ("checks:\n- name: a", ":2: checks[0]: missing the key `run`"),
        ("checks:\n\t- name: a", "Indent with spaces, not tabs."),
        ("root: a\nsource:\xa0b\ntimeout: 1", "no-break space"),
        ("source:\xa0b\ntimeout: 1", "no-break space"),
        ('source: "C:\\packs"', "write a backslash as"),
        ('source: "a\\0"', ":1: source: a value cannot hold a NUL character"),
        ("timeout: !!timestamp x", ":1: timeout: 'x' cannot be read"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, said):
    (tmp_path / "olympus.yaml").write_text(text, "utf-8")
    with pytest.raises(InputError) as raised:
        load_yaml(tmp_path / "olympus.yaml", Config)
    assert said in str(raised.value)


@pytest.mark.parametrize("text", ["", "# Nothing yet\n", "---\n", "\ufeff---\r\n# Nothing yet\r\n"])
def test_a_file_with_no_keys_gives_the_defaults(tmp_path, text):
    (tmp_path / "olympus.yaml").write_bytes(text.encode())
    assert load_yaml(tmp_path / "olympus.yaml", Config)[0] == Config()
