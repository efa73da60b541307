"""Every slip at the shoe, and every pair of them: `python -m tests.trust.slips`.

The dealer deals rightly whatever the screen says, and keys truthfully. So what the shoe reports
depends only on the slips, and is recorded once from the real drivers. The table then plays those
reports many times: once as the dealer does by habit, and once for each thing that could be done
otherwise from the first slip's street on. That includes every choice beside the step, with every
answer. After a single slip the dealer may depart from habit twice.
"""

import argparse
import json
import sys
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import combinations_with_replacement, product
from random import Random
from types import SimpleNamespace
from typing import NamedTuple

from controller.rules.words import Refusal
from controller.runtime.decks import TaggedDecks
from controller.runtime.keys import with_keys
from controller.runtime.signals import Signals
from controller.table.commands.base import Stamp
from controller.table.commands.devices import Start
from controller.table.dealer_view import DealerView
from controller.table.decide import Press, decide
from controller.table.procedure import keys, next_step
from controller.table.public import public_view
from controller.table.records import Shift
from controller.table.state import Table
from firmware_bridge.signals import Draw, Stray
from hw_sim import slips
from hw_sim.hardware import SimHardware
from hw_sim.rig import TERMS

# Which of two stuck cards is read is left to chance elsewhere, so here each is a slip of its own.
SLIPS = {
    **{name: slip for name, slip in slips.SLIPS.items() if name != "stuck-together"},
    "stuck, front read": slips.Slip(2, lambda shoe, _: shoe.pull_stuck(heard=0)),
    "stuck, back read": slips.Slip(2, lambda shoe, _: shoe.pull_stuck(heard=1)),
}
KEYED_TRUTHFULLY = ("key_card", "show_seat", "all_in_for", "rest_fold", "checked_round")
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
            # Once the street is out, the only card that can be drawn is one too many.
            if SLIPS[name].cards_out and (out == cards) != (name == "one-too-many"):
                continue
            if name == "push-back" and not out:
                continue
            if name != "stuck, back read" or layout == "pull":
                yield street, out, name


