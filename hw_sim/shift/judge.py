"""Holds the screen to the felt."""

from collections import Counter
from collections.abc import Iterator

from controller.rules.dealing import DOOR, LAST
from controller.rules.opening import clockwise, opener
from controller.rules.words import Words
from controller.table.terms import Terms
from controller.table.view import View
from hw_sim.shift.felt import Felt
from hw_sim.shift.reckoning import payout

EXTRA_PRESSES = 3  # Deal, Doors are up, Pay


class Judge:
    def __init__(self, felt: Felt, terms: Terms) -> None:
        self.felt, self.terms = felt, terms
        self.violations: list[str] = []
        self.settled = 0
        self.voids = Counter[str]()
        self.clean_hands = self.most_extra_presses = 0
        self.hand = 0

    def violation(self, text: str) -> None:
        entry = f"hand {self.hand}: {text}"
        if entry not in self.violations[-5:]:
            self.violations.append(entry)

    def shown(self, view: View) -> None:
        """Every view that the screen is sent."""
        self.hand = view.hand
        if view.stub is None:
            return  # no hand is in play
        hidden = set(_faces(view)) - self.felt.seen
        if hidden - {card.face for seat in view.seats for card in seat.cards if card.keyed}:
            self.violation("a hidden card was shown")

    def opened(self, view: View) -> None:
        """A street's betting is about to begin."""
        felt = self.felt
        self._cards(view)
        boards = {s: [face for face in felt.hand(s)[DOOR:LAST] if face] for s in felt.in_hand}
        able = [seat for seat in felt.with_chips if view.seats[seat - 1].state == "live"]
        if view.step.seat != clockwise(able, opener(boards, felt.house))[0]:
            self.violation(f"seat {view.step.seat} was wrongly asked to open")

    def stub(self, view: View, cards: int) -> None:
        if view.stub != cards:
            self.violation(f"the stub has {cards} cards, and the screen says {view.stub}")

    def _cards(self, view: View) -> None:
        for seat in self.felt.in_hand:
            real, shown = self.felt.hand(seat), view.seats[seat - 1].cards
            if len(real) != len(shown):
                self.violation(f"seat {seat} has {len(real)} cards, and the screen {len(shown)}")
            elif any(card.face not in (None, face) for card, face in zip(shown, real, strict=True)):
                self.violation(f"a wrong card was shown at seat {seat}")

    def paying(self, view: View) -> None:
        self._cards(view)
        paid = Counter[int]()
        for pot in view.pots:
            for share in pot.shares:
                paid[share.seat] += share.amount
        if paid.total() + view.rake != sum(self.felt.paid.values()):
            self.violation("chips were made or lost")
        due, rake = payout(self.felt, self.terms)
        if (+paid, view.rake) != (due, rake):
            self.violation(f"wrong payout: {dict(paid)} for {dict(due)}")
        if self.felt.void_due:
            self.violation("a hand was paid that the rules make void")
        self.settled += 1

    def voided(self, view: View) -> None:
        cause = self.felt.void_due
        back = {share.seat: share.amount for pot in view.pots for share in pot.shares}
        if cause is None:
            self.violation("a hand was voided that the rules would have played")
        elif back != self.felt.paid:
            self.violation(f"a void hand gave back {back} for {self.felt.paid}")
        self.voids[cause or "unlawful"] += 1

    def stacks(self, view: View) -> None:
        """Between hands."""
        for seat, chips in self.felt.stacks.items():
            if view.seats[seat - 1].stack == chips:
                self.felt.miscounted.discard(seat)
            elif seat not in self.felt.miscounted:
                self.violation(f"seat {seat}'s stack is wrong on the screen")
                self.felt.miscounted.add(seat)

    def clean_hand(self, extra_presses: int) -> None:
        """Presses beyond one for each action, each show or muck, and each reshuffle."""
        self.clean_hands += 1
        self.most_extra_presses = max(self.most_extra_presses, extra_presses)
        if extra_presses > EXTRA_PRESSES:
            self.violation(f"a clean hand took {extra_presses} presses beyond its actions")


def _faces(view: View) -> Iterator[str]:
    for seat in view.seats:
        yield from (card.face for card in seat.cards if card.face)
    if view.common and view.common.face and not view.common.keyed:
        yield view.common.face
    if view.step.kind == "payout":
        yield from (face for pot in view.pots for share in pot.shares for face in share.cards)
    for words in (view.step.words, *view.step.details, *view.alarms):
        yield from _named(words)


def _named(words: Words) -> Iterator[str]:
    if "card" in words.values:
        yield words.values["card"]
    yield from words.values.get("cards", ())
