"""Reads the roles of each layer, from `[agents.NAME]` tables and from the agents folder."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from pytest_olympus.codex.reader import codes
from pytest_olympus.codex.reader.config import doubtful_route, with_profile
from pytest_olympus.codex.reader.document import Document, read_toml
from pytest_olympus.codex.reader.model import Config, Role
from pytest_olympus.codex.reader.places import ROLES, SCOPES, Places
from pytest_olympus.codex.reader.shape import Fault, Shape, config_faults, config_shape, faults
from pytest_olympus.errors import InputError
from pytest_olympus.findings import Finding
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.pack.files import PackFile, Scope

_OWN_KEYS: dict[str, Shape] = {"name": "text", "description": "text", "nickname_candidates": ["text"]}
_APPLIED = (
    *_OWN_KEYS,
    *("developer_instructions", "model", "model_reasoning_effort", "model_reasoning_summary", "model_verbosity"),
    *("personality", "features", "skills"),
)
# Rust's idea of white space, which leaves out the separators U+001C to U+001F.
_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


def _declared_tables(config: Document) -> dict[str, dict[str, Any]]:
    """The `[agents.NAME]` tables of a config.toml, in Codex's order."""
    return {name: table for name, table in sorted(config.data.get("agents", {}).items()) if isinstance(table, dict)}


class Roster:
    """`roles` are those of a session with no profile."""

    def __init__(self, places: Places, config: Config, findings: list[Finding]) -> None:
        self._places, self._config, self._findings = places, config, findings
        self._home, self._project = (_Layer(places, findings).read(scope, config) for scope in SCOPES)
        self.roles = self._overlaid(self._home, self._project)
        for name, role in self._project.items():
            if role.document and (lower := self._home.get(name)) and lower.description:
                message = f"in this project {role.file} replaces the role {name!r}"
                findings.append(codes.ROLE_DUPLICATE.warning(message, *lower.place("name")))
        for role in self.roles.values():
            findings.extend(_without_effect(role, config))

    def changed_by(self, profile: Document) -> dict[str, Role]:
        """The roles that differ under a profile, whose layer lies between the home's and the project's."""
        own = _Layer(self._places, self._findings).declare(profile)
        roles = self._overlaid(self._home, own, self._project) if own else {}
        changed = {name: role for name, role in roles.items() if role != self.roles.get(name)}
        for role in changed.values():
            self._findings.extend(_without_effect(role, with_profile(self._config, profile)))
        return changed

    def _overlaid(self, *layers: Mapping[str, Role]) -> dict[str, Role]:
        roles: dict[str, Role] = {}
        for name, role in (each for layer in layers for each in layer.items()):
            lower = roles.get(name)
            if description := role.description or (lower and lower.description):
                roles[name] = replace(lower if lower and not role.document else role, description=description)
            else:
                self._findings.append(codes.ROLE_DROPPED.error("the role needs a `description`", role.file, 1))
        return dict(sorted(roles.items()))


