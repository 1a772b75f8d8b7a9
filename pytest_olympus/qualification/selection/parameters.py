"""`olympus_each` and `olympus_when`: which checks a pack gives rise to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, TypeVar

import pytest

from pytest_olympus.errors import OlympusError
from pytest_olympus.qualification.subject import subject_of
from pytest_olympus.terminal_text import one_line, printable

if TYPE_CHECKING:
    from pytest_olympus.pack.model import Pack

T = TypeVar("T")

_Parameters = type(pytest.param())


def parametrize(
    metafunc: pytest.Metafunc,
    argname: str = "",
    select: Callable[[Pack], Mapping[str, object] | Iterable[str]] | None = None,
) -> None:
    selected = _ask(metafunc.config, select, "olympus_each(argname, select)")
    names = list(selected) if isinstance(selected, Iterable) else None
    if names is None or not all(isinstance(name, str) for name in names):
        raise pytest.Collector.CollectError("the `select` of olympus_each must return names, or a mapping from names")
    entries = selected if isinstance(selected, Mapping) else {name: name for name in names}
    parameters = []
    for name, value in entries.items():
        given = value if isinstance(value, _Parameters) else pytest.param(value)
        parameters.append(pytest.param(*given.values, marks=given.marks, id=one_line(name)))
    # With no parameters at all, pytest would make one skipped test.
    never = pytest.mark.olympus_when.with_args(lambda _: False)
    metafunc.parametrize(argname, parameters or [pytest.param(*argname.split(","), marks=never)])


def applies(node: pytest.Item | pytest.Collector) -> bool:
    predicates = (next(iter(marker.args), None) for marker in node.iter_markers("olympus_when"))
    return all(_ask(node.config, predicate, "olympus_when.with_args(predicate)") for predicate in predicates)


def _ask(config: pytest.Config, question: Callable[[Pack], T] | None, usage: str) -> T:
    if not callable(question):
        raise pytest.Collector.CollectError(f"write {usage}, with a function that takes the pack")
    try:
        return question(subject_of(config).pack)
    except OlympusError as error:
        raise pytest.Collector.CollectError(printable(str(error))) from None
