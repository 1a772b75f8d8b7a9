from pytest_olympus.evidence.record import ContextCost
from pytest_olympus.evidence.views import html, markdown
from pytest_olympus.evidence.views.cost import summary


def test_each_view_shows_an_agents_heaviest_install(record_with, tmp_path):
    record = record_with()
    assert summary(record) is None
    assert "Context cost" not in markdown.render(record) + html.render(record, tmp_path)
    record.checks[0].context = [
        ContextCost("codex", "<b>|lead", "project", {"prompt": 1, "tools": 2}),
        ContextCost("codex", "<b>|lead", "global", {"prompt": 1000, "tools": 2000}),
        ContextCost("opencode", "scout", "project", {"runtime": 500}),
    ]
    assert summary(record) == (
        "First requests: 500 to 3,000 characters. Most: <b>|lead on codex (tools 2,000, prompt 1,000)."
    )
    assert "| `<b>\\|lead` | `codex` | 3,000 | 1,000 | 0 | 0 | 2,000 | 0 | 0 |\n| `scout`" in markdown.render(record)
    assert "&lt;b&gt;|lead</code></th><td>codex</td><td>3,000</td><td>1,000</td>" in html.render(record, tmp_path)