class _Layer:
    def __init__(self, places: Places, findings: list[Finding]) -> None:
        self._places, self._findings = places, findings
        self._roles: dict[str, Role] = {}
        self._claimed: set[PackFile] = set()

    def read(self, scope: Scope, config: Config) -> dict[str, Role]:
        for document in config.documents:
            if document.file.scope == scope:
                self.declare(document)
        for file in self._places.under(scope, ROLES):
            path = PurePosixPath(file.dest)
            if file in self._claimed:
                continue
            if path.suffix == ".toml":
                self._add(self._from_file(file, None))
            elif path.suffix.lower() == ".toml":
                self._findings.append(codes.FILE_UNREAD.error("a role's file must end in lower-case .toml", file.name))
            elif path.suffix == ".md" and str(path.parent) == ROLES and path.stem.upper() not in ("README", "AGENTS"):
                self._findings.append(codes.FILE_UNREAD.warning("Codex reads only .toml files as roles", file.name))
        return self._roles

    def declare(self, config: Document) -> dict[str, Role]:
        for name, table in _declared_tables(config).items():
            self._add(self._declared(name, table, config))
        return self._roles

    def _add(self, role: Role | None) -> None:
        if role and (first := self._roles.setdefault(role.name, role)) is not role:
            message = f"the role is dropped, since {first.file} has the name {role.name!r} and is read first"
            self._findings.append(codes.ROLE_DUPLICATE.error(message, *role.place("name")))

    def _declared(self, name: str, table: Mapping[str, Any], config: Document) -> Role | None:
        for key in sorted(table.keys() - {"description", "config_file", "nickname_candidates"}):
            message = f"Codex ignores {key[:80]!r} here. Put it in the role's `config_file`"
            self._findings.append(codes.SETTING_LOST.error(message, *config.place("agents", name, key)))
        if fault := next(_bad_labels(table, ("agents", name)), None):
            self._findings.append(codes.ROLE_DROPPED.error(str(fault), *config.place(*fault.keys)))
            return None
        bare = Role(name, config.file.name, _trimmed(table.get("description", "")))
        if "config_file" not in table:
            return bare
        where = config.place("agents", name, "config_file")
        if not (place := self._places.resolve(config.file, str(table["config_file"]))):
            self._findings.append(
                codes.FILE_UNREAD.warning("`config_file` is outside the pack, and not judged", *where)
            )
            return bare if bare.description else None
        if not (file := self._places.get(*place)):
            message = f"`config_file` is relative to the .codex folder, and the pack has no {place[1]}"
            self._findings.append(codes.ROLE_DROPPED.error(message, *where))
            return None
        if not (role := self._from_file(file, name)):
            return None
        self._claimed.add(file)
        return replace(role, description=role.description or bare.description)

    def _from_file(self, file: PackFile, declared_as: str | None) -> Role | None:
        try:
            document = read_toml(file)
        except InputError as error:
            self._drop(error.problem, file.name, error.line)
            return None
        if refusals := list(_refusals(document.data, discovered=declared_as is None)):
            for fault in refusals:
                self._drop(str(fault), file.name, document.place(*fault.keys)[1] or 1)
            return None
        name = _trimmed(document.data.get("name", "")) or str(declared_as)
        # A file in kebab case for a role in snake case is the usual style, and misleads nobody.
        stem = PurePosixPath(file.dest).stem
        expected_names = [declared_as] if declared_as else [stem, stem.replace("-", "_")]
        if name not in expected_names:
            message = f"Codex calls this role {name!r}, and not {expected_names[0]!r}"
            self._findings.append(codes.ROLE_RENAMED.warning(message, *document.place("name")))
        return Role(name, file.name, _trimmed(document.data.get("description", "")), document)

    def _drop(self, problem: str, file: str, line: int | None) -> None:
        self._findings.append(codes.ROLE_DROPPED.error(problem, file, line))


def _refusals(data: Mapping[str, Any], *, discovered: bool) -> Iterator[Fault]:
    """A role is `discovered` if its file lies in the agents folder, and no config declares it."""
    known = [*_OWN_KEYS, *config_shape()]
    wrong = []
    for key in data:
        if key not in known:
            wrong.append(Fault((key[:80],), f"is not a key of a role.{did_you_mean(key[:80], known)}"))
    wrong += faults(dict(data), _OWN_KEYS, ())
    wrong += config_faults(data)
    yield from wrong or _bad_labels(data, ())
    for key in ("name", "developer_instructions") if discovered else ("developer_instructions",):
        if key in data and not _trimmed(data[key]):
            yield Fault((key,), "is blank.")
        elif key not in data and discovered:
            yield Fault((key,), "is missing.")


def _bad_labels(table: Mapping[str, Any], keys: tuple[str, ...]) -> Iterator[Fault]:
    if "description" in table and not _trimmed(table["description"]):
        yield Fault((*keys, "description"), "is blank.")
    if "nickname_candidates" in table:
        names = [_trimmed(name) for name in table["nickname_candidates"]]
        if not names or len(set(names)) < len(names) or not all(re.fullmatch(r"[A-Za-z0-9 _-]+", n) for n in names):
            problem = "must hold one or more different names, made of ASCII letters, digits, spaces, - and _."
            yield Fault((*keys, "nickname_candidates"), problem)


def _without_effect(role: Role, config: Config) -> Iterator[Finding]:
    if not role.document:
        return
    if role.document.file.path.is_symlink():
        yield codes.ROLE_LINKED.error("the file is a symlink, so the role cannot be spawned. Use a copy", role.file)
    yield from doubtful_route(role.document, config)
    for key, value in role.settings.items():
        if key not in _APPLIED and value != config.get(key):
            message = f"Codex 0.177 ignores `{key}` in a role: the child keeps its parent's"
            yield codes.ROLE_KEY_IGNORED.warning(message, *role.place(key))


def _trimmed(text: object) -> str:
    return str(text).strip(_SPACE)
