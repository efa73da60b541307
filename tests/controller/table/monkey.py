"""A dealer with no sense at all: any key, any answer, any draw, at any time."""

from dataclasses import replace
from random import Random

from controller.table.events import DeviceChanged, Drawn, Elapsed, Pressed, Started, Strayed
from controller.table.fold import apply

from controller.rules.house import Rake
from controller.rules.words import Refusal
from controller.table.public import public_view
from controller.table.records import Shift
from controller.table.state import Table
from firmware_bridge.faces import FACES
from hw_sim.rig import offers
from hw_sim.shift.soak import drawn_terms

DOUBTS = ["unread", "several", "returned", "foreign"]


class Monkey:
    def __init__(self, seed, madness):
        self.chance = chance = Random(seed)
        self.madness = madness
        terms = replace(drawn_terms(chance), verify_decks=False, rake=Rake(500, 100, 300))
        self.started = Started("test", terms, ("blue", "red"))
        self.table = Table(Shift(terms))
        self.view = public_view(self.table)
        self.journal = []
        self.shoe = []
        self.do(self.started)
        self.do(Pressed("sign_in", {"language": "en"}, "Dealer"))
        for seat in chance.sample(range(1, 9), chance.choice([2, 3, 5, 7, 8, 8])):
            stack = 100 * chance.choice([1, 3, 9, 30, 500, 500])
            self.do(Pressed("sit", {"seat": seat, "amount": stack, "name": ""}))

    def do(self, event):
        try:
            self.table = apply(self.table, event)
        except Refusal:
            return False
        self.journal += [event, *self.table.records]
        self.view = public_view(self.table)
        return True

    def answer(self, ask):
        chance = self.chance
        if ask.kind == "choice":
            return chance.choice(ask.options).value
        if ask.kind == "card":
            shown = [card.face for seat in self.view.seats for card in seat.cards if card.face]
            return chance.choice(shown if ask.name == "wrong" and shown else FACES)
        return "" if ask.kind == "text" else 100 * chance.choice([0, 1, 2, 5, 40])

    def press(self, offer):
        answers = {ask.name: self.answer(ask) for ask in offer.asks}
        return Pressed(offer.key, answers, offer.needs and "Floor", "why")

    def draw(self):
        deal = self.table.deal
        out = set(deal.felt.reads()) if deal else set()
        left = [face for face in FACES if face not in out]
        return Drawn(self.chance.choice(left or FACES), self.view.deck)

    def sensible(self):
        """Something that the step asks for, or None if it offers nothing."""
        view = self.view
        if view.step.kind == "deal":
            return self.draw()
        if view.step.kind == "still":
            return Elapsed("still")
        keys = [view.keys.get(key) for key in ("call", "call", "call", "fold", "bet", "next")]
        usable = [key for key in keys if key and not key.refusal] or list(view.choices)
        if view.step.kind == "seat_players":
            usable = list(view.menus["seats"])
        return self.press(self.chance.choice(usable)) if usable else None

    def mad(self):
        chance = self.chance
        allowed = [offer for offer in offers(self.view) if not offer.refusal]
        mild = [offer for offer in allowed if not offer.needs] or allowed
        return chance.choice(
            [
                *(self.press(chance.choice(mild)) for _ in range(6)),
                self.press(chance.choice(allowed)),
                *(self.press(offer) for offer in allowed if offer.key == "undo"),
                self.draw(),
                Drawn(None, doubt=chance.choice(DOUBTS)),
                Drawn(chance.choice(FACES), chance.choice([self.view.deck, None])),
                chance.choice(
                    [
                        Strayed(),
                        self.started,
                        Elapsed("clock"),
                        Elapsed("time_charge"),
                        DeviceChanged("sensor", chance.choice(["blind", None, None])),
                    ]
                ),
            ]
        )

    def step(self):
        event = self.mad() if self.chance.random() < self.madness else self.sensible()
        assert event, f"no way on from {self.view.step}"
        self.do(event)
