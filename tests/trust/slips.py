"""Every slip at the shoe, and every pair of them: `python -m tests.trust.slips`.

The dealer deals rightly whatever the screen says, and keys truthfully. So what the shoe reports
depends only on the slips, and is recorded once from the real drivers. The table then plays those
reports many times: once as the dealer does by habit, and once for each thing that could be done
otherwise at any moment, which includes every choice beside the step.
"""

import argparse
import json
import sys
from collections import Counter
from dataclasses import replace
from itertools import combinations_with_replacement, product
from random import Random
from types import SimpleNamespace
from typing import NamedTuple

from controller.rules.words import Refusal
from controller.runtime.decks import TaggedDecks
from controller.runtime.keys import with_keys
from controller.runtime.signals import Signals
from controller.table.commands.base import Stamp
from controller.table.commands.devices import Elapse, Start
from controller.table.decide import Press, decide
from controller.table.procedure import keys
from controller.table.public import public_view
from controller.table.records import Shift
from controller.table.state import Table
from firmware_bridge.signals import Draw, Stray
from hw_sim.hardware import SimHardware
from hw_sim.rig import TERMS

# Each makes its move at the shoe, and returns the cards that came out.
SLIPS = {
    "finger": lambda shoe: shoe.finger() or (),
    "half-pull": lambda shoe: shoe.half_pull() or (),
    "stray": lambda shoe: shoe.wave(shoe.cards[-1]) or (),
    "unread": lambda shoe: [shoe.pull_unread()],
    "missed-beam": lambda shoe: [shoe.pull_missed()],
    "two-at-once": lambda shoe: shoe.pull_two(),
    "stuck, front read": lambda shoe: shoe.pull_stuck(heard=0),
    "stuck, back read": lambda shoe: shoe.pull_stuck(heard=1),
    "one too many": lambda shoe: [shoe.pull()],
    "push-back": None,  # the last card out goes back, and is dealt again
}
BURN = 0, 0
MOST_STEPS = 300


class Case(NamedTuple):
    layout: str
    players: int
    all_in: bool  # from the antes on, with seat 2 tabled after third street
    slips: tuple  # each a street, how many of its cards are out, and a name


class Move(NamedTuple):
    street: int
    signals: tuple
    felt: tuple  # afterwards: each seat and slot, with its face
    ends_street: bool = False


def places(street, players):
    seats = range(1, players + 1)
    if street == 3:
        return [(seat, slot) for slot in range(3) for seat in seats]
    return [BURN, *((seat, street - 1) for seat in seats)]


def slips_of(streets, layout, players):
    for street in streets:
        cards = len(places(street, players))
        for out, name in product(range(cards + 1), SLIPS):
            takes_a_card = name not in ("finger", "half-pull", "stray", "push-back", "one too many")
            if out == cards and takes_a_card:
                continue
            if (name == "one too many" and out < cards) or (name == "push-back" and not out):
                continue
            if name != "stuck, back read" or layout == "pull":
                yield street, out, name


def cases():
    for layout, players in product(("pull", "mouth"), (2, 3)):
        for all_in, slip in product((False, True), slips_of(range(3, 8), layout, players)):
            yield Case(layout, players, all_in, (slip,))
        for all_in, streets in (False, [3]), (True, range(4, 8)):
            slips = list(slips_of(streets, layout, players))
            for one, other in combinations_with_replacement(slips, 2):
                yield Case(layout, players, all_in, (one, other))
                if one[:2] == other[:2] and one != other:
                    yield Case(layout, players, all_in, (other, one))


def record(case, kind):
    """The hand as the shoe reports it, move by move, and the deck that it was dealt from."""
    heard, moves, felt = [], [], {}
    sim = SimHardware(kind, heard.append, layout=case.layout)
    shoe, cards = sim.shoe, sim.cards("blue")
    Random(0).shuffle(cards)
    shoe.load(cards)
    sim.settle()
    sim.run(0.5)
    sim.hardware.reload()
    heard.clear()
    out = []  # this street's cards; any beyond its places begin the next
    for street in range(3, 8):
        due, slips = places(street, case.players), [s for s in case.slips if s[0] == street]
        while slips or len(out) < len(due):
            name = slips.pop(0)[2] if slips and slips[0][1] <= len(out) else None
            if name == "push-back":
                shoe.push_back(out.pop())
            else:
                out += SLIPS[name](shoe) if name else [shoe.pull()]
            sim.settle()
            sim.run(0.5 if name else 0)
            lying = felt | {place: card.face for place, card in zip(due, out, strict=False)}
            signals = tuple(replace(s, at=0) if isinstance(s, Draw | Stray) else s for s in heard)
            moves.append(Move(street, signals, tuple(lying.items())))
            heard.clear()
        moves[-1] = moves[-1]._replace(ends_street=True)
        felt, out = lying, out[len(due) :]
    sim.close()
    return tuple(moves), sim.decks["blue"]


