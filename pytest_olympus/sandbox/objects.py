"""GitPython, kept from the user's environment. It takes 0.1 s to import, so nothing in FAST imports this module."""

from __future__ import annotations

import io
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from pytest_olympus.errors import NotRun
from pytest_olympus.sandbox.environment import unmocked_path
from pytest_olympus.sandbox.git import git_folder_of, hermetic_environment

_DEADLINE = 100


@contextmanager
def _without_the_users_variables() -> Iterator[None]:
    """As it is imported, GitPython runs `git version`; and it looks for a repository where GIT_DIR says."""
    saved, allowed = dict(os.environ), hermetic_environment()
    try:
        for name in saved.keys() - allowed.keys():
            del os.environ[name]
        os.environ.update(allowed)
        yield
    finally:
        os.environ.update(saved)
        for name in allowed.keys() - saved.keys():
            del os.environ[name]


if shutil.which("git", path=unmocked_path()) is None:
    raise NotRun("git is not on PATH")
with _without_the_users_variables():
    from git import Commit, Git, GitCommandError, IndexFile, Repo


class _HermeticGit(Git):
    def execute(  # type: ignore[override]
        self,
        command: Sequence[str],
        istream: IO[bytes] | int | None = None,
        with_extended_output: bool = False,
        with_exceptions: bool = True,
        as_process: bool = False,
        output_stream: IO[bytes] | None = None,
        stdout_as_string: bool = True,
        universal_newlines: bool = False,
        env: Mapping[str, str] | None = None,
        strip_newline_in_stdout: bool = True,
        kill_after_timeout: float | None = None,
        **_: object,
    ) -> Any:
        """GitPython's own method starts from all of os.environ, and has no way to leave a variable out."""
        options: dict[str, Any] = {
            "cwd": self.working_dir,
            "env": {**hermetic_environment(), **self.environment(), **(env or {})},
            "stdin": istream or subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        }
        if as_process:
            return self.AutoInterrupt(subprocess.Popen(command, text=universal_newlines, **options), command)
        done = subprocess.run(command, timeout=kill_after_timeout or _DEADLINE, **options)
        if done.returncode and with_exceptions:
            raise GitCommandError(list(command), done.returncode, done.stderr, done.stdout)
        output = done.stdout
        if output_stream:
            output_stream.write(output)
            output = b""
        if strip_newline_in_stdout:
            output = output.removesuffix(b"\n")
        if stdout_as_string:
            output = os.fsdecode(output)
        if with_extended_output:
            return done.returncode, output, os.fsdecode(done.stderr).removesuffix("\n")
        return output

    # GitPython keeps two `git cat-file` processes until the repository is closed. Here each ends with its answer.

    def get_object_header(self, ref: str | bytes) -> tuple[str, str, int]:
        try:
            return super().get_object_header(ref)
        finally:
            self.clear_cache()

    def stream_object_data(self, ref: str | bytes) -> tuple[str, str, int, Any]:
        try:
            name, kind, size, stream = super().stream_object_data(ref)
            return name, kind, size, io.BytesIO(stream.read())
        finally:
            self.clear_cache()


class _IndexWithoutHooks(IndexFile):
    def commit(self, *args: Any, **options: Any) -> Commit:
        """GitPython would run the hooks itself, with all of os.environ, and take the author from there too."""
        options["skip_hooks"] = True
        with _without_the_users_variables():
            return super().commit(*args, **options)


class _HermeticRepo(Repo):
    GitCommandWrapperType = _HermeticGit

    @property
    def index(self) -> IndexFile:
        return _IndexWithoutHooks(self)


def open_repository(work_tree: Path) -> Repo:
    """Raises GitError unless the user's own Git would open the repository.

    GitPython 3.2 finds no refs in a reftable and no objects in a SHA-256 repository. A user's repository may be
    either, so read it with `blob_at`, and its refs with `history.resolve`.
    """
    git_folder = git_folder_of(work_tree)
    with _without_the_users_variables():
        repo = _HermeticRepo(work_tree, expand_vars=False)
    # The user's `safe.directory` entries, which Git has just honoured, are not in reach from here.
    repo.git.update_environment(GIT_DIR=str(git_folder), GIT_WORK_TREE=str(work_tree.absolute()))
    repo.git.update_environment(GIT_NO_LAZY_FETCH="1", GIT_OPTIONAL_LOCKS="0")
    return repo


def blob_at(repo: Repo, commit: str, name: str) -> bytes | None:
    """A file's content as the commit has it, or None if there is no such file."""
    try:
        content: bytes = repo.git.cat_file(
            "blob", f"{commit}:{name}", stdout_as_string=False, strip_newline_in_stdout=False
        )
    except GitCommandError:
        return None
    return content
