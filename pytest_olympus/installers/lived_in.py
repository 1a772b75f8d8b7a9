"""A home and a project that someone lives in, and the one rule for them.

After any command, all that the user had is still there, added to, or backed up. Logins and history stay in place.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from pytest_olympus.adapters import adapters
from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes, user
from pytest_olympus.installers.belongings import COMMON_PLACES, MARK, OF_ANY_USER, Belonging, Need, json_text
from pytest_olympus.installers.footprint import Footprint, footprint_of, plain_copies, trial_install
from pytest_olympus.installers.parts import parts_of
from pytest_olympus.installers.stage import Stage, name_of
from pytest_olympus.installers.step import Step
from pytest_olympus.installers.tables import Settings, holds_settings, listing, read_settings, settings_in, unmet
from pytest_olympus.installers.user import Work
from pytest_olympus.sandbox.folders import write_file

_INSTALLERS_RECORD = re.compile(r"install|manifest|version|receipt|state|backup|generated", re.IGNORECASE)


def belongings(stage: Stage) -> list[Belonging]:
    """A file at the place of one of the pack's own is left out: that conflict has its own scenario."""
    footprint = footprint_of(stage.job)
    found = list(OF_ANY_USER)
    for adapter in adapters():
        found += adapter.installing.belongings()
    for place in user.notes(stage, footprint):
        found.append(Belonging(place, f"{MARK}\n"))
    for place in (*user.neighbours(stage, footprint), *user.shared_places(stage, footprint)):
        found.append(Belonging(place, user.own_content(Work(place)).decode(), Need.READ))
    for place in _namesakes(stage):
        found.append(Belonging(place, _text_for(place)))
    by_place: dict[str, Belonging] = {}
    for each in found:
        piece = footprint.pieces.get(each.place)
        if piece is None or piece.shared:
            by_place.setdefault(each.place, each)
    return list(by_place.values())


def _namesakes(stage: Stage) -> Iterator[str]:
    """The places at which a fresh install adds a file, and a user may have one already.

    In the user's folders that goes for all that it copies, and for the prose, scripts and workflows that it makes up.
    """
    users_folders = {posixpath.dirname(each.place) for each in OF_ANY_USER if each.place.startswith("project/")}
    copies = set(plain_copies(stage))
    for change in trial_install(stage.job)[1].changes:
        if change.before or not change.after or change.after.kind == "folder":
            continue
        place = change.path
        is_among_the_users = posixpath.dirname(place) in users_folders
        if place in COMMON_PLACES or (is_among_the_users and (place in copies or _could_be_the_users(place))):
            yield place


def _could_be_the_users(place: str) -> bool:
    name = posixpath.basename(place)
    if name.startswith(".") or _INSTALLERS_RECORD.search(name):
        return False
    return name.endswith((".md", ".sh", ".py", ".js", ".ts", ".ps1")) or place.startswith("project/.github/workflows/")


def _text_for(place: str) -> str:
    if place.endswith(".toml"):
        return f'note = "{MARK}"\n'
    if holds_settings(place):
        return json_text({"note": MARK})
    return f"# {MARK}\n"


def move_in(stage: Stage, things: Iterable[Belonging]) -> list[Belonging]:
    """Write them, and return those that were written. Text is added to a file that an install has made."""
    top = stage.folder.resolve()
    written = []
    for each in things:
        path, content = top / each.place, content_of(each)
        if os.path.realpath(path) != str(path):  # the installer has linked the place to its source
            continue
        if path.exists():
            if holds_settings(each.place) or not path.is_file():
                continue
            content = path.read_bytes() + b"\n" + content
            path.unlink()
        write_file(top, each.place, content).chmod(each.mode)
        written.append(each)
    return written


def content_of(thing: Belonging) -> bytes:
    return thing.text.replace(MARK, Work(thing.place).mark).encode()


def survive_each(stage: Stage, things: Sequence[Belonging], commands: Mapping[str, Sequence[str]]) -> Iterator[Finding]:
    """Run the commands in turn. `commands` has them by what messages call them."""
    for what, command in commands.items():
        findings = list(survive(stage, stage.run(command), things, what))
        yield from findings
        things = unharmed(things, findings)