class Moment(NamedTuple):
    table: Table
    made: int = 0  # moves at the shoe
    tabled: frozenset = frozenset()
    bet_tried: bool = False  # since the last move
    story: tuple = ()


class Hand:
    """One recorded hand, played in every way that departs from habit at most so many times."""

    def __init__(self, case, moves, deck):
        self.case, self.moves = case, moves
        self.decks = object.__new__(TaggedDecks)
        self.decks.decks = {deck.name: deck}
        self.found, self.played, self.choices = [], 0, set()

    def explore(self, departures):
        terms = replace(TERMS, verify_decks=False)
        table = decide(Table(Shift(terms)), Start("test", terms, ("blue",))).table
        moment = self.press(Moment(table), "sign_in", language="en")
        for seat in range(1, self.case.players + 1):
            chips = 100 if self.case.all_in else 10_000
            moment = self.press(moment, "sit", seat=seat, amount=chips, name="")
        self.play(self.press(moment, "start")._replace(story=()), departures)

    def play(self, moment, departures):
        self.played += 1
        for _ in range(MOST_STEPS):
            showing = self.look(moment)
            if showing is None:
                return
            habit, *others = self.options(moment, showing) or [None]
            if habit is None:
                break
            for other in others if departures else ():
                if after := other():
                    self.play(after, departures - 1)
            if (moment := habit()) is None:
                return
        self.found.append(("no way on", moment.story[:60]))

    def felt(self, moment):
        return dict(self.moves[moment.made - 1].felt) if moment.made else {}

    def look(self, moment):
        """The screen, or None once the hand is judged."""
        view, felt = public_view(moment.table), self.felt(moment)
        shown = {card.face for seat in view.seats for card in seat.cards}
        for (seat, slot), face in felt.items():
            if face in shown and seat and slot in (0, 1, 6) and seat not in moment.tabled:
                self.found.append(("hole card shown", moment.story))
                return None
        if view.step.kind == "payout" and moment.made == len(self.moves):
            for seat in view.seats[: self.case.players]:
                real = {face for (owner, _), face in felt.items() if owner == seat.number}
                if {card.face for card in seat.cards} != real:
                    verdict = "unseen wrong card" if self.unseen() else "wrong card paid"
                    self.found.append((verdict, moment.story))
                    break
            return None
        return with_keys(view, keys(moment.table, view.step))

    def unseen(self):
        """Seventh street's last card was stuck to another, and the shoe saw a clean street."""
        signals = [s for move in self.moves if move.street == 7 for s in move.signals]
        clean = all(isinstance(s, Draw) and s.identity for s in signals)
        stuck = any(street == 7 and "stuck" in name for street, _, name in self.case.slips)
        return stuck and clean and len(signals) == self.case.players + 1

    def options(self, moment, showing):
        """What the dealer can do now, with the habit first."""
        view, step, felt = showing.view, showing.view.step, self.felt(moment)
        last = self.moves[moment.made - 1] if moment.made else None
        street_out = bool(last and last.ends_street)
        street = last.street if last else 3
        on_screen = 3 + ["Th", "Fo", "Fi", "Si", "Se"].index(view.street.template[:2])

        def press(name, **answers):
            return lambda: self.press(moment, name, showing, **answers)

        # Bets are keyed before the next street is dealt, but an all-in's cards just keep coming.
        may_deal = not street_out or self.case.all_in or on_screen > street
        deal = [lambda: self.move(moment)] if may_deal and moment.made < len(self.moves) else []
        chosen = [o for o in view.choices if o.key not in ("key_card", "show_seat", "all_in_for")]
        self.choices.update(offer.key for offer in chosen)
        choices = [
            press(offer.key, **dict(zip([a.name for a in offer.asks], values, strict=True)))
            for offer in chosen
            for values in product(*([o.value for o in ask.options] for ask in offer.asks))
        ]
        match step.kind:
            case "all_in_or_more":
                return [press("all_in")]
            case "ruling" | "reshuffle":
                return [press(view.keys["next"].key)]
            case "floor":
                return [press("overrule")]  # the floor looks at the felt, where all is well
            case "still":
                return [lambda: self.do(moment, Elapse("still"), "still"), *deal, *choices]
            case "key_card" if (step.seat, step.slot) in felt:
                return [press("key_card", card=felt[step.seat, step.slot]), *deal, *choices]
            case "held" if street_out:
                return [*choices, *deal]
            case "act" if street_out:
                return [press("call"), *choices]
            case "show" if not deal:
                return [lambda: self.table_hand(moment, step.seat, "show"), *choices]
            case "deal" if self.case.all_in and street_out and 2 not in moment.tabled:
                if "show_seat" in showing.keys:
                    return [lambda: self.table_hand(moment, 2, "show_seat", seat=2)]
        if step.kind == "deal" and street_out and on_screen <= street:
            betting = not self.case.all_in and "call" in showing.keys and not moment.bet_tried
            if betting:
                return [lambda: self.bet_too_soon(moment, showing), *choices]
            return [*deal, press("street_is_out"), *choices]
        return [*deal, *choices]

    def do(self, moment, command, told):
        try:
            table = decide(moment.table, command).table
        except Refusal as refusal:
            if told.startswith("key_card"):
                self.found.append((f"true card refused: {refusal}", moment.story))
            return None
        return moment._replace(table=table, story=(*moment.story, told))

    def press(self, moment, name, showing=None, /, **answers):
        if showing is None:
            view = public_view(moment.table)
            showing = with_keys(view, keys(moment.table, view.step))
        told = " ".join([name, *map(str, answers.values())])
        return self.do(moment, Press(showing.keys[name], answers, Stamp(0, "Staff", "Why")), told)

    def table_hand(self, moment, whose, name, **answers):
        return self.press(moment._replace(tabled=moment.tabled | {whose}), name, **answers)

    def bet_too_soon(self, moment, showing):
        return self.do(moment._replace(bet_tried=True), showing.keys["call"].if_refused, "bet")

    def move(self, moment):
        recorder = SimpleNamespace(table=moment.table)
        recorder.record = lambda c: setattr(recorder, "table", decide(recorder.table, c).table)
        signals, move = (
            Signals(recorder, self.decks, SimpleNamespace(tool=None)),
            self.moves[moment.made],
        )
        signals.waiting += move.signals
        while signals.waiting:
            signals.take()
        told = "/".join(getattr(s, "doubt", None) or type(s).__name__ for s in move.signals)
        story = *moment.story, f"[{told}]"
        return Moment(recorder.table, moment.made + 1, moment.tabled, False, story)


