"""The record as one page that needs no script, no network and no other file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from pytest_olympus.evidence.record import Check, Record, verdict_of
from pytest_olympus.evidence.views.facts import caveat_of, facts_of, grouped, scope_of, seconds
from pytest_olympus.evidence.views.html.authority import authority
from pytest_olympus.evidence.views.html.cost import context_cost
from pytest_olympus.evidence.views.html.findings import findings
from pytest_olympus.evidence.views.html.markup import Content, badge, folded, tag, tone_of
from pytest_olympus.evidence.views.html.sessions import sessions

_HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)
MAX_ROWS = 2000
_UNFOLDED = 24
_ORDER = ["ERROR", "FAIL", "NOT RUN", "ACCEPTED", "PASS"]


def render(record: Record, bundle_dir: Path) -> str:
    """`bundle_dir` holds the record's artifacts."""
    parts: dict[str, list[Content]] = {
        "Findings": [*findings(record)],
        "Checks": [*_suites(record)],
        "Authority": [*authority(record.authority)],
        "Context": [*context_cost(record)],
        "Sessions": [*sessions(record.checks, bundle_dir)],
        "Limits": [tag("p", "What this run does not prove."), tag("ul", (tag("li", each) for each in record.limits))]
        if record.limits
        else [],
    }
    shown = {title: content for title, content in parts.items() if content}
    links = tag("nav", (tag("a", title, href=f"#{title.lower()}") for title in shown), aria_label="Sections")
    main = tag(
        "main", (tag("section", tag("h2", title), content, id=title.lower()) for title, content in shown.items())
    )
    style = tag("style", Markup(Path(__file__).with_name("page.css").read_text(encoding="utf-8")))
    head = tag("head", _HEAD, tag("title", f"{record.verdict}: {scope_of(record)}"), style)
    return f"<!doctype html>\n{tag('html', head, tag('body', _header(record), links, main), lang='en')}\n"


def _header(record: Record) -> Markup:
    caveat = caveat_of(record)
    verdict = tag(
        "div",
        tag("h1", tag("strong", record.verdict), " ", scope_of(record)),
        tag("p", tag("code", record.headline)),
        caveat and tag("p", caveat),
        class_=f"verdict {tone_of(record.verdict)}",
    )
    facts = (tag("div", tag("dt", label), tag("dd", value)) for label, value in facts_of(record).items())
    return tag("header", verdict, tag("dl", facts))


def _worst_first(record: Record) -> list[Check]:
    return sorted(record.checks, key=lambda check: _ORDER.index(check.status))


def _suites(record: Record) -> Iterator[Content]:
    for suite, checks in grouped(_worst_first(record), lambda check: check.suite).items():
        statuses = Counter(check.status for check in checks)
        counts = ", ".join(f"{number:,} {status}" for status, number in statuses.items())
        picked, left_out = record.scope.reasons.get(suite), len(checks) - MAX_ROWS
        yield folded(
            [badge(verdict_of(checks)), " ", tag("strong", suite), " ", tag("span", counts, class_="note")],
            picked and tag("p", f"Picked because: {picked}", class_="note"),
            tag("ul", map(_check, checks[:MAX_ROWS]), class_="rows checks"),
            tag("p", f"And {left_out:,} more, in report.json.", class_="note") if left_out > 0 else None,
            unfold=verdict_of(checks) == "FAIL" and len(checks) <= _UNFOLDED,
        )


def _check(check: Check) -> Markup:
    times = (
        f"technical {seconds(check.times.technical_execution_s)}, total {seconds(check.times.total_orchestration_s)}"
    )
    note = f"{check.evidence_class} · {'reused' if check.reused else times}"
    files = [[" · ", tag("a", each.path.rpartition("/")[2], href=f"./{quote(each.path)}")] for each in check.artifacts]
    return tag("li", badge(check.status), tag("code", check.id), tag("span", note, files, class_="note"))
