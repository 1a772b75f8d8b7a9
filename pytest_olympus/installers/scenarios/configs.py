"""An install over a config in each of the forms in which people keep one.

Afterwards the config must load, the user's settings must hold, and the installer's keys must lie where a fresh install
puts them. Refusing is sound. Lost comments are a warning, and so are settings that are only in a backup.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from pytest_olympus.adapters import adapters
from pytest_olympus.findings import Finding
from pytest_olympus.installers import codes, lived_in, user
from pytest_olympus.installers.belongings import Belonging, Need
from pytest_olympus.installers.footprint import footprint_of
from pytest_olympus.installers.runtime import COMMENT, ConfigForm
from pytest_olympus.installers.stage import Stage, name_of
from pytest_olympus.installers.step import Step
from pytest_olympus.installers.tables import (
    KeyPath,
    Settings,
    holds_settings,
    listing,
    read_settings,
    settings_in,
    unmet,
)


def users_config_works(stage: Stage) -> Iterator[Finding]:
    """One install tries a form of every config. A config that the installer leaves alone is tried only once."""
    touched = {_stem(place) for place in footprint_of(stage.job).settings}
    found: dict[tuple[str, str, bool], Finding] = {}
    with stage.saved() as empty:
        for number, forms in enumerate(zip_longest(*_forms_of_each_config(stage))):
            is_first = number == 0
            batches = [[form for form in forms if form and (is_first or _stem(form.place) in touched)]]
            for batch in filter(None, batches):
                empty.restore()
                step, findings = _install_over(stage, batch, goes_on=is_first)
                touched.update(_stem(change.path) for change in step.changes)
                for finding in findings:
                    found.setdefault((finding.code, _stem(finding.file or ""), finding.warning), finding)
                if not step.ok and len(batch) > 1:  # a refusal over one hides what happens to the others
                    batches += [[form] for form in batch if _stem(form.place) in touched]
    yield from found.values()


def _forms_of_each_config(stage: Stage) -> Iterator[Sequence[ConfigForm]]:
    written = footprint_of(stage.job).settings
    for adapter in adapters():
        yield from adapter.installing.config_forms(stage.installer.scope, written)


def _install_over(stage: Stage, forms: Sequence[ConfigForm], goes_on: bool) -> tuple[Step, list[Finding]]:
    """If it `goes_on`, the later commands run too, until one of them has a fault."""
    lived_in.move_in(stage, map(_as_belonging, forms))
    faults = _faults(stage) | {(each.code, each.file) for each in footprint_of(stage.job).findings}

    def judge(step: Step, what: str) -> list[Finding]:
        written = {_stem(change.path) for change in step.changes}
        findings = []
        for form in forms:
            if _stem(form.place) in written and (finding := _judge(stage, form, what, faults)):
                findings.append(step.cite(finding))
        return findings

    install = stage.run(stage.installer.install)
    findings = judge(install, "an install")
    if goes_on and install.ok:
        for what, command in stage.later_commands.items():
            if all(finding.warning for finding in findings):
                findings += judge(stage.run(command), what)
    return install, findings


def _judge(stage: Stage, form: ConfigForm, what: str, faults: set[tuple[str, str | None]]) -> Finding | None:
    """`faults` are those that the user's config has by itself, or the pack after a fresh install."""
    name, thing, footprint = name_of(form.place), _as_belonging(form), footprint_of(stage.job)
    after = f"after {what} over a config {form.description}"
    try:
        now = _settings_now(stage, form.place)
    except ValueError as reason:
        message = f"{after}, it cannot be parsed: {reason}. Merge with a parser, or refuse"
        return codes.BREAKS_CONFIG.error(message, name)
    users = read_settings(form.place, lived_in.content_of(thing))
    packs: Settings = {}
    for place, table in footprint.settings.items():
        if _stem(place) == _stem(form.place):
            packs |= settings_in(table)
    if misplaced := _misplaced(now, users, packs):
        path, proper = misplaced
        message = f"{after}, `{'.'.join(proper)}` lies at `{'.'.join(path)}`. Write it under its own table, or first"
        return codes.BREAKS_CONFIG.error(message, name)
    if lost := unmet(lived_in.own_settings(thing, footprint), now):
        message = f"{after}, the user has lost {listing(lost)}"
        if _misplaced(now, packs, users):
            return codes.BREAKS_CONFIG.error(f"{message} to another table. Merge with a parser, or refuse", name)
        if user.is_backed_up(stage, user.Work(form.place)):
            return codes.LOSES_USER_FILE.warning(f"{message}, which is now only in a backup", name)
        return codes.LOSES_USER_FILE.error(f"{message}, with no backup. Keep what you cannot parse, or refuse", name)
    for finding in stage.read().findings:
        is_here = _stem(finding.file or "") == _stem(name)
        if is_here and not finding.warning and (finding.code, finding.file) not in faults:
            return codes.BREAKS_CONFIG.error(f"{after}, {finding.message} ({finding.code})", name)
    if COMMENT in form.text and COMMENT.encode() not in b"".join(_contents(stage, form.place).values()):
        return codes.LOSES_COMMENTS.warning(f"{what} drops the user's comments. Edit the text in place", name)
    return None


def _misplaced(now: Settings, others: Settings, wanted: Settings) -> tuple[KeyPath, KeyPath] | None:
    """A key of `wanted` that lies in another table `now`, and where it belongs. `others` are the other party's."""
    for path, value in now.items():
        if path in others or path in wanted:
            continue
        for proper, usual in wanted.items():
            if proper not in now and proper[-1:] == path[-1:] and value == usual:
                return path, proper
    return None


def _settings_now(stage: Stage, place: str) -> Settings:
    settings: Settings = {}
    for name, content in _contents(stage, place).items():
        settings |= read_settings(name, content)
    return settings


def _contents(stage: Stage, place: str) -> dict[str, bytes]:
    """The config under each of its file names, since an installer may write the other one. The user's comes last."""
    own = stage.folder / place
    paths = sorted(own.parent.glob(f"{own.stem}.*"), key=lambda path: path == own)
    contents = {}
    for path in paths:
        is_same_format = (path.suffix == ".toml") == (own.suffix == ".toml")
        if path.stem == own.stem and is_same_format and holds_settings(path.name) and path.is_file():
            contents[path.name] = path.read_bytes()
    return contents


def _faults(stage: Stage) -> set[tuple[str, str | None]]:
    return {(finding.code, finding.file) for finding in stage.read().findings if not finding.warning}


def _as_belonging(form: ConfigForm) -> Belonging:
    return Belonging(form.place, form.text, Need.READ)


def _stem(place: str) -> str:
    return posixpath.splitext(place)[0]