def run(chosen, kind="pn532"):
    counts, violations, choices, done = Counter(), [], set(), {}
    for case in chosen:
        moves, deck = record(case, kind)
        counts["single slips" if len(case.slips) == 1 else "pairs"] += 1
        # A finger and a half-pull, say, may be the very same to the table and on the felt.
        if (same := (case.all_in, len(case.slips), hash(moves))) not in done:
            hand = Hand(case, moves, deck)
            hand.explore(departures=3 - len(case.slips))
            done[same] = dict(reversed(hand.found))
            counts["hands played"] += hand.played
            choices |= hand.choices
        for verdict, story in done[same].items():
            counts[verdict] += 1
            if verdict != "unseen wrong card":
                violations.append(f"{verdict}: {case}: {', '.join(story)}")
        if sys.stderr.isatty():
            print(counts["single slips"] + counts["pairs"], "cases", end="\r", file=sys.stderr)
    return {**counts, "choices": sorted(choices), "violations": violations}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shoe", default="pn532", choices=["pn532", "cr95hf", "acr122u"])
    parser.add_argument("--sample", type=int, help="only so many cases, chosen by the seed")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--players", type=int, choices=[2, 3], help="only these cases")
    parser.add_argument("--layout", choices=["pull", "mouth"], help="only these cases")
    flags = parser.parse_args()
    chosen = [
        case
        for case in cases()
        if flags.players in (None, case.players) and flags.layout in (None, case.layout)
    ]
    if flags.sample:
        chosen = Random(flags.seed).sample(chosen, flags.sample)
    result = run(chosen, flags.shoe)
    print(json.dumps(result, indent=1))
    sys.exit(bool(result["violations"]))