def cases():
    for layout, players in product(("pull", "mouth"), (2, 3)):
        for all_in, slip in product((False, True), slips_of(range(3, 8), layout, players)):
            yield Case(layout, players, all_in, (slip,))
        for all_in, streets in (False, [3]), (True, range(4, 8)):
            for one, other in combinations_with_replacement(slips_of(streets, layout, players), 2):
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
        due, to_make = places(street, case.players), [s for s in case.slips if s[0] == street]
        while to_make or len(out) < len(due):
            name = to_make.pop(0)[2] if to_make and to_make[0][1] <= len(out) else None
            in_hand = out.pop() if name == "push-back" else None
            out += slips.make_slip(shoe, SLIPS[name], in_hand) if name else [shoe.pull()]
            sim.settle()
            sim.run(0.5 if name else 0)
            lying = felt | {place: card.face for place, card in zip(due, out, strict=False)}
            signals = tuple(replace(s, at=0) if isinstance(s, Draw | Stray) else s for s in heard)
            moves.append(Move(street, signals, tuple(lying.items())))
            heard.clear()
        if moves[-1].street < street:  # the last street's extra cards were enough for all of it
            lying = felt | {place: card.face for place, card in zip(due, out, strict=False)}
            moves.append(Move(street, (), tuple(lying.items())))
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
        self.found, self.played, self.offered = [], 0, set()
        self.felts = [{}, *(dict(move.felt) for move in moves)]  # after so many moves
        self._last_step = None, None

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
            step = self.step(moment.table)
            if self.judged(moment, step):
                return
            free = departures and moment.table.deal.street >= self.case.slips[0][0]
            options = self.options(moment, step)
            if (habit := next(options, None)) is None:
                break
            for other in options if free else ():
                if after := other():
                    self.play(after, departures - 1)
            if (after := habit()) is None:
                break
            moment = after
        self.found.append(("no way on", moment.story[:60]))

    def step(self, table):
        if self._last_step[0] is not table:
            self._last_step = table, next_step(table)
        return self._last_step[1]

    def judged(self, moment, step):
        """Whether the hand is over, or has gone wrong."""
        felt = self.felts[-1]  # a card that is pushed back is dealt to the same place again
        for (_, facing, seat, slot), face in moment.table.deal.public().items():
            if felt.get((seat, slot)) != face or (facing == "down" and seat not in moment.tabled):
                self.found.append(("hidden or wrong card shown", moment.story))
                return True
        if step.kind != "payout" or moment.made < len(self.moves):
            return False
        for seat in public_view(moment.table).seats[: self.case.players]:
            real = {face for (owner, _), face in felt.items() if owner == seat.number}
            if {card.face for card in seat.cards} != real:
                self.found.append(("wrong card paid", moment.story))
                break
        return True

    def options(self, moment, step):
        """What the dealer can do now, with the habit first."""
        felt, all_in = self.felts[moment.made], self.case.all_in
        last = self.moves[moment.made - 1] if moment.made else None
        street_out = bool(last and last.ends_street)
        behind = street_out and moment.table.deal.street <= last.street

        def press(name, **answers):
            return lambda: self.press(moment, name, **answers)

        # Bets are keyed before the next street is dealt, but an all-in's cards just keep coming.
        may_deal = (all_in or not behind) and moment.made < len(self.moves)
        deal = [lambda: self.move(moment)] if may_deal else []
        match step.kind:
            case "all_in_or_more":
                yield press("all_in")
                return
            case "ruling" | "reshuffle":
                yield press("done" if step.kind == "ruling" else "reshuffled")
                return
            case "floor":
                yield press("overrule")  # the floor looks at the felt, where all is well
                return
            case "key_card" if (step.seat, step.slot) in felt:
                yield press("key_card", card=felt[step.seat, step.slot])
            case "held" if street_out:
                yield from self.choices(moment, step)
                yield from deal
                return
            case "act" if street_out:
                yield press("call")
            case "show" if not deal:
                yield lambda: self.table_hand(
                    moment, step.seat, "key_card", card=felt[step.seat, 0]
                )
            case "deal" if all_in and street_out and not moment.tabled and not behind:
                yield lambda: self.table_hand(moment, 2, "show_seat", seat=2)
                return
            case "deal" if behind:
                bet = self.key(moment, "call")
                if bet and not all_in and not moment.bet_tried:
                    yield lambda: self.do(moment._replace(bet_tried=True), bet.if_refused, "bet")
                else:
                    yield from deal
                    deal = []
                    yield press("street_is_out")
        yield from deal
        yield from self.choices(moment, step)

    def choices(self, moment, step):
        """All but those that key a card, a bet or a Show, which are keyed truthfully."""
        view = with_keys(DealerView.of(public_view(moment.table)), keys(moment.table, step)).view
        for offer in view.choices:
            if offer.key not in KEYED_TRUTHFULLY:
                self.offered.add(offer.key)
                for values in product(*([o.value for o in ask.options] for ask in offer.asks)):
                    answers = dict(zip([ask.name for ask in offer.asks], values, strict=True))
                    yield partial(self.press, moment, offer.key, **answers)

    def key(self, moment, name):
        table = moment.table
        return next((key for key in keys(table, self.step(table)) if key.name == name), None)

    def do(self, moment, command, told):
        try:
            table = decide(moment.table, command).table
        except Refusal as refusal:
            if told.startswith("key_card"):
                self.found.append((f"true card refused: {refusal}", moment.story))
            return None
        return moment._replace(table=table, story=(*moment.story, told))

    def press(self, moment, name, /, **answers):
        told = " ".join([name, *map(str, answers.values())])
        return self.do(moment, Press(self.key(moment, name), answers, Stamp(0, "Staff", "?")), told)

    def table_hand(self, moment, whose, name, **answers):
        return self.press(moment._replace(tabled=moment.tabled | {whose}), name, **answers)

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
            choices |= hand.offered
        for verdict, story in done[same].items():
            counts[verdict] += 1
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
