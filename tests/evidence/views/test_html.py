import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from pytest_olympus.evidence.record import Authority, Check, Record
from pytest_olympus.evidence.views import html

in_chromium = pytest.mark.olympus_requires("chromium")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    context = browser.new_context(offline=True)

    def show(record, width=1200, scheme="light"):
        file = tmp_path / "report.html"
        file.write_text(html.render(record, tmp_path), encoding="utf-8")
        page = context.new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.goto(file.as_uri())
        assert requests == [file.as_uri()]
        return page

    yield show
    context.close()


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def cells(page, label):
    rows = page.get_by_role("group", name=label).locator("tr").all()
    return [row.locator("th, td").all_inner_texts() for row in rows]


def crowd(size):
    """Agents that all differ, and each may call all."""
    return [
        Authority("opencode", f"agent-{n}", "all", "m", {f"tool-{n}": "ask"}, {"*": "allow", f"agent-{n}": "deny"})
        for n in range(size)
    ]


@in_chromium
def test_the_page_shows_the_whole_record_offline(show, record_with):
    page = show(record_with())
    assert page.inner_text("h1") == "FAIL FULL profile"
    assert "Technical execution time\nunavailable\nTotal orchestration time\n5.40 s" in page.inner_text("dl")
    for said in ("agents/worker.md:4", "worker is dropped", "assert worker\nwas false", "worker is not on PATH"):
        assert said in page.inner_text("#findings")
    assert cells(page, "who may do what")[:3] == [
        ["Agent", "edit", "worker", "Mode", "Model"],
        ["lead", "deny", "ask", "primary", "worker"],
        ["worker", "allow / ask", "–", "subagent", "inherited"],
    ]
    assert cells(page, "who may call whom") == [["Caller", "worker", "judge"], ["lead", "allow", "deny"]]
    timeline = cells(page, "Timeline")
    assert timeline[2] == ["2", "0.10 s", "", "lead delegates to worker"]
    assert timeline[4][3] == "worker edits: worker.ts\nworker wrote outside its scope trace-scope"
    assert "│ Allow worker?" in page.inner_text(".screen")
    assert "A scripted model played worker." in page.inner_text("#limits")


@in_chromium
def test_a_packs_text_adds_no_element(show, record_with, markup):
    elements = "[...document.querySelectorAll('*')].map(each => [each.tagName, ...each.getAttributeNames()])"
    plain, page = show(record_with("two\nlines")), show(record_with(markup))
    assert page.evaluate(elements) == plain.evaluate(elements)
    for section in ("header", "#findings", "#checks", "#authority", "#sessions", "#limits"):
        assert "<script>document.title='ran'</script>" in page.inner_text(section)


@in_chromium
def test_the_keyboard_alone_unfolds_and_scrolls(show, record_with):
    page = show(record_with(), width=360)

    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    assert not page.get_by_text("worker is unknown").is_visible()
    tab_to("#findings > details:not([open]) > summary")
    page.keyboard.press("Enter")
    assert page.get_by_text("worker is unknown").is_visible()
    tab_to("[aria-label='screen-1.txt']")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_label("screen-1.txt")).not_to_have_js_property("scrollLeft", 0, timeout=30_000)


@in_chromium
def test_a_narrow_page_never_scrolls_sideways(show, record_with):
    page = show(record_with("w" * 200), width=320)
    unfold(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 320


CONTRAST = """() => {
  const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(value => value / 255)
    .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
    .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0.05);
  const back = each => {
    const colour = getComputedStyle(each).backgroundColor;
    return colour.startsWith('rgba') ? back(each.parentElement) : colour;
  };
  const ratios = [...document.querySelectorAll('body *')].filter(each => each.textContent)
    .map(each => light(getComputedStyle(each).color) / light(back(each)));
  return [light(back(document.body)), Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio)))];
}"""


@in_chromium
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_meets_wcag_contrast_in_each_scheme(show, record_with, scheme):
    page = show(record_with(), scheme=scheme)
    unfold(page)
    background, worst = page.evaluate(CONTRAST)
    assert (background > 0.5) == (scheme == "light")
    assert worst >= 4.5


@in_chromium
def test_thousands_of_alike_agents_share_a_row(show, tmp_path):
    agents = [Authority("codex", f"role-{n}", "subagent", "m", {"edit": "allow"}) for n in range(2000)]
    page = show(Record(authority=[*agents, Authority("codex", "odd", "subagent", "m", {"edit": "deny"})]))
    assert [row[:2] for row in cells(page, "who may do what")[1:]] == [["2,000 agents", "allow"], ["odd", "deny"]]
    unfold(page)
    assert "role-1999" in page.inner_text("#authority")


def test_the_page_grows_with_the_agents_and_not_with_their_square(tmp_path):
    small, large = (html.render(Record(authority=crowd(size)), tmp_path) for size in (200, 2000))
    assert len(large) < 11 * len(small)
    assert "<strong>deny</strong>: agent-1999" in large
    assert "<strong>ask</strong>: tool-1999" in large


def test_among_thousands_of_checks_the_page_keeps_the_failed_one_and_counts_what_it_leaves_out(record_with, tmp_path):
    record = record_with("many")
    failed = record.checks[-1]
    record.checks[:-1] = [Check(f"many::{n}", "many", "PASS", artifacts=failed.artifacts[1:]) for n in range(2500)]
    checks, sessions = html.render(record, tmp_path).partition('id="checks"')[2].split('id="sessions"')
    assert "many::route" in checks
    assert checks.count("<li>") == 2000
    assert "And 501 more, in report.json." in checks
    assert "many wrote outside its scope" in sessions
    assert sessions.count("Allow many?") == 500
    assert "The sessions of 2,001 more checks are in artifacts/." in sessions


def test_a_broken_artifact_costs_only_its_own_figure(record_with, tmp_path):
    record = record_with()
    (tmp_path / record.checks[-1].artifacts[0].path).write_text("{}")
    page = html.render(record, tmp_path)
    assert "Not shown: not a family" in page
    assert "Allow worker?" in page


def test_an_unfinished_run_says_so(tmp_path):
    assert "This run did not finish." in html.render(Record(), tmp_path)
