"""Judges a pack's generated files. Which files those are is learned by watching `render.write`."""

from __future__ import annotations

import os
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pytest_olympus.adapters import adapters
from pytest_olympus.errors import PackFault
from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes
from pytest_olympus.installers.commands import run_in_source
from pytest_olympus.installers.copies import source_copy, written_in
from pytest_olympus.installers.mirror import Mirror, remove
from pytest_olympus.installers.refusals import describe_stray, require_network, stray_writes
from pytest_olympus.pack.model import Pack
from pytest_olympus.sandbox.git import GitError, query, repository_of
from pytest_olympus.sandbox.home import Home
from pytest_olympus.sandbox.processes.process import Result
from pytest_olympus.sandbox.snapshot import Change, Entry

_MOST_PROBES = 40
_MOST_SAMPLES = 12
_LONG_AGO = 10**9
# All sorts of files lie side by side in these.


class Renderer:
    """The pack's render commands, in a copy of its source."""

    def __init__(self, pack: Pack, copy: Mirror, home: Home) -> None:
        assert pack.setup.config.render
        self.pack, self.copy, self.render = pack, copy, pack.setup.config.render
        self._home = home

    def run(self, command: Sequence[str] | None) -> Result:
        assert command
        setup = self.pack.setup
        result = run_in_source(command, self.copy.folder, self._home, setup.config.timeout / 2, copy_of=setup.source)
        if strays := stray_writes(result):
            message = f"a render command {describe_stray(strays[0])}: {result.describe()}"
            finding = codes.RENDER_OUTSIDE.error(message, strays[0])
            raise PackFault(str(finding), finding)
        return result.check() if result.timed_out else result

    def write(self) -> list[str]:
        """Render, and list the files that are no longer as they were copied."""
        result = self.run(self.render.write)
        require_network(result, "`render.write`")
        if result.exit:
            raise _fault(f"`render.write` failed: {result.describe()}")
        return self._less_ignored([name for name in written_in(self.copy) if not self._is_folder(name)])

    def now(self, name: str) -> bytes | None:
        path = self.copy.folder / name
        return os.fsencode(os.readlink(path)) if path.is_symlink() else path.read_bytes() if path.is_file() else None

    def saved(self, name: str) -> bytes | None:
        if (original := self.copy.plan.get(name)) is None:
            return None
        return os.fsencode(original.value) if original.kind == "link" else Path(original.value).read_bytes()

    def outputs(self) -> set[str]:
        """A renderer may write only what has changed, so files are also taken away, to see which come back."""
        found = {name for name in self.write() if self.now(name) is not None}
        declared = [file.name for file in self.pack.files if file.name in self.copy.plan and file.name not in found]
        found |= self._come_back(declared) or set()
        # Some of the pack's files may be the renderer's input, without which it makes nothing.
        found |= self._probe(name for name in declared if name not in found)
        if not found:
            rest = (name for name, original in self.copy.plan.items() if original.kind == "file")
            found = self._probe(name for name in rest if not name.startswith(".git/") and name not in declared)
        self.copy.restore()
        if not found:
            raise _fault("`render.write` writes no file, even when files are taken away")
        return found

    def _probe(self, names: Iterable[str]) -> set[str]:
        """Folder by folder, and file by file where the renderer cannot do without a folder."""
        folders = defaultdict(list)
        for name in names:
            folders[tuple(name.split("/")[:-1][:2])].append(name)
        found: set[str] = set()
        pending = list(folders.values())
        for _ in range(_MOST_PROBES):
            if not pending:
                break
            back = self._come_back(group := pending.pop(0))
            found |= back or set()
            if back is None and len(group) > 1:
                pending += ([name] for name in group)
        return found

    def _come_back(self, names: Sequence[str]) -> set[str] | None:
        """None if the renderer fails without them."""
        if not names:
            return set()
        self.copy.restore()
        for name in names:
            remove(self.copy.folder / name)
        return None if self.run(self.render.write).exit else {name for name in names if self.now(name) is not None}

    def _is_folder(self, name: str) -> bool:
        path = self.copy.folder / name
        was_folder = name in self.copy.plan and self.copy.plan[name].kind == "folder"
        return was_folder or (path.is_dir() and not path.is_symlink())

    def _less_ignored(self, names: list[str]) -> list[str]:
        """What Git ignores and the copy lacks is the renderer's own: a log, a cache or a build."""
        new = [name for name in names if name not in self.copy.plan]
        ignored: set[str] = set()
        if new and repository_of(self.pack.source):
            with suppress(GitError):  # it exits with 1 if none is ignored
                listing = query(self.pack.source, "check-ignore", "-z", "--stdin", stdin=os.fsencode("\0".join(new)))
                ignored = set(listing.split("\0"))
        return [name for name in names if name not in ignored]


