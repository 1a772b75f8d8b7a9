"""The page's first section: each cause in a few lines, with its details behind a fold."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import quote

from markupsafe import Markup

from pytest_olympus.evidence.record import Record
from pytest_olympus.evidence.views.causes import Cause, Problem, causes
from pytest_olympus.evidence.views.facts import grouped
from pytest_olympus.evidence.views.html.markup import Content, badge, folded, tag
from pytest_olympus.evidence.views.wording import ends_of, has_details
from pytest_olympus.phrases import count, first_few

_UNFOLDED = 12
_MOST_CAUSES = 5
_MOST_PROBLEMS = 200


def findings(record: Record) -> Iterator[Content]:
    # Findings with one code share a fold. A reason has no code, and gets a fold to itself.
    kinds = list(grouped(causes(record), lambda cause: (cause.weight, cause.code or id(cause))).values())
    if not kinds:
        yield tag("p", "None.")
        return
    # Warnings start folded, unless they are few and there is nothing worse.
    serious = [kind for kind in kinds if kind[0].weight not in ("warning", "accepted")]
    unfolded = min(len(serious), _UNFOLDED)
    if not serious and len(kinds) <= 3:
        unfolded = len(kinds)
    for index, kind in enumerate(kinds):
        yield folded(_title(kind), _rows(kind), unfold=index < unfolded)


def _title(kind: list[Cause]) -> Content:
    first = kind[0]
    if first.code:
        name, note = first.code, count(sum(len(cause.problems) for cause in kind), "finding")
    else:
        name, note = first.checks[0], count(len(first.checks), "check")
    word = "FAIL" if first.weight == "error" else first.weight
    return [badge(word), " ", tag("code", name), " ", tag("span", note, class_="note")]


def _rows(kind: list[Cause]) -> Content:
    shown, rest = kind[:_MOST_CAUSES], kind[_MOST_CAUSES:]
    rows = [tag("ul", map(_cause, shown), class_="rows")]
    if rest:
        rows.append(folded(count(len(rest), "other cause"), tag("ul", map(_cause, rest), class_="rows"), class_="more"))
    return rows


def _cause(cause: Cause) -> Markup:
    parts: list[Content] = []
    if cause.places:
        parts.append(tag("div", tag("code", first_few(cause.places), class_="place")))
    if cause.code:
        parts.append(tag("div", cause.first.summary, class_="message"))
    else:
        parts.append(tag("pre", "\n".join(ends_of(cause.first.finding.message))))
    problems = [*cause.problems, *cause.consequences]
    details: list[Content] = [_problem(problem, cause) for problem in problems[:_MOST_PROBLEMS]]
    if len(problems) > _MOST_PROBLEMS:
        details.append(tag("li", f"And {len(problems) - _MOST_PROBLEMS:,} more, in report.json.", class_="note"))
    parts.append(folded(f"{cause.reach} Details".strip(), tag("ul", details, class_="rows"), class_="more"))
    return tag("li", parts)


def _problem(problem: Problem, cause: Cause) -> Markup:
    finding = problem.finding
    is_said = finding.message == cause.first.finding.message and not has_details(finding.message)
    return tag(
        "li",
        tag("code", finding.place, class_="place") if finding.place else None,
        None if is_said else tag("pre", finding.message, tabindex="0"),
        (tag("div", tag("a", path.rpartition("/")[2], href=f"./{quote(path)}")) for path in problem.artifacts[:5]),
        tag("div", f"Reported by {first_few(problem.checks, 30)}", class_="note") if problem.checks else None,
    )
