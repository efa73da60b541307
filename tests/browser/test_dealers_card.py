import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

DOCS = Path(__file__).parents[2] / "docs"
STYLE = """<!doctype html><style>
@page { margin: 15mm }
body { font: 11pt Arial, sans-serif }
table { border-collapse: collapse; margin: 0.5em 0 }
td, th { border: 1px solid; padding: 2px 5px }
</style>"""


@pytest.mark.parametrize("card", ["dealer.md", "dealer-cards-only.md"])
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_dealers_card_fits_one_printed_page(browser, program, tmp_path, paper, card):
    pdf = tmp_path / "card.pdf"
    with browser.new_page() as page:
        page.set_content(
            STYLE + MarkdownIt().enable("table").render((DOCS / card).read_text("utf-8"))
        )
        page.pdf(path=pdf, format=paper)
    pages = subprocess.check_output([program("pdftotext"), pdf, "-"], text=True).split("\f")[:-1]
    assert len(pages) == 1
    assert "Keypad" in pages[0]