def judge(scenario: Callable[[Renderer], Iterable[Finding]], pack: Pack, scratch: Path, work: Path) -> list[Finding]:
    with source_copy(pack.setup, scratch) as copy:
        return list(scenario(Renderer(pack, copy, Home.create(work))))


def outputs_are_current(renderer: Renderer) -> Iterator[Finding]:
    """Line ends do not count, since Git may have changed them in the checkout."""
    for name in renderer.outputs():
        # `make` would leave an output alone that was edited by hand, since it is then the newer file.
        if (path := renderer.copy.folder / name).is_file() and not path.is_symlink():
            os.utime(path, (_LONG_AGO, _LONG_AGO))
    for name in renderer.write():
        saved, now = _with_lf(renderer.saved(name)), _with_lf(renderer.now(name))
        if saved is None:
            yield codes.RENDER_MISSING.error("the renderer writes this file, and the source lacks it", name)
        elif now is None:
            yield codes.RENDER_STRAY.error("the renderer removes this file. Render, and commit the result", name)
        elif saved != now:
            yield codes.RENDER_DRIFT.error(f"rendering would change it:\n{_difference(name, saved, now)}", name)


def no_stray_outputs(renderer: Renderer) -> Iterator[Finding]:
    outputs = renderer.outputs()
    shapes = {file.name: _shape(file.dest) for file in renderer.pack.files}
    generated = Counter(shape for name, shape in shapes.items() if shape and name in outputs)
    strays = {name: shape for name, shape in shapes.items() if shape in generated and name not in outputs}
    by_hand = Counter(strays.values())
    for name, shape in strays.items():
        assert shape
        report = codes.RENDER_STRAY.error if by_hand[shape] <= generated[shape] else codes.RENDER_STRAY.warning
        yield report("it lies among generated files, but the renderer does not write it. Remove or `accept` it", name)


def twice_changes_nothing(renderer: Renderer) -> Iterator[Finding]:
    outputs = renderer.outputs()
    first = {name: renderer.now(name) for name in outputs.union(renderer.write())}
    for name in sorted({*first, *renderer.write()}):
        before, now = first[name] if name in first else renderer.saved(name), renderer.now(name)
        if before != now:
            yield codes.RENDER_UNSTABLE.error(f"a second render changes it:\n{_difference(name, before, now)}", name)


def check_notices_damage(renderer: Renderer) -> Iterator[Finding]:
    samples = sorted(renderer.outputs())
    if len(samples) > _MOST_SAMPLES:
        samples = list({posixpath.dirname(name): name for name in samples}.values())
    renderer.write()
    if (result := renderer.run(renderer.render.check)).exit:
        raise _fault(f"`render.check` fails straight after a render: {result.describe()}")
    for name in samples[:: -(-len(samples) // _MOST_SAMPLES)]:
        path, rendered = renderer.copy.folder / name, renderer.now(name)
        if rendered is None or path.is_symlink():
            continue
        mode = path.stat().st_mode
        for how, damaged in (("edited", rendered + b"\nedited by hand\n"), ("removed", None)):
            remove(path)
            if damaged:
                path.write_bytes(damaged)
            result = renderer.run(renderer.render.check)
            if renderer.now(name) != damaged:
                message = f"`render.check` wrote this output once it was {how}: {result.describe()}"
                yield codes.RENDER_CHECK_WRITES.error(message, name)
            elif result.exit == 0:
                # In a file that is only partly generated, an edit to the rest is no drift.
                renderer.run(renderer.render.write)
                if renderer.now(name) != damaged:
                    message = f"`render.check` passes with this output {how}: {result.describe()}"
                    yield codes.RENDER_CHECK_BLIND.error(message, name)
        remove(path)
        path.write_bytes(rendered)
        path.chmod(mode)


def _shape(dest: str) -> tuple[str, str] | None:
    """Files of one shape are siblings: in one folder with one suffix, or the skills of one folder."""
    folder, name = posixpath.split(dest)
    if name == "SKILL.md":
        return posixpath.dirname(folder), name
    return None if _is_mixed(folder) else (folder, posixpath.splitext(name)[1])


def _with_lf(content: bytes | None) -> bytes | None:
    return content and content.replace(b"\r\n", b"\n")


def _difference(name: str, before: bytes | None, after: bytes | None) -> str:
    old, new = (None if each is None else Entry("file", 0, each.hex(), each) for each in (before, after))
    return str(Change(name, old, new))


def _fault(message: str) -> PackFault:
    finding = codes.RENDER_FAILED.error(message)
    return PackFault(str(finding), finding)


def _is_mixed(folder: str) -> bool:
    """The root and the runtimes' config folders hold files of many kinds, some of them written by hand."""
    return not folder or any(folder in (adapter.project_folder, adapter.home_folder) for adapter in adapters())
