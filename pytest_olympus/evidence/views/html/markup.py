"""Builds elements so that whatever is not already markup is escaped."""

from __future__ import annotations

from collections.abc import Iterable

from markupsafe import Markup, escape

from pytest_olympus.terminal_text import printable

Content = str | Iterable["Content"] | None

_TONES = {
    **dict.fromkeys(("PASS", "allow", "succeeded"), "good"),
    **dict.fromkeys(("FAIL", "ERROR", "failed"), "bad"),
    **dict.fromkeys(("PARTIAL", "NOT RUN", "warning", "ask", "unconfirmed", "inconsistent"), "open"),
}


def tag(name: str, *content: Content, **attributes: str) -> Markup:
    """`class_` is written as class, and `aria_label` as aria-label."""
    listed = "".join(f' {key.strip("_").replace("_", "-")}="{_text(value)}"' for key, value in attributes.items())
    return Markup(f"<{name}{listed}>{_text(content)}</{name}>")


def tone_of(word: str) -> str:
    return _TONES.get(word, "quiet")


def badge(word: str) -> Markup:
    return tag("span", word, class_=f"badge {tone_of(word)}")


def scroller(label: str, *content: Content) -> Markup:
    """What may be wider than the screen scrolls by itself, and takes the focus so that the arrow keys reach it."""
    return tag("div", *content, class_="scroller", tabindex="0", role="group", aria_label=label)


def folded(summary: Content, *content: Content, unfold: bool = False, **attributes: str) -> Markup:
    return tag("details", tag("summary", summary), *content, **attributes, **({"open": ""} if unfold else {}))


def table(head: Content, rows: Iterable[Content], kind: str) -> Markup:
    return tag("table", tag("thead", tag("tr", head)), tag("tbody", rows), class_=kind)


def _text(content: Content) -> str:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return escape(content if content.isprintable() else printable(content))
    return "".join(map(_text, content or ()))
