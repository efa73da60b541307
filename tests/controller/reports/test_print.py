"""The report on paper: printed by Chromium, and read back from the PDF."""

import re
import subprocess
from datetime import datetime

import pytest

from controller.journal.store import Journal
from controller.table import facts
from controller.table.records import Books, Closing
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import checkpoint, play

DEALER = "Maximiliana Wolfeschlegelstein-Bergerdorf"[:40]
REASON = "Unbroken" + "W" * 180 + "End"
BOOKS = Books(11_111_150, 222_222_250, -3_333_350, 44_444_450, 555_550, 66_650, 72)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Three days of hands, with long names and large sums. Returns the page and a shift's head."""
    data, clock = tmp_path_factory.mktemp("print"), [datetime(2030, 5, 1).timestamp()]
    with Journal(data, sync=False, now=lambda: clock[0]) as journal:
        for number in range(1, 73):
            clock[0] += 3600
            play(journal, number, dealer=DEALER, rake=1_234_550)
        journal.append(
            facts.Incident("floor", "Kill a hand", 72, DEALER, DEALER, REASON), facts.Killed(2)
        )
        journal.append(facts.ShiftClosed(Closing(BOOKS, 7_777_750, DEALER)), checkpoint(72))
        closed = journal.head()
        play(journal, 73)
    doorcard("journal", "report", "--data", data, "--html", data / "report.html")
    return data / "report.html", closed


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_it_prints_whole_on_an_upright_page(report, browser, program, paper):
    html, head = report
    pdf = html.with_name(f"{paper}.pdf")
    with browser.new_page() as page:
        page.goto(html.as_uri())
        cells = page.locator("h2, th, td").all_inner_texts()
        page.pdf(path=pdf, format=paper)

    def read(how):
        return subprocess.check_output([program("pdftotext"), how, pdf, "-"], text=True)

    text = "".join(read("-raw").split())
    assert {"Difference", head, "-$1,771,556.50", REASON, "Seat 2's hand is dead"} <= set(cells)
    assert [cell for cell in cells if "".join(cell.split()) not in text] == []
    # Chromium shrinks a page that is too wide, so the words must be both inside it and legible.
    boxes = read("-bbox")
    width, height = map(float, re.search(r'width="(.*?)" height="(.*?)"', boxes).groups())
    words = re.findall(r'yMin="(.*?)" xMax="(.*?)" yMax="(.*?)"', boxes)
    assert width < height
    assert max(float(right) for _, right, _ in words) < width - 28  # a centimetre, in points
    assert min(float(bottom) - float(top) for top, _, bottom in words) > 6
