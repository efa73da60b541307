"""Open released folders, and play each hand out: `python -m tests.trust.play_on FOLDER...`.

A folder's `expected.json` has the release's `view` and `head`, and its `exported` stacks or list of
`hands`. It may have the true `felt` too. If not, the cards that nobody saw are taken to be those
that were read, or else are made up.
"""

import json
import shutil
import sys
import tempfile
import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random
from types import SimpleNamespace

from controller.journal.audit import verify
from controller.journal.head import Head
from controller.runtime.status import restarted_table, status
from firmware_bridge.faces import FACES
from hw_sim.rig import Refused, Rig, offer
from hw_sim.shift.payout import payout
from tests.controller.journal.commands import doorcard

COMMON = 0  # the common card lies as if at this seat

# What the dealer presses at a step that needs no look at the felt: the first that is offered.
ANSWERS = {
    "act": ("call", "all_in", "bet", "fold"),
    "all_in_or_more": ("all_in",),
    "exposed_seventh": ("play_on",),
    "floor": ("overrule",),
    "frozen": ("unfreeze",),
    "held": ("no_card",),
    "relay": ("as_shown",),
    "ruling": ("done",),
    "show": ("show",),
    "show_all": ("show_all",),
}


class Dealer:
    """Checks and calls to a showdown, and says only what is on the felt."""

    def __init__(self, rig, felt=None):
        self.rig, self.deck = rig, {card.face: card for card in rig.cards()}
        felt = felt or made_up(rig.view, rig.controller._recorder.table)
        self.hands = {int(seat): dict(enumerate(faces)) for seat, faces in felt["seats"].items()}
        self.hands[COMMON] = {0: felt["common"]}
        self.burns = len(felt["burns"])
        self.void_due = felt.get("void_due")
        rig.load(self.deck[face] for face in felt["stub"] if face)

    def held(self, seat):
        return [face for _, face in sorted(self.hands[seat].items()) if face]

    def play(self):
        """To the hand's end, where every chip is checked."""
        if self.void_due:
            return self.void()
        for _ in range(500):
            if self.rig.view.step.kind == "payout":
                return self.pay()
            self.step()
        raise AssertionError("the hand does not end")

    def step(self):
        rig, step = self.rig, self.rig.view.step
        hand, slot = self.hands[step.seat or COMMON], step.slot or 0
        match step.kind:
            case "count":
                self.count()
            case "deal" if offer(rig.view, "street_is_out") and step.facing is None:
                rig.key("street_is_out")
            case "deal" if step.facing == "burn":
                rig.pull()
            case "deal" if hand.get(slot) and offer(rig.view, "street_is_out"):
                rig.key("street_is_out")  # the shoe has missed a card
            case "deal":
                hand[slot] = rig.pull().face
            case "reshuffle":
                for place in rig.controller._recorder.table.playing.felt.to_replace:
                    del self.hands[place.seat][place.slot]
                dealt = {face for seat in self.hands for face in self.held(seat)}
                rig.load(card for face, card in self.deck.items() if face not in dealt)
                rig.key("reshuffled")
            case "key_card":
                rig.key("key_card", card=self.face(step.seat or COMMON, slot))
            case kind:
                rig.key(next(key for key in ANSWERS[kind] if offer(rig.view, key)))

    def face(self, seat, slot):
        """A card that the table counted and the felt lacks is dealt now, past the beam."""
        if not self.hands[seat].get(slot):
            self.hands[seat][slot] = self.rig.shoe.cards.pop(0).face
        return self.hands[seat][slot]

    def count(self):
        counts = {f"seat{seat}": len(self.held(seat)) for seat in self.hands if seat}
        common = len(self.held(COMMON))
        burned = self.burns > max(0, max(counts.values()) + common - 3)
        try:
            self.rig.key("count", **counts, common=common, burned=int(burned))
        except Refused:  # a burn too many or too few has upset the reckoning
            self.rig.key("count", **counts, common=common, burned=int(not burned))

    def void(self):
        number = self.rig.view.hand
        self.rig.key("void")
        record = self.rig.journal.hand(number)
        recounts = sum(move.chips for move in record.moves if move.kind == "recount")
        assert sum(seat.closing - seat.opening for seat in record.seats) == recounts

    def pay(self):
        view = self.rig.view
        for seat in view.seats:
            for slot, card in enumerate(seat.cards):
                assert card.face in (None, self.hands[seat.number].get(slot))
        self.rig.key("pay")
        record, paid = self.rig.journal.hand(view.hand), Counter()
        for move in record.moves:
            paid[move.seat] += move.chips if move.kind != "recount" else 0
        live = [seat for seat in view.seats if seat.state in ("live", "all_in", "mucked")]
        pots, rake, *_ = payout(
            SimpleNamespace(
                terms=record.terms,
                paid=paid,
                round=SimpleNamespace(street=max(move.street for move in record.moves)),
                live=[seat.number for seat in live],
                mucked=[move.seat for move in record.moves if move.kind == "muck"],
                hand=self.held,
                common=self.held(COMMON),
            )
        )
        won = sum(pots, Counter())
        assert view.rake == rake
        for before, after in zip(view.seats, self.rig.view.seats, strict=True):
            assert after.stack == before.stack + won[before.number]


