import pytest

from pytest_olympus.cli import main


@pytest.fixture
def init(author, monkeypatch, capsys):
    """Runs `init` in the author's checkout, and gives its exit code and output."""

    def run(*args):
        monkeypatch.chdir(author.path)
        code = main(["init", *args])
        captured = capsys.readouterr()
        return code, captured.out + captured.err

    return run
