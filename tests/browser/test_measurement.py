from datetime import datetime
from unittest.mock import Mock

from controller.settings.form import ShoeSettings
from controller.setup.measure.page import page
from hw_sim.measuring import SimBuild, measure_simulated


def test_the_page_stands_alone_and_fits_a_phone_and_paper(visit, tmp_path):
    build = SimBuild(ShoeSettings(), weakness=0.6, faults=["beam-chatter"])
    result = measure_simulated(build, 2, Mock())
    path = tmp_path / "shoe.html"
    path.write_text(page(result, datetime.now(), simulated=True), encoding="utf-8")
    shown = visit(path.as_uri(), (390, 800))
    assert shown.locator(".verdict").inner_text() == "Fail"
    assert shown.locator(".remedies li").count() == 3
    assert shown.locator(".cards i").count() == 104
    assert shown.locator(".cards .unread").count() == len(result.figures.unread) > 0
    assert shown.locator("svg:has(rect, line[stroke-width])").count() == 6
    assert shown.locator("[src], [href], script").count() == 0
    assert shown.evaluate("document.documentElement.scrollWidth") == 390
    assert shown.pdf(format="A4").count(b"/Type /Page\n") <= 2
