import re
from pathlib import Path

import pytest

from ci import finding_codes, pages

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_readmes_failure_is_what_the_terminal_shows(author):
    [(command, shown)] = pages.commands(pages.blocks(ROOT / "README.md")[0])
    coder = next(block for block in pages.blocks(ROOT / "docs/tutorial.md") if "git push" in block.text)
    pages.apply(coder, author.path)
    run = author.pytest(*command.split()[1:])
    assert shown in run.stdout, run


def test_the_page_of_finding_codes_is_current():
    assert finding_codes.PAGE.read_text("utf-8") == finding_codes.page(), "run: python -m ci run -m ci.finding_codes"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_every_page(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
    assert page.name == "README.md" or f"(docs/{page.name})" in (ROOT / "README.md").read_text("utf-8")
