"""The staff, changed on the dealer's screen."""

from playwright.sync_api import expect

from controller.display.server import Screen
from hw_sim.rig import STAFF
from tests.browser.hands import Finger, flaws
from tests.browser.seated import Seated, SharedRig


def test_the_floor_adds_a_dealer_who_then_changes_the_pin(visit):
    with SharedRig() as rig, Screen(rig, 0) as screen:
        dealer = Seated(rig, Finger(visit(screen.url)))
        page = dealer.page

        def pin(digits):
            page.keyboard.type(digits)
            expect(page.locator(".masked")).to_have_text("●" * len(digits))
            assert digits not in page.locator("body").inner_text()
            dealer.hand.ok()

        with dealer.pressing() as hand:
            hand.menu("floor", "add_dealer")
            pin(STAFF["Floor"][1])
            hand.push(".tile:first-child")
            page.keyboard.type("Bo")
            hand.ok()
            pin("908172")
            pin("908172")
        expect(page.locator("#stage")).to_contain_text("Bo is now on the staff")
        assert flaws(page) == []

        with dealer.pressing() as hand:
            hand.menu("table", "change_pin")
            hand.tile("Bo")
            for digits in "908172", "554433", "554400":
                pin(digits)
            hand.refused("The two new PINs differ")
            for digits in "908172", "554433", "554433":
                pin(digits)
        expect(page.locator("#stage")).to_contain_text("Bo has a new PIN")
