"""The real controller, drivers and journal behind the page, in simulated time."""

import threading
from contextlib import contextmanager
from random import Random

from playwright.sync_api import expect

from hw_sim.rig import PACE, Rig
from tests.browser.hands import Keypad, showing

STACKS = {1: 100, 2: 100, 3: 14, 5: 100}
# Seat 2 fills up; seats 3 and 5 make the same low, and seat 3 is short.
STREETS = (
    "Kh 4h Ah 3d  9d Td 3c 6h  9h Th 2h As",
    "5s 4c 7d 2d",
    "5h 4s 8c 7c",
    "5d 9c 6s Qs",
    "5c Js Kc Qd",
)


class SharedRig(Rig):
    """The server's thread presses keys and the test's draws cards, one at a time."""

    turn = threading.RLock()

    def press(self, press):
        with self.turn:
            self.wait(2 * PACE)
            return super().press(press)


class Seated:
    """A dealer at the table, with one hand on the page and the other on the shoe."""

    def __init__(self, rig, hand):
        self.rig, self.hand, self.page = rig, hand, hand.page
        self.look()

    def look(self):
        with self.rig.turn:
            showing(self.page, self.rig.view.prompt)

    @contextmanager
    def pressing(self):
        """Whatever is done inside must end in one press that the table accepts."""
        prompt = self.rig.view.prompt
        yield self.hand
        expect(self.page.locator("body")).not_to_have_attribute("data-prompt", str(prompt))
        self.look()

    def keys(self, buttons):
        for button in buttons.split():
            with self.pressing() as hand:
                hand.key(button)

    def cards(self, faces):
        for face in faces.split():
            with self.pressing() as hand:
                hand.card(face)

    def report(self, key, *tiles):
        with self.pressing() as hand:
            hand.menu("wrong", key)
            for value in tiles:
                hand.tile(value)

    def start(self):
        faces = " ".join(STREETS).split()
        order = {face: place for place, face in enumerate(faces)}
        self.rig.load(sorted(self.rig.cards(), key=lambda card: order.get(card.face, 52)))
        self.keys("next")

    def draw(self, count):
        for _ in range(count):
            self.last_drawn = self.rig.pull().face
        self.rig.wait(1.5)
        self.look()

    def deal_street(self):
        while self.rig.view.step.kind == "deal":
            self.last_drawn = self.rig.pull().face
            self.rig.wait(1.5)
        self.look()
        if self.rig.view.step.proof:
            self.cards(self.last_drawn)

    def show(self, cards):
        """By touch the 52 cards are open already."""
        if isinstance(self.hand, Keypad):
            self.keys("bet")
        self.cards(cards)

    def open_third_street(self):
        self.start()
        self.draw(12)
        self.cards("As")

    def play_to_the_payout(self):
        self.open_third_street()
        self.reads("Seat 3 brings in $2")
        for buttons in "call bet fold call call", "bet call call", "bet next call", "bet call":
            self.keys(buttons)
            self.deal_street()
        self.keys("call call")
        for cards in "4h Js", "Qd 6h", "3c Kc":
            self.show(cards)

    def reads(self, instruction):
        expect(self.page.locator("#stage h1")).to_have_text(instruction)

    def faces(self, seat):
        cards = self.page.locator(f"#seat-{seat} .card:not(.due)")
        return " ".join(cards.evaluate_all("all => all.map(card => card.dataset.face ?? '--')"))


def open_table(rig, names=("Heron", "Lynx", "Otter", "Fox")):
    rig.key("sign_in", language="en")
    rig.key("by_hand")
    for (seat, chips), name in zip(STACKS.items(), names, strict=True):
        rig.key("sit", seat=seat, amount=chips * 100, name=name)


def deal_eight(rig):
    """Third street at a full table. The lowest door is seat 1's."""
    rig.key("sign_in", language="en")
    rig.key("by_hand")
    for seat, name in enumerate(
        ("Heron", "Lynx", "Otter", "Wren", "Fox", "Hare", "Ibis", "Mink"), 1
    ):
        rig.key("sit", seat=seat, amount=100_00, name=name)
    doors = ["2c", "9h", "Td", "As", "5h", "Kc", "7d", "Qs"]
    cards = {card.face: card for card in rig.cards()}
    others = [card for face, card in cards.items() if face not in doors]
    Random(0).shuffle(others)
    rig.load([*others[:16], *map(cards.get, doors), *others[16:]])
    rig.key("start")
    for _ in range(24):
        rig.pull()
    rig.key("key_card", card=doors[-1])
