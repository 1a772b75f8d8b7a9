"""Reads users' text and YAML files within stated limits, and says on which line they go wrong."""

from __future__ import annotations

import difflib
import re
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import msgspec.inspect
import yaml

from pytest_olympus.errors import InputError
from pytest_olympus.formats.lines import KeyPath, Lines, line_of
from pytest_olympus.redaction import learn_secrets

MAX_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 64
MAX_NODES = 250_000
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
TOO_MANY_VALUES = f"more than the limit of {MAX_NODES:,} values, with aliases expanded"

T = TypeVar("T")

Loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader

_KINDS = {
    "object": "a mapping",
    "array": "a list",
    "str": "text",
    "float": "a number",
    "int": "a whole number",
    "bool": "true or false",
    "null": "nothing",
}
_HINTS = {
    r"^ *\t": "Indent with spaces, not tabs.",
    "\xa0": "The line holds a no-break space; type a plain one.",
    r"^```": "Take away the Markdown fence.",
    r"[:,\[-] ?(\*|\{\w+\})": 'Put quotes around a value that starts with * or a brace, such as "{source}/x".',
    r'"[^"]*\\': "In double quotes, write a backslash as \\\\ or as /.",
}


class PastLimit(InputError):
    """A text is refused for its size, whatever a runtime would make of it."""


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """The content of a regular file. A pipe or a device is refused unopened, since reading it could hang."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("not a regular file", path)
        if status.st_size > limit:
            raise InputError(f"the file has {status.st_size:,} bytes; the limit is {limit:,}", path)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    if limit == MAX_BYTES:  # reports and traces have limits of their own, and are not the pack's files
        learn_secrets(data)
    return data


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """UTF-8 text without its BOM. Line ends stay as they are."""
    return decoded(read_bytes(path, limit), path).removeprefix("\ufeff")


def decoded(data: bytes, file: object = None) -> str:
    """UTF-8 text, with its BOM if it has one."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError("the file is not UTF-8; save it as UTF-8", file, line) from None


def check_yaml_limits(text: str, file: object = None) -> None:
    """Refuse deep nesting and alias bombs from the event stream, before anything is built.

    Raises `yaml.YAMLError` for bad syntax.
    """
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    nodes = 0
    for event in yaml.parse(text, Loader):
        line = event.start_mark.line + 1 if event.start_mark else None
        if isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                raise InputError(f"the alias *{event.anchor} refers to itself", file, line)
            nodes += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            nodes += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
            nodes += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = nodes - before
        if len(opened) > MAX_DEPTH:
            raise InputError(TOO_DEEP, file, line)
        if nodes > MAX_NODES:
            raise InputError(TOO_MANY_VALUES, file, line)


