"""YAML as OpenCode reads it.

OpenCode uses js-yaml 3, which differs from libyaml in ways that decide whether an agent loads: it takes tabs and
under-indented flow collections, refuses repeated keys and unknown tags, and types fewer words. No Python library
reads that dialect. `python -m ci.agreement.opencode` holds this module against the real binary.
"""

from __future__ import annotations

import json
import re
from enum import Enum, auto
from typing import NamedTuple

from pytest_olympus.formats.documents import MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_MANY_VALUES, PastLimit
from pytest_olympus.formats.lines import Items, Table
from pytest_olympus.opencode.reader.yaml_scalars import END, Cursor, typed

_NAME = re.compile(r"[^ \t\n\0,\[\]{}]*")
_TAG = re.compile(r"[^ \t\n\0]*")
_SPACE = re.compile(r"[ \t]*")
_TAG_TYPES: dict[str, tuple[type, ...]] = {
    "!!str": (str,),
    "!!int": (int,),
    "!!float": (int, float),
    "!!bool": (bool,),
    "!!null": (type(None),),
    "!!map": (Table,),
    "!!seq": (Items,),
}


class _In(Enum):
    FLOW = auto()
    KEY = auto()
    ITEM = auto()
    VALUE = auto()


class _Node(NamedTuple):
    value: object
    is_merge_key: bool = False


class _Start(NamedTuple):
    """What stands before a node's content. It `broke` the line if the content is on a later line than its key."""

    tag: str | None
    anchor: str | None
    own_line: bool
    broke: bool


_EMPTY = _Node(None)


def parse_yaml(text: str, first_line: int = 1) -> object:
    """The one document in `text`. Raises `InputError`, with the line."""
    return _Parser(text, first_line).document()


