"""Who may do what and call whom, as matrices that grow with the number of agents and not with its square."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from markupsafe import Markup

from pytest_olympus.evidence.record import Authority
from pytest_olympus.evidence.views.facts import grouped
from pytest_olympus.evidence.views.html.markup import Content, folded, scroller, table, tag, tone_of
from pytest_olympus.phrases import count

MAX_COLUMNS = 16
# With more agents than this, those with the same authority share a row.
MAX_ROWS = 40


def authority(entries: list[Authority]) -> Iterator[Content]:
    if entries:
        yield tag("p", "As the pack declares it. Where a cell has several effects, the resource decides.")
    for runtime, agents in grouped(entries, lambda entry: entry.runtime).items():
        rows = _rows(sorted(agents, key=lambda agent: agent.mode != "primary"))
        yield tag("h3", f"{runtime}: who may do what")
        yield scroller(f"{runtime}: who may do what", _actions(rows))
        if not any(agent.actions or agent.calls for agent in agents):
            yield tag("p", "No permissions are declared for these agents.", class_="note")
        callers = [row for row in rows if any(effect != "deny" for effect in row[0].calls.values())]
        if callers:
            yield tag("h3", f"{runtime}: who may call whom")
            yield scroller(f"{runtime}: who may call whom", _calls(callers, agents))
            if silent := len(agents) - sum(map(len, callers)):
                yield tag("p", f"{count(silent, 'other agent')} may call no one.", class_="note")


def _rows(agents: list[Authority]) -> list[list[Authority]]:
    if len(agents) <= MAX_ROWS:
        return [[agent] for agent in agents]
    alike = grouped(agents, lambda a: (a.mode, a.model, frozenset(a.actions.items()), frozenset(a.calls.items())))
    return list(alike.values())


def _actions(rows: list[list[Authority]]) -> Markup:
    used = Counter(action for row in rows for action in row[0].actions)
    columns = [action for action, _ in used.most_common(MAX_COLUMNS)]
    overflows = len(used) > len(columns)

    def line(row: list[Authority]) -> Markup:
        agent = row[0]
        others = ((action, effect) for action, effect in agent.actions.items() if action not in columns)
        return tag(
            "tr",
            _names(row),
            (_cell(agent.actions.get(action)) for action in columns),
            _listed(others) if overflows else None,
            tag("td", agent.mode, class_="about"),
            tag("td", agent.model or "inherited", class_="about"),
        )

    head = _head("Agent", *columns, *(["Other actions"] if overflows else []), "Mode", "Model")
    return table(head, map(line, rows), "matrix")


def _calls(callers: list[list[Authority]], agents: list[Authority]) -> Markup:
    named = (name for row in callers for name, effect in row[0].calls.items() if effect != "deny")
    columns = list(dict.fromkeys([*(agent.agent for agent in agents if agent.mode != "primary"), *named]))
    if len(columns) > MAX_COLUMNS:
        lines = (tag("tr", _names(row), _listed(row[0].calls.items())) for row in callers)
        return table(_head("Caller", "May call"), lines, "matrix")
    columns.sort(key=lambda name: name == "*")
    lines = (
        tag("tr", _names(row), (_cell(row[0].calls.get(name, row[0].calls.get("*", "deny"))) for name in columns))
        for row in callers
    )
    return table(_head("Caller", *map(_spelt, columns)), lines, "matrix")


def _head(*titles: str) -> Content:
    return (tag("th", title, scope="col") for title in titles)


def _names(row: list[Authority]) -> Markup:
    names = ", ".join(agent.agent for agent in row)
    return tag("th", tag("div", names) if len(row) <= 3 else folded(count(len(row), "agent"), names), scope="row")


@lru_cache(maxsize=64)
def _cell(effect: str | None) -> Markup:
    if effect is None:
        return tag("td", "–", class_="quiet", title="not declared")
    return tag("td", effect.replace("/", " / "), class_="mixed" if "/" in effect else tone_of(effect))


def _listed(effects: Iterable[tuple[str, str]]) -> Markup:
    by_effect: dict[str, list[str]] = {}
    for name, effect in effects:
        by_effect.setdefault(effect, []).append(_spelt(name))
    lines = (
        tag("div", tag("strong", effect), ": ", ", ".join(names))
        if len(names) <= MAX_COLUMNS
        else folded([tag("strong", effect), f": {len(names):,} names"], ", ".join(names))
        for effect, names in sorted(by_effect.items())
    )
    return tag("td", lines, class_="list")


def _spelt(name: str) -> str:
    return "any other" if name == "*" else name
