"""A dealer with no sense at all: any key, any answer, any draw, at any time."""

from dataclasses import replace
from random import Random

from controller.rules.house import Drop, Rake, Stakes
from controller.rules.words import Refusal
from controller.table.commands.devices import ChangeDevice, Draw, Elapse, Start, Stray
from controller.table.decide import decide
from controller.table.records import Shift
from controller.table.state import Table
from controller.table.terms import Level, Spread
from firmware_bridge.faces import FACES
from hw_sim.rig import offers
from hw_sim.shift.rooms import drawn_terms
from tests.controller.table.pressing import press, showing

DOUBTS = ["unread", "several", "returned", "foreign"]


def a_menu(terms):
    """Two cash games and a tournament, of which the first leaves small change."""
    games = "stud_hi_lo", "razz", "stud_high"
    fives = Stakes(500, 500, 1000, 2000, chip=500)
    fees = {"rake": Rake(1000, 100, 400, chip=100), "drop": Drop(100, 2000), "time_charge": 0}
    one_to_five = Stakes(0, 100, 100, 500, 100, spread_limit=True)
    in_advance = {"time_charge": 300, "time_in_advance": True}
    stakes = Stakes(100, 200, 400, 800, 100), fives, Stakes(1200, 1200, 2400, 4800, 1200)
    levels = tuple(Level(each, minutes=1, break_minutes=n % 2) for n, each in enumerate(stakes))
    first = replace(terms, name="C", stakes=stakes[0], rake=Rake(), time_charge=0, level=1)
    return [
        Spread(replace(terms, name="A", stakes=fives, **fees), games, hands=1),
        Spread(replace(terms, name="B", game="razz", stakes=one_to_five, **in_advance)),
        Spread(first, games, 2, levels, starting_chips=1500),
    ]


class Monkey:
    def __init__(self, seed, madness):
        self.chance = chance = Random(seed)
        self.madness = madness
        money = {"stakes": Stakes(100, 200, 400, 800, 100), "rake": Rake(500, 100, 300)}
        terms = replace(drawn_terms(chance), verify_decks=False, **money)
        menu = chance.sample(a_menu(terms), 3) if seed % 2 else []
        terms = menu[0].terms if menu else terms
        self.start = Start("test", terms, ("blue", "red"), menu=tuple(menu))
        self.table = Table(Shift(terms))
        self.journal = []
        self.do(self.start)
        self.do(press(self.table, "sign_in", language="en"))
        for seat in chance.sample(range(1, 9), chance.choice([2, 3, 5, 7, 8, 8])):
            stack = 100 * chance.choice([1, 3, 9, 30, 500, 500])
            chips = {} if terms.level else {"amount": stack}
            self.do(press(self.table, "sit", seat=seat, name="", **chips))

    def do(self, command):
        self.command = command
        try:
            self.decided, self.table = decide(self.table, command)
        except Refusal:
            self.decided = ()
        self.journal += self.decided
        self.view = showing(self.table).view

    def answer(self, ask):
        chance = self.chance
        if ask.kind == "choice":
            return chance.choice(ask.options).value
        if ask.kind == "card":
            shown = [card.face for seat in self.view.seats for card in seat.cards if card.face]
            return chance.choice(shown if ask.name == "wrong" and shown else FACES)
        if ask.kind == "number":
            return chance.randint(0, 3)
        chip = self.table.smallest_chip  # the runtime refuses any other amount
        return "" if ask.kind == "text" else chip * chance.choice([0, 1, 2, 5, 40])

    def press(self, offer):
        answers = {ask.name: self.answer(ask) for ask in offer.asks}
        if (
            self.view.step.proof
            and offer.key == "key_card"
            and self.reads()
            and self.chance.random() < 0.8
        ):
            answers["card"] = self.reads()[-1]
        step = self.view.step
        showing = offer.key == "key_card" and step.facing in ("down", None)
        if showing and self.chance.random() < 0.7:
            lies = self.table.deal.felt.lies
            down = [card for p, card in lies.items() if (p.seat, p.facing) == (step.seat, "down")]
            answers["card"] = self.table.reads.get(self.chance.choice(down)) or answers["card"]
        if offer.key == "count" and self.chance.random() < 0.7:  # most counts cannot be
            held = {f"seat{seat.number}": len(seat.cards) for seat in self.view.seats}
            answers = {ask.name: held.get(ask.name, 0) for ask in offer.asks}
        return press(self.table, offer.key, by="Floor", **answers)

    def reads(self):
        return [read for card, read in self.table.reads.items() if card and read]

    def draw(self):
        out = set(self.reads())
        left = [face for face in FACES if face not in out]
        return Draw(self.chance.choice(left or FACES), self.view.deck)

    def sensible(self):
        """Something that the step asks for, or None if it offers nothing."""
        view = self.view
        if view.step.kind == "deal" and "next" not in view.keys:
            return self.draw()
        keys = [view.keys.get(key) for key in ("call", "call", "call", "fold", "bet", "next")]
        usable = [key for key in keys if key and not key.refusal] or list(view.choices)
        if view.step.kind == "seat_players":
            usable = list(view.menus["seats"])
        if view.step.kind == "won":
            usable = [offer for offer in offers(view) if offer.key == "choose_game"]
        if view.step.kind == "key_card":
            usable = usable[:1]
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
                *([Elapse("level")] * 3 if self.view.level else ()),
                self.draw(),
                Draw(None, doubt=chance.choice(DOUBTS)),
                Draw(chance.choice(FACES), chance.choice([self.view.deck, None])),
                chance.choice(
                    [
                        Stray(),
                        self.start,
                        Elapse("clock"),
                        Elapse("time_charge"),
                        ChangeDevice("sensor", chance.choice(["blind", None, None])),
                    ]
                ),
            ]
        )

    def step(self):
        command = self.mad() if self.chance.random() < self.madness else self.sensible()
        assert command, f"no way on from {self.view.step}"
        self.do(command)