class _Parser(Cursor):
    def __init__(self, text: str, line: int) -> None:
        super().__init__(text, line)
        self.anchors: dict[str, tuple[object, int]] = {}
        self.depth = self.nodes = 0

    def document(self) -> object:
        self.skip()
        node = self._node(self.indent - 1, _In.VALUE, compact=True) or _EMPTY
        self.skip()
        if self.at_document_mark() and self.char == ".":
            self.at += 3
            self.skip()
        if self.char != END:
            self._unexpected()
        return node.value

    def _node(self, parent: int, within: _In, compact: bool, broke: bool = False) -> _Node | None:
        """The node here, if any. A block collection needs a line of its own, unless it may be `compact`."""
        self.depth += 1
        self._count(1)
        before = self.nodes
        start = self._node_start(parent, own_line=broke or compact, broke=broke)
        node = self._content(start, parent, within)
        tag, anchor = start.tag, start.anchor
        if tag:
            node = self._tagged(node, tag)
        if anchor:
            node = node or _EMPTY
            self.anchors[anchor] = (node.value, self.nodes - before + 1)
        self.depth -= 1
        return node

    def _node_start(self, parent: int, own_line: bool, broke: bool) -> _Start:
        tag = anchor = None
        while (not broke or self.indent > parent) and self.char in "!&":
            if self.char == "!" and tag is None:
                tag = self._word(_TAG)
            elif self.char == "&" and anchor is None:
                anchor = self._name()
            else:
                self.fail("a value has two tags or two anchors; put it in quotes")
            own_line = self.skip() > 0
            broke = broke or own_line
        return _Start(tag, anchor, own_line, broke)

    def _content(self, start: _Start, parent: int, within: _In) -> _Node | None:
        column = self.at - self.line_start
        if start.broke and self.indent <= parent:
            # Only a list may stand at the indentation of its key.
            may_be_list = self.indent == parent and within is _In.VALUE and start.own_line
            return self._sequence(column) if may_be_list else None
        in_block = within in (_In.ITEM, _In.VALUE)
        indent = parent + 1 if in_block else parent
        if in_block and start.own_line and (node := self._sequence(column) or self._mapping(column, indent)):
            return node
        if self.char == "*" and (start.tag or start.anchor):
            self.fail("an alias cannot have a tag or an anchor")
        return self._inline(indent, within, as_text=start.tag in ("!", "!!str"))

    def _inline(self, indent: int, within: _In, as_text: bool) -> _Node | None:
        char = self.char
        if char in "[{":
            return self._flow(indent)
        if char in "|>" and within in (_In.ITEM, _In.VALUE):
            return _Node(self.block(indent))
        if char in "'\"":
            return _Node(self.quoted())
        if char == "*":
            name = self._name()
            if name == ":":
                self.fail('a bare * is YAML syntax; write "*" in quotes')
            if name not in self.anchors:
                self.fail(f"*{name} is read as an alias, and there is no such anchor; put it in quotes")
            value, size = self.anchors[name]
            self._count(size)
            self.skip()
            return _Node(value)
        word = self.plain(indent, within is _In.FLOW)
        if not word:
            return None
        return _Node(word if as_text else typed(word), word == "<<")

    def _tagged(self, node: _Node | None, tag: str) -> _Node:
        if tag == "!":
            return node or _EMPTY
        if tag not in _TAG_TYPES:
            self.fail(f"{tag} is read as a tag, and is not a known one; put the value in quotes")
        if_empty = "" if tag == "!!str" else None
        value = node.value if node else if_empty
        if tag != "!!str" and isinstance(value, str) and value:
            value = typed(value)
        if type(value) not in _TAG_TYPES[tag]:
            self.fail(f"the value does not fit its tag {tag}")
        return _Node(value)

    def _sequence(self, column: int) -> _Node | None:
        items = Items()
        while self.at_mark("-"):
            self.at += 1
            line = self.line
            if self.skip() and self.indent <= column:
                items.put(None, line)
                continue
            line = self.line
            items.put((self._node(column, _In.ITEM, compact=True) or _EMPTY).value, line)
            self.skip()
            if self.char != END and (self.line == line or self.indent > column):
                self._unexpected()
            if self.indent < column:
                break
        return _Node(items) if items else None

    def _mapping(self, column: int, key_indent: int) -> _Node | None:
        """A block mapping, or the lone node that stands where its first key would."""
        table, merged, started = Table(self.line), set[str](), False
        while self.char != END:
            line = self.line
            explicit = self.at_mark("?")
            key = self._after_mark(column, compact=True) if explicit else self._key(key_indent)
            if key is None:
                break
            has_value = self.at_mark(":") and (self.line == line or explicit)
            if not has_value and not explicit:
                if started:
                    self.fail("a line is neither `key: value` nor indented under the key above it", line)
                return key
            started = True
            value = self._after_mark(column, compact=explicit) if has_value else _EMPTY
            self._store(table, merged, key, value.value, line)
            if self.indent > column and self.char != END:
                self._unexpected()
            if self.indent < column:
                break
        return _Node(table) if started else None

    def _key(self, indent: int) -> _Node | None:
        line = self.line
        self.depth -= 1
        key = self._node(indent, _In.KEY, compact=True)
        self.depth += 1
        if key and self.line == line:
            self._word(_SPACE)
            if self.char == ":" and not self.at_mark(":"):
                self.fail("a space must follow the colon")
        return key

    def _after_mark(self, column: int, compact: bool) -> _Node:
        self.at += 1
        node = self._node(column, _In.VALUE, compact, broke=self.skip() > 0)
        self.skip()
        return node or _EMPTY

    def _flow(self, indent: int) -> _Node:
        opener, start = self.char, self.line
        closer = "]" if opener == "[" else "}"
        table, merged, items = Table(start), set[str](), Items()
        self.at += 1
        self.skip()
        while self.char != closer:
            if explicit := self.at_mark("?"):
                self.at += 1
                self.skip()
            line = self.line
            key, value = self._node(indent, _In.FLOW, compact=True) or _EMPTY, _EMPTY
            self.skip()
            if paired := self.char == ":" and (explicit or self.line == line):
                self.at += 1
                self.skip()
                value = self._node(indent, _In.FLOW, compact=True) or _EMPTY
                self.skip()
            if opener == "{":
                self._store(table, merged, key, value.value, line)
            elif paired or explicit:
                items.put(Table(line), line)
                self._store(items[-1], set(), key, value.value, line)
            else:
                items.put(key.value, line)
            if self.char == ",":
                self.at += 1
                self.skip()
            elif self.char != closer:
                self.fail(f"a {opener} is not closed, or a comma is missing; put text in quotes", start)
        self.at += 1
        return _Node(table if opener == "{" else items)

    def _store(self, table: Table, merged: set[str], key: _Node, value: object, line: int) -> None:
        if key.is_merge_key:
            for source in value if isinstance(value, Items) else [value]:
                if not isinstance(source, Table):
                    self.fail("<< takes a mapping", line)
                for name, inner, inner_line in source.entries():
                    if name not in table:
                        table.put(name, inner, inner_line)
                        merged.add(name)
            return
        name = key_text(key.value)
        if name in table and name not in merged:
            self.fail(f"the key {name!r} appears twice; remove one", line)
        table.put(name, value, line)
        merged.discard(name)

    def _name(self) -> str:
        mark = self.char
        self.at += 1
        if not (name := self._word(_NAME)):
            self.fail(f'a bare {mark} is YAML syntax; write "{mark}" in quotes')
        return name

    def _word(self, pattern: re.Pattern[str]) -> str:
        start, self.at = self.at, self._run(pattern, self.at)
        return self.text[start : self.at]

    def _count(self, nodes: int) -> None:
        self.nodes += nodes
        if self.depth > MAX_DEPTH:
            raise PastLimit(TOO_DEEP, line=self.line)
        if self.nodes > MAX_NODES:
            raise PastLimit(TOO_MANY_VALUES, line=self.line)

    def _unexpected(self) -> None:
        if self.text[self.line_start : self.at].strip():
            self.fail(f"{self.char!r} cannot stand here; put the value in quotes, or check the indentation")
        self.fail("the line is indented wrongly, or starts with a character that needs quotes")


def key_text(key: object) -> str:
    if isinstance(key, str):
        return key
    if isinstance(key, Items):
        return ",".join(key_text(item) for item in key)
    return json.dumps(key) if key is None or isinstance(key, int | float) else "[object Object]"
