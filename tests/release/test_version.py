import pytest

from pytest_olympus.errors import InputError
from pytest_olympus.formats.documents import load_yaml
from pytest_olympus.pack.config.release import Release, VersionSource
from pytest_olympus.release.version import Version, next_patch, read_version


def read(folder, file, text, **place):
    (folder / "VERSION").write_text("1.10\n")
    (folder / file).write_bytes(text.encode() if isinstance(text, str) else text)
    return read_version(folder, Release([VersionSource("VERSION"), VersionSource(file, **place)]))


SOURCES = [
    ("TAG", "\ufeffvN\r\n", {}, 1),
    ("package.json", '{\n"tools": [\n{"version": "N"}]}', {"key": "tools.0.version"}, 3),
    ("pyproject.toml", "[project]\r\nversion = N\r\n", {"key": "project.version"}, 2),
    ("pack.yaml", "name: é\nversion: N\n", {"key": "version"}, 2),
    ("install.py", 'A = "1.10"\r\n\r\nB = "N"\r\n', {"pattern": '"(.+)"$'}, 3),
]


@pytest.mark.parametrize(("file", "text", "place", "line"), SOURCES)
def test_each_kind_of_source_is_read_as_typed_and_compared(tmp_path, file, text, place, line):
    assert read(tmp_path, file, text.replace("N", "1.10"), **place) == (Version("1.10", "v{version}"), [])
    _, [finding] = read(tmp_path, file, text.replace("N", "1.1"), **place)
    assert str(finding) == (
        f"{file}:{line}: the version is 1.1 here but 1.10 in VERSION; make them the same [release-version-mismatch]"
    )


@pytest.mark.parametrize(
    ("file", "text", "place", "said"),
    [
        ("a.json", '{"version": "1.10"}', {}, "say with `key` or `pattern`"),
        ("a.json", '{"verison": "1.10"}', {"key": "version"}, "Did you mean 'verison'?"),
        ("a.json", '{"version": }', {"key": "version"}, "not valid JSON: Expecting value: line 1"),
        ("a.json", "[" * 100_000, {"key": "version"}, "not valid JSON"),
        ("a.yaml", "[" * 100 + "]" * 100, {"key": "version"}, "nested deeper"),
        ("a.toml", "version = true", {"key": "version"}, "is not a version"),
        ("a.ini", "version = 1.10", {"key": "version"}, "use `pattern`"),
        ("a.py", "", {"pattern": "V = (.+)"}, "nothing matches"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_source_without_a_version_says_why(tmp_path, file, text, place, said):
    _, [finding] = read(tmp_path, file, text, **place)
    assert (finding.code, finding.file) == ("release-version-missing", file)
    assert said in finding.message


def test_a_source_in_utf16_is_named_as_such(tmp_path):
    _, [finding] = read(tmp_path, "TAG", "1.10".encode("utf-16"))
    assert str(finding) == "TAG:1: the file is not UTF-8; save it as UTF-8 [release-file-unreadable]"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("version: {file: a, pattern: '('}", "not a regular expression"),
        ("version: {file: a, pattern: 'v.+'}", "exactly one group"),
        ("version: {file: a, key: b, pattern: '(c)'}", "not both"),
        ("version: {file: a}\ntag: stable", "must hold {version} once"),
    ],
)
def test_a_release_key_that_cannot_work_is_refused(tmp_path, text, said):
    (tmp_path / "release.yaml").write_text(text)
    with pytest.raises(InputError, match=r"release\.yaml:1") as refusal:
        load_yaml(tmp_path / "release.yaml", Release)
    assert said in str(refusal.value)


@pytest.mark.parametrize(
    ("failed", "following"), [("1.2.9", "v1.2.10"), ("1.2", "v1.2.1"), ("1.2.3-rc.1+b7", "v1.2.3-rc.2")]
)
def test_the_next_patch_follows_the_failed_version(failed, following):
    assert next_patch(f"v{failed}") == following
