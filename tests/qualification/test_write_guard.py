import pytest

SAME_SIZE = (
    "s = os.stat('data.txt'); open('data.txt', 'w').write('b'); os.utime('data.txt', ns=(s.st_atime_ns, s.st_mtime_ns))"
)


def qualify(author, write, *args, in_git=True):
    author.write_suite(f"@pytest.mark.fast\ndef test_writes():\n    {write}")
    author.write({"data.txt": "a", ".gitignore": "build/\n.opencode/\n", "build/out": "a"})
    if in_git:
        author.commit()
    return author.qualify("FAST", *args)


@pytest.mark.parametrize(
    ("write", "file", "args"),
    [
        (SAME_SIZE, "data.txt", []),
        (SAME_SIZE, "data.txt", ["-n2"]),
        ("open('data.txt', 'w').write('b'); open('data.txt', 'w').write('a')", "data.txt", []),
        ("open('new.txt', 'w').close()", "new.txt", []),
        ("os.remove('data.txt')", "data.txt", []),
        ("os.system('git rm -q --cached data.txt')", "data.txt", []),
        ("open('.opencode/agents/a.md', 'a').write('More.')", ".opencode/agents/a.md", []),
    ],
)
def test_a_check_that_writes_to_the_checkout_fails_the_run(author, write, file, args):
    run = qualify(author, write, *args)
    (finding,) = run.check("run::source_unchanged")["findings"]
    assert (run.exit, finding["code"], finding["file"]) == (1, "source-changed", file)


def test_the_guard_names_the_check_and_works_outside_git(author):
    run = qualify(author, SAME_SIZE, in_git=False)
    assert "own::writes" in run.check("run::source_unchanged")["reason"]


def test_ignored_files_may_be_written_and_a_run_leaves_the_checkout_clean(author):
    run = qualify(author, "open('build/out', 'w').write('b')")
    assert (run.exit, run.report["source"]["ignored"]) == (0, [".opencode/agents/a.md"])
    assert ".olympus" not in author.git("status", "--porcelain")