def made_up(view, table):
    seats = {s.number: [card.face for card in s.cards] for s in view.seats if s.state != "empty"}
    common = view.common and view.common.face
    lies = table.deal.felt.lies if table.deal else {}
    for place, card in lies.items():
        known = {common, *(face for cards in seats.values() for face in cards)}
        if place.slot < len(seats.get(place.seat, ())) and table.reads.get(card) not in known:
            seats[place.seat][place.slot] = seats[place.seat][place.slot] or table.reads.get(card)
    unseen = sorted(set(FACES) - {common, *(face for cards in seats.values() for face in cards)})
    Random(0).shuffle(unseen)
    unseen.sort(key=lambda face: face in table.reads.values())  # so that no burn is dealt again
    seats = {seat: [face or unseen.pop() for face in cards] for seat, cards in seats.items()}
    burns = ["??"] * (max(map(len, seats.values())) - 3)
    return {"seats": seats, "common": common, "stub": unseen, "burns": burns}


def as_expected(view):
    """In the form of `expected.json`."""
    seats = [
        {name: getattr(seat, name) for name in ("number", "state", "name", "stack", "bet")}
        | {"cards": [card.face for card in seat.cards]}
        for seat in view.seats
    ]
    about = {name: getattr(view, name) for name in ("hand", "stub", "held", "dealer")}
    street = view.street and view.street.template
    return about | {"street": street, "pot": sum(pot.amount for pot in view.pots), "seats": seats}


def chips(view):
    in_front = sum(seat.stack + seat.bet for seat in view.seats)
    return in_front + sum(pot.amount for pot in view.pots) + view.rake + view.drop


def exported(data):
    out = data / "hands.phhs"
    assert doorcard("journal", "export", "--data", data, "--out", out).status == 0
    hands = tomllib.loads(out.read_text()).values()
    return {str(hand["hand"]): hand["finishing_stacks"] for hand in hands}


def stands_as_expected(data, view, expected):
    shown = as_expected(view) | {"game": view.game}
    wanted = expected["view"] | {"seats": expected.get("seats") or expected["view"]["seats"]}
    assert {name: shown[name] for name in wanted} == wanted
    assert exported(data).items() >= expected.get("exported", {}).items()
    listed = [
        *map(json.loads, doorcard("journal", "hands", "--json", "--data", data).out.splitlines())
    ]
    for then in expected["hands"] if "seats" in expected else ():
        assert any(now.items() >= then.items() for now in listed)


def opens_and_plays_on(data):
    expected = json.loads((data / "expected.json").read_text())
    heads = [Head.parse(expected["head"])] if expected["head"] else []
    assert verify(data, heads).fault is None
    stands_as_expected(data, status(data), expected)
    shift = restarted_table(data).shift
    with Rig(data=data, **{"terms": shift.terms, "menu": shift.menu} if shift.menu else {}) as rig:
        before = rig.view
        stands_as_expected(data, before, expected)
        assert rig.journal.head() == expected["head"]
        if before.street:
            Dealer(rig, expected.get("felt")).play()
            assert chips(replace(rig.view, pots=())) == chips(before)
    assert verify(data, heads).fault is None
    assert exported(data).items() >= expected.get("exported", {}).items()


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            print(folder, flush=True)
            opens_and_plays_on(shutil.copytree(folder, Path(scratch, "data")))
