"""One family as a sequence diagram that is also a plain table."""

from __future__ import annotations

from markupsafe import Markup

from pytest_olympus.evidence.views.html.markup import Content, badge, folded, scroller, table, tag
from pytest_olympus.phrases import count
from pytest_olympus.traces.artifact import Ruling, decode_family
from pytest_olympus.traces.model import Member
from pytest_olympus.traces.timeline import MAX_LANES, Row, Timeline, lay_out

MAX_EVENTS = 400


def family(data: bytes, name: str) -> Content:
    trace = decode_family(data)
    timeline = lay_out(trace)
    # Whatever a finding rests on is shown, however late it comes.
    rows = [row for row in timeline.rows if row.number <= MAX_EVENTS or row.findings]
    timed = trace.family.runtime != "authored"
    drawn = len(timeline.lanes) <= MAX_LANES
    head = [
        tag("th", "#", scope="col"),
        tag("th", "Time", scope="col", class_="time") if timed else None,
        tag("th", (tag("span", lane.label) for lane in timeline.lanes), class_="lanes", scope="col") if drawn else None,
        tag("th", "Event", scope="col"),
    ]
    route = trace.family.route
    left_out = len(timeline.rows) - len(rows)
    return [
        tag("p", "Route: ", tag("strong", ", ".join(route[:MAX_LANES])), ", …" if len(route) > MAX_LANES else None),
        (tag("p", badge("unconfirmed"), " ", reason) for reason in trace.family.unconfirmed[:MAX_LANES]),
        scroller(f"Timeline of {name}", table(head, (_row(row, timeline, timed, drawn) for row in rows), "timeline")),
        tag("p", f"{left_out:,} more events are in {name}.", class_="note") if left_out else None,
        folded(count(len(route), "session"), tag("ul", map(_member, trace.family.members[:MAX_EVENTS]), class_="rows")),
        _rulings(trace.rulings) if trace.rulings else None,
    ]


def _row(row: Row, timeline: Timeline, timed: bool, drawn: bool) -> Markup:
    findings = (tag("div", finding.message, " ", tag("code", finding.code), class_="fault") for finding in row.findings)
    return tag(
        "tr",
        tag("td", str(row.number), class_="note"),
        tag("td", f"{row.offset_ms / 1000:.2f} s", class_="note time") if timed else None,
        tag("td", _drawing(row), class_="lanes") if drawn else None,
        tag("td", tag("strong", timeline.lanes[row.lane].label), " ", row.label, findings, class_="event"),
        class_="flagged" if row.findings else "",
    )


def _drawing(row: Row) -> Markup:
    marks = [f'<i class="busy" style="--at:{lane}"></i>' for lane in sorted(row.busy)]
    if row.other is not None and row.other != row.lane:
        start, end = (row.other, row.lane) if row.kind == "result" else (row.lane, row.other)
        direction = "right" if end > start else "left"
        marks.append(
            f'<i class="arrow {direction} {row.kind}" style="--at:{min(start, end)};--span:{abs(end - start)}"></i>'
        )
    return Markup("".join([*marks, f'<i class="dot {row.kind}" style="--at:{row.lane}"></i>']))


def _member(member: Member) -> Markup:
    about = ", ".join(filter(None, (member.model, member.effort)))
    return tag("li", badge(member.state), " ", tag("strong", member.name), " ", tag("span", about, class_="note"))


def _rulings(rulings: list[Ruling]) -> Markup:
    def item(ruling: Ruling) -> Markup:
        said = [*(violation.finding.message for violation in ruling.violations), *ruling.unknown]
        return tag("li", badge(ruling.status), " ", tag("code", ruling.rule), (tag("div", each) for each in said))

    worst_first = sorted(rulings, key=lambda ruling: ["FAIL", "NOT RUN", "PASS"].index(ruling.status))
    held = sum(ruling.status == "PASS" for ruling in rulings)
    summary = f"{held} of {count(len(rulings), 'rule')} held"
    return folded(summary, tag("ul", map(item, worst_first), class_="rows"), unfold=held < len(rulings))