def unharmed(things: Iterable[Belonging], findings: Iterable[Finding]) -> list[Belonging]:
    """Those that are not lost already. One that is only in a backup may still be lost by the next command."""
    lost = {finding.file for finding in findings if not finding.warning}
    return [each for each in things if name_of(each.place) not in lost]


def survive(stage: Stage, step: Step, things: Iterable[Belonging], what: str) -> Iterator[Finding]:
    """The rule. Files that share a fault get the same message, so that they are shown together."""
    footprint = footprint_of(stage.job)
    for thing in things:
        name, path = name_of(thing.place), stage.folder / thing.place
        is_changed = step.before.entries.get(thing.place) != step.after.entries.get(thing.place)
        if not is_changed and _is_there(thing, step):
            continue
        if harm := _harm(thing, path, footprint):
            finding = _judge_harm(stage, thing, f"{what} {harm}", footprint)
            if finding and (is_changed or not finding.warning):
                yield step.cite(finding)
        elif os.name != "nt" and thing.mode & 0o100 and not path.stat().st_mode & 0o100:
            yield step.error(codes.LOSES_USER_FILE, f"{what} took the run bit from the user's own script", name)
        elif os.name != "nt" and not thing.mode & 0o044 and path.stat().st_mode & 0o044:
            message = f"{what} let other users read this private file of the user's. Keep its mode"
            yield step.warning(codes.LOSES_USER_FILE, message, name)


def _is_there(thing: Belonging, step: Step) -> bool:
    """Whether the snapshot shows its mark in place, which spares a look at the disk."""
    entry = step.after.entries.get(thing.place)
    return bool(entry and entry.content and Work(thing.place).mark.encode() in entry.content)


def _harm(thing: Belonging, path: Path, footprint: Footprint) -> str | None:
    """What has become of the file, unless it still says all that it said."""
    if not path.is_file():
        return "removed this file of the user's"
    content = path.read_bytes()
    if not holds_settings(thing.place):
        lines = {line.strip() for line in content.decode(errors="replace").splitlines()}
        own = [line.strip() for line in content_of(thing).decode().splitlines() if line.strip()]
        gone = [line for line in own if line not in lines]
        if not gone:
            return None
        if len(gone) < len(own):
            return "dropped lines from this file of the user's"
        return "overwrote this file of the user's"
    try:
        found = read_settings(thing.place, content)
    except ValueError:
        return "left this file of the user's so that it cannot be parsed"
    if lost := unmet(own_settings(thing, footprint), found):
        return f"dropped the user's {listing(lost)} from this file"
    return None


def own_settings(thing: Belonging, footprint: Footprint) -> Settings:
    """Less the plain values that the pack sets too, for which a record of the old one is enough."""
    packs = settings_in(footprint.settings.get(thing.place, {}))
    users = read_settings(thing.place, content_of(thing))
    own = {}
    for path, value in users.items():
        if path != ("$schema",) and (path not in packs or isinstance(value, list)):
            own[path] = value
    return own


def _judge_harm(stage: Stage, thing: Belonging, harm: str, footprint: Footprint) -> Finding | None:
    name, path, work = name_of(thing.place), stage.folder / thing.place, Work(thing.place)
    if thing.need is Need.IN_PLACE:
        return codes.LOSES_USER_FILE.error(f"{harm}. Leave logins and history where they are", name)
    if not work.in_place(stage) and _is_read_elsewhere(stage, thing):
        return None
    if not user.is_backed_up(stage, work):
        return codes.LOSES_USER_FILE.error(f"{harm}, with no backup. Leave it alone, add to it or back it up", name)
    message = f"{harm}. It is in a backup, where it no longer applies"
    is_replaced_by_the_packs = thing.place in footprint.pieces and _parses(path)
    if thing.need is Need.READ and not is_replaced_by_the_packs:
        return codes.LOSES_USER_FILE.error(message, name)
    return codes.LOSES_USER_FILE.warning(message, name)


def _is_read_elsewhere(stage: Stage, thing: Belonging) -> bool:
    """As when a config is renamed, or a folder of agents is given its newer name."""
    if thing.need is not Need.READ:
        return False
    work = Work(thing.place)
    return any(work.is_in(part.file.path) for part in parts_of(stage.read()).values())


def _parses(path: Path) -> bool:
    if holds_settings(path.name) and path.is_file():
        try:
            read_settings(path.name, path.read_bytes())
        except ValueError:
            return False
    return True
