"""The table of what each agent's first request weighs."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_olympus.evidence.record import Record
from pytest_olympus.evidence.views.cost import COLUMNS, EXPLANATION, costs_of, figures
from pytest_olympus.evidence.views.html.markup import Content, scroller, table, tag


def context_cost(record: Record) -> Iterator[Content]:
    rows = []
    for cost in costs_of(record):
        cells = [tag("td", text) for text in (cost.runtime, *figures(cost))]
        rows.append(tag("tr", tag("th", tag("code", cost.agent), scope="row"), cells))
    if rows:
        yield tag("p", EXPLANATION, class_="note")
        yield scroller("Context cost", table([tag("th", title, scope="col") for title in COLUMNS], rows, "matrix"))