def value_at(table: Any, *keys: str) -> Any:
    """The value at a path of keys in nested tables, or None."""
    for key in keys:
        table = table.get(key) if isinstance(table, Mapping) else None
    return table


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no known name is close."""
    near = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean {near[0]!r}?" if near else ""


def load_yaml(path: Path, shape: type[T]) -> tuple[T, Lines]:
    """Read one of our own YAML formats into a msgspec type. An empty file is an empty mapping."""
    text = read_text(path)
    lines: Lines = {}
    try:
        check_yaml_limits(text, path)
        loader = Loader(text)
        node = loader.get_single_node()
        data = None
        if node is not None:
            data = _Builder(loader, path, lines).build(node, (), [msgspec.inspect.type_info(shape)])
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = "; ".join(filter(None, (error.context, error.problem)))
        raise InputError(
            f"not valid YAML: {problem}{_hint(text, mark) or _hint(text, error.context_mark)}",
            path,
            mark.line + 1 if mark else None,
        ) from None
    except yaml.YAMLError as error:
        raise InputError(f"not valid YAML: {str(error).splitlines()[0]}", path) from None
    try:
        return msgspec.convert({} if data is None else data, shape), lines
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `")
        keys, problem = _keys_in(where), _in_words(problem)
        raise InputError(f"{_dotted(keys)}: {problem}" if keys else problem, path, line_of(lines, keys) or 1) from None


class _Builder:
    """Walks the YAML nodes beside the wanted type, since msgspec alone knows neither lines nor near names."""

    def __init__(self, loader: Any, path: Path, lines: Lines) -> None:
        self.loader, self.path, self.lines = loader, path, lines

    def build(self, node: yaml.Node, keys: KeyPath, wanted: list[msgspec.inspect.Type]) -> object:
        kinds = _alternatives(wanted)
        if isinstance(node, yaml.MappingNode):
            if kinds and all(isinstance(kind, msgspec.inspect.StrType) for kind in kinds):
                raise self._error(node, keys, 'expected text. Put quotes around a value such as "{source}"')
            return self._mapping(node, keys, kinds)
        if isinstance(node, yaml.SequenceNode):
            items = [kind.item_type for kind in kinds if isinstance(kind, msgspec.inspect.CollectionType)]
            self.lines.update({(*keys, index): item.start_mark.line + 1 for index, item in enumerate(node.value)})
            return [self.build(item, (*keys, index), items) for index, item in enumerate(node.value)]
        return self._scalar(node, keys, kinds)

    def _mapping(self, node: yaml.MappingNode, keys: KeyPath, kinds: list[msgspec.inspect.Type]) -> object:
        structs = [kind for kind in kinds if isinstance(kind, msgspec.inspect.StructType)]
        fields = {field.encode_name: field.type for struct in structs for field in struct.fields}
        values = [kind.value_type for kind in kinds if isinstance(kind, msgspec.inspect.DictType)]
        closed = len(structs) == 1 and structs[0].forbid_unknown_fields and not structs[0].tag_field
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, keys, 'a key must be text. Put quotes around a value such as "{source}"')
            if key.value in seen:
                raise self._error(key, keys, f"the key {key.value!r} appears twice")
            seen.add(key.value)
        self.loader.flatten_mapping(node)
        built = {}
        for key, value in node.value:
            name = key.value
            if closed and name not in fields:
                hint = did_you_mean(name, fields) or f" Valid keys: {', '.join(fields)}."
                raise self._error(key, keys, f"unknown key {name!r}.{hint}")
            self.lines[*keys, name] = key.start_mark.line + 1
            inner = [fields[name]] if name in fields else values
            # `checks:` with every entry commented out means the default.
            if not (name in fields and value.tag.endswith(":null") and _is_container(inner)):
                built[name] = self.build(value, (*keys, name), inner)
        return built

    def _scalar(self, node: yaml.Node, keys: KeyPath, kinds: list[msgspec.inspect.Type]) -> object:
        if "\0" in node.value:
            raise self._error(node, keys, "a value cannot hold a NUL character; write a backslash as \\\\ or as /")
        given = [kind for kind in kinds if not isinstance(kind, msgspec.inspect.NoneType)]
        scalars = [kind for kind in given if not _is_container([kind])]
        is_null = node.tag.endswith(":null")
        # Where only text is valid, `1.10`, `true` and `no` are the text that was typed.
        if not is_null and scalars and all(isinstance(kind, msgspec.inspect.StrType) for kind in scalars):
            return node.value
        if not is_null and len(scalars) == 1 and isinstance(scalars[0], msgspec.inspect.LiteralType):
            choices = {str(choice): choice for choice in scalars[0].values}
            if node.value not in choices:
                raise self._error(node, keys, f"{node.value!r} is not one of {', '.join(choices)}")
            return choices[node.value]
        try:
            return self.loader.construct_object(node)
        except (ValueError, LookupError, AttributeError) as error:
            raise self._error(node, keys, f"{node.value!r:.60} cannot be read: {error}") from None

    def _error(self, node: yaml.Node, keys: KeyPath, problem: str) -> InputError:
        return InputError(f"{_dotted(keys)}: {problem}" if keys else problem, self.path, node.start_mark.line + 1)


def _alternatives(kinds: Iterable[msgspec.inspect.Type]) -> list[msgspec.inspect.Type]:
    found: list[msgspec.inspect.Type] = []
    for kind in kinds:
        if isinstance(kind, msgspec.inspect.Metadata):
            found += _alternatives([kind.type])
        elif isinstance(kind, msgspec.inspect.UnionType):
            found += _alternatives(kind.types)
        else:
            found.append(kind)
    return found


def _is_container(kinds: list[msgspec.inspect.Type]) -> bool:
    containers = (msgspec.inspect.CollectionType, msgspec.inspect.DictType, msgspec.inspect.StructType)
    return any(isinstance(kind, containers) for kind in _alternatives(kinds))


def _hint(text: str, mark: Any) -> str:
    """libyaml's words do not name the commonest causes."""
    if not mark:
        return ""
    lines = dict(enumerate(text.split("\n")))
    before, line = lines.get(mark.line - 1, ""), lines.get(mark.line, "")
    if ":\xa0" in before:  # it makes its line plain text, and the error falls on the next
        return ". The line above has a no-break space after its colon; type a plain one."
    return next((f". {hint}" for sign, hint in _HINTS.items() if re.search(sign, line[:1000])), "")


def _in_words(problem: str) -> str:
    """msgspec names types as JSON does."""
    return re.sub(
        r"(?:(?<=Expected )|(?<=got ))`([\w |]+)`",
        lambda match: " or ".join(_KINDS.get(kind, kind) for kind in match[1].split(" | ")),
        problem.replace("Object missing required field", "missing the key"),
    ).replace("Expected", "expected")


def _keys_in(where: str) -> KeyPath:
    """Turn msgspec's `$.a[0].b` into keys. It writes a mapping's key as `[...]`, so the path ends there."""
    known = where.partition("[...]")[0]
    return tuple(int(index) if index else name for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", known))


def _dotted(keys: KeyPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")
