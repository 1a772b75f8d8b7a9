"""Draws the README's picture: the report page of the tutorial's pack, before its faults are mended. Needs Chromium.

python -m ci run -m ci.report_picture
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from ci import pages
from ci.environment import ROOT

PICTURE = ROOT / "docs/report.png"


def red_report(folder: Path) -> Path:
    """Follows the tutorial up to its first mend."""
    (folder / "olympus.yaml").touch()
    for block in pages.blocks(ROOT / "docs/tutorial.md"):
        if block.verb == "change":
            break
        if block.file:
            pages.apply(block, folder)
    subprocess.run([sys.executable, "-m", "pytest", "--olympus-profile=FAST", "-q"], cwd=folder)
    [report] = folder.glob(".olympus/*/report.html")
    return report


def draw(report: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-lcd-text"])
        page = browser.new_page(offline=True, viewport={"width": 900, "height": 700})
        page.goto(report.as_uri())
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        draw(red_report(Path(folder)))
