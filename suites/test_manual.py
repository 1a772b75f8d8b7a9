"""The pack's own pages."""

import re

import pytest

pytestmark = [pytest.mark.fast, pytest.mark.olympus_documents]


def test_links_lead_to_files_of_the_pack(pack):
    pages = [*pack.source.glob("*.md"), *pack.source.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text("utf-8"))]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
