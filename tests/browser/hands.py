"""A dealer's hands on the page: a finger on the glass, or on a numeric keypad and nothing else."""

import re
import time
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import expect

FLAWS = Path(__file__).with_name("flaws.js").read_text(encoding="utf-8")
CODES = {"+": "Add", "-": "Subtract", "*": "Multiply", "/": "Divide", ".": "Decimal"}
BOUNCE = 260  # ms; a sheet ignores the same press made again sooner
# Waits, as a dealer's eyes do, until the 52 cards have been there, or gone, for over half a second.
SETTLE = """async () => {
  if (!window.cards) {
    window.cards = { picker: false, moved: -Infinity };
    const look = () => {
      const picker = Boolean(document.querySelector(".picker"));
      if (picker !== cards.picker) window.cards = { picker, moved: performance.now() };
    };
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
    look();
  }
  await new Promise((done) => setTimeout(done, Math.max(0, cards.moved + 550 - performance.now())));
}"""
# Settles, and gives the prompt and whether a button is one of the five keys. Calls to the browser
# are costly, so one does all three.
SETTLE_AND_LOOK = f"""async (selector) => {{
  await ({SETTLE})();
  const keys = [...document.querySelectorAll("#keys " + selector)];
  const inKeys = keys.some((key) => key.checkVisibility({{ visibilityProperty: true }}));
  return [document.body.dataset.prompt, inKeys];
}}"""
LOOK = 520  # ms before the same place is pressed at a new prompt, or to skip ahead


class Stroke(NamedTuple):
    place: object
    selector: str
    prompt: str
    in_keys: bool  # one of the five keys, and not its twin beside the 52 cards

    def pause_after(self, last):
        """So that it is not taken for the double of one in the same place."""
        if all(each.in_keys for each in (self, last)):
            return 0
        if self.prompt != last.prompt or "skips" in self.selector:
            return LOOK
        return 0 if self.selector == last.selector else BOUNCE


class Finger:
    def __init__(self, page):
        self.page = page
        self._last = None

    def place(self, button):
        box = button.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def strike(self, place):
        self.page.touchscreen.tap(*place)

    def near(self, one, other):
        return max(abs(a - b) for a, b in zip(one, other, strict=True)) < 32

    def push(self, selector):
        place = self.place(self.page.locator(f"{selector}:visible"))
        stroke = Stroke(place, selector, *self.page.evaluate(SETTLE_AND_LOOK, selector))
        if self._last and self.near(place, self._last.place):
            time.sleep(stroke.pause_after(self._last) / 1000)
        self._last = stroke
        self.strike(place)

    def key(self, button):
        self.push(f"[data-button={button}]")

    def choice(self, key):
        self.push(f'.choice[data-key="{key}"]')

    def ahead(self, key):
        self.push(f'.skips[data-key="{key}"]')

    def menu(self, menu, key):
        self.push(f"[data-menu={menu}]")
        self.tile(key)

    def tile(self, value):
        tile = f'.tile[data-value="{value}"]'
        expect(self.page.locator(".tile").first).to_be_visible()
        if not self.page.locator(tile).count():
            self.push("#sheet .more")
        self.push(tile)

    def digits(self, text):
        for digit in text:
            self.push(f'.digit[data-pad="{digit}"]')
        self.ok()

    def card(self, face):
        self.push(f'[data-pick="{face}"]')

    def ok(self):
        self.push("#sheet .ok")
        self._last = self._last._replace(selector="")  # the next question's OK is another button

    def refused(self, text):
        expect(self.page.locator("#refusal:visible")).to_have_text(re.compile(text))


class Keypad(Finger):
    def place(self, button):
        button.wait_for()
        if button.locator(".hints").count():  # beside the 52 cards, its key comes after a "."
            self.push(".shift")
        pad = button.get_attribute("data-pad")
        return f"Numpad{CODES.get(pad, pad)}"

    def strike(self, place):
        self.page.keyboard.press(place)  # with NumLock off, as Playwright has it

    def near(self, one, other):
        return one == other

    def ahead(self, key):
        self.push(".later")
        self.push(f'.skipping [data-seat="{key[-1]}"]')
        self.push(f'.skipping .skips[data-key="{key}"]')

    def card(self, face):
        self.push(f'[data-rank="{face[0]}"]')
        super().card(face)


def showing(page, prompt):
    page.locator(f'body[data-prompt="{prompt}"]').wait_for()


def presses(page, table, count):
    for _ in range(200):
        if len(table.presses) >= count:
            break
        page.wait_for_timeout(20)
    return table.presses


def stop_time(page):
    """The page's time stands still but for `clock(ms)`, so a busy machine changes nothing."""
    page.evaluate(SETTLE)
    page.evaluate("""() => {
      window.now = performance.now();
      performance.now = () => now;
      Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
    }""")
    return lambda ms: page.evaluate("ms => { now += ms }", ms)


def flaws(page):
    return page.evaluate(FLAWS)
