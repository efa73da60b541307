"""Jackpots on stacked decks, judged by other rules: `python -m tests.trust.jackpots --hands 2000`.

This is a careful dealer's soak, with all its mistakes, faults and power cuts. Each deck is
stacked with the least hands that qualify, hands one rank below them, and ties. At a showdown the
floor also corrects cards, voids hands and takes back its rulings, and the power is cut again.
"""

import argparse
import json
import sys
from collections import Counter
from dataclasses import replace
from operator import itemgetter
from random import Random

from controller.rules.house import Jackpot, Shares
from hw_sim.kit.stacking import stacked
from hw_sim.rig import Refused, Rig, offer
from hw_sim.shift import jackpot_rules
from hw_sim.shift.rooms import cash_menu, with_cards_only
from hw_sim.shift.soak import Soak

RANKS = "A23456789TJQKA"
SHARES = Shares(), Shares(40_00, 20_00, 40_00), Shares(33_34, 33_33, 33_33), Shares(60_00, 40_00, 0)
FOR_HIGH = "stud_hi_lo", "stud_high"
HANDS_A_ROOM = 50


def five_ranks(chance):
    """A straight, two pair, a full house or four of a kind. Only the first two can be tied."""
    one, other, third = chance.sample(RANKS[1:], 3)
    run = RANKS[chance.randrange(10) :][:5]
    return chance.choice(
        [run, run, one * 2 + other * 2 + third, one * 3 + other * 2, one * 4 + other]
    )


def one_below(ranks):
    """The same hand with its last rank one lower, or a straight that is one lower."""
    lowered = set(ranks) if len(set(ranks)) == 5 else {ranks[-1]}
    return "".join(RANKS[RANKS.rindex(rank) - 1] if rank in lowered else rank for rank in ranks)


def drawn_jackpots(chance):
    def least():
        kinds = "full house", "four of a kind", "straight", "two pair", "flush"
        return chance.choice(kinds) if chance.random() < 0.3 else five_ranks(chance)

    def jackpot(name, kind, **own):
        players, minimum = chance.choice([2, 2, 2, 3, 4]), chance.choice([0, 0, 0, 30_00, 80_00])
        return Jackpot(name, kind, least(), players, minimum, **own)

    return (
        jackpot("Main", "bad_beat", shares=chance.choice(SHARES)),
        jackpot("Mini", "bad_beat", shares=chance.choice(SHARES)),
        jackpot("High", "high_hand", minutes=chance.choice([7, 15, 30])),
        jackpot("Daily", "high_hand", minutes=24 * 60),
    )


class JackpotSoak(Soak):
    def __init__(self, rig, seed):
        super().__init__(rig, seed, "all")
        self._high_hands_paid = Counter()
        self.dealer.shuffle = self._stack

    def _stack(self, cards):
        chance, by_face = self._chance, {card.face: card for card in cards}
        seats = [seat.number for seat in self.rig.view.seats if seat.state == "waiting"]
        least = [each.hand for each in self.rig.terms.jackpots if not each.hand.islower()]
        pool = [*least[:2], *least, *map(one_below, least), five_ranks(chance), five_ranks(chance)]
        pool = chance.sample(pool, 2) if chance.random() < 0.4 else pool  # then there are ties
        left, hands = chance.sample(list(by_face), len(by_face)), {}
        for seat in seats:
            hands[seat] = []
            for rank in chance.choice(pool):
                left.remove(face := next((face for face in left if face[0] == rank), left[0]))
                hands[seat].append(face)
        if len(seats) < 7:  # or else the stub runs short, and is shuffled
            for hand in hands.values():
                hand += left.pop(), left.pop()
                chance.shuffle(hand)
        top = {seat: " ".join(hand) for seat, hand in hands.items()}
        cards[:] = [by_face[face] for face in stacked(top, list(by_face), chance)]

    def play_hand(self):
        self.dealer.seating.wanted = self._chance.choice([2, 3, 3, 3, 4, 4, 5, 6, 8])
        self._upsets = 3
        super().play_hand()
        if self._chance.random() < 0.3:
            self._pay_a_high_hand()

    def step(self):
        dealer, view = self.dealer, self.rig.view
        dealer.tightness = 0.3 if view.hand % 6 == 0 else 0  # a fold spoils the stacking
        decided = view.step.kind == "payout" or "bad_beat" in view.floor_for
        contested = decided and len(dealer.felt.in_hand) > 1 and not dealer.late_reports
        if contested and self._upsets and self._chance.random() < 0.2:
            self._upsets -= 1
            dealer.clean = False
            upsets = self._correct, self._correct, self._void, self._undo_a_ruling, self._power_cut
            self._chance.choice(upsets)()
        else:
            super().step()

    def _correct(self):
        """The floor finds that a down card is another, which was thought to be in the stub."""
        felt, stub = self.dealer.felt, self.rig.shoe.cards
        down = [p for p in felt.cards if p.seat in felt.in_hand and p.facing == "down"]
        unseen = [card for card in stub[:6] if card.face and card.face not in felt.seen]
        if unseen and (place := self._chance.choice(down)):
            wrong, right = felt.cards[place], self._chance.choice(unseen)
            felt.cards[place], stub[stub.index(right)] = right, wrong
            felt.seen.add(right.face)
            felt.mistapped.add(wrong.face)
            self.rig.key("correct_card", wrong=wrong.face, card=right.face)
            self.faults["corrected_at_the_showdown"] += 1

    def _void(self):
        self.faults["voided_at_the_showdown"] += 1
        self.dealer.felt.void_due = "floor"
        self.rig.key("void")
        self.dealer.give_back()

    def _undo_a_ruling(self):
        undo = offer(self.rig.view, "undo")
        if undo and "jackpot" in undo.label.values["what"].template:
            self.faults["ruling_undone"] += 1
            self.rig.key("undo")

    def _pay_a_high_hand(self):
        judge, key = self.dealer.jackpot_judge, offer(self.rig.view, "pay_high_hand")
        if not key:
            return
        self.rig.wait(1)  # so that the press is not held back to another moment
        choice = self._chance.choice(key.asks[0].options)
        hand, name = choice.value.split()
        ranked = {
            number: (since, seats, rank)
            for (jackpot, since), hands in judge.high_hands.items()
            for rank, (_, number, seats) in enumerate(
                sorted(hands, key=itemgetter(0), reverse=True), 1
            )
            if jackpot == name
        }
        since, seats, rank = ranked.get(int(hand), (0, (), 0))
        if choice.label.values.get("one", choice.label).values["rank"] != rank:
            judge.violation(f"hand {hand} was offered for payment with a wrong rank")
            return
        jackpot = next(each for each in self.rig.terms.jackpots if each.name == name)
        running = jackpot_rules.period(jackpot, self.rig.wall.now())[0] == since
        choice = choice.value
        amount, before = self._chance.randint(1, 500_00), self._high_hands_paid[choice]
        try:
            self.rig.key("pay_high_hand", high_hand=choice, amount=amount)
        except Refused as refusal:
            if not running:
                judge.violation(f"a high hand could not be paid: {refusal}")
            return
        if running:
            judge.violation("a high hand was paid before its period was over")
        self.faults["high_hand_paid_again" if before else "high_hand_paid"] += 1
        self._high_hands_paid[choice] = amount
        judge.paid.update(jackpot_rules.in_equal_parts(amount, seats))
        judge.paid.subtract(jackpot_rules.in_equal_parts(before, seats))


def room(seed, hands):
    chance = Random(seed)
    jackpots = drawn_jackpots(chance)
    menu = tuple(
        replace(spread, terms=replace(spread.terms, jackpots=jackpots, verify_decks=seed % 4 == 0))
        for spread in cash_menu(chance)
    )
    # Razz has no jackpots, so it gets fewer turns.
    menu = tuple(replace(s, rotation=s.rotation and (*s.rotation, *FOR_HIGH * 2)) for s in menu)
    menu = with_cards_only(menu) if seed % 5 == 4 else menu
    with Rig(terms=menu[0].terms, menu=menu, seed=seed) as rig:
        rig.set_clock(1_800_000_000 + chance.randrange(86_400))
        soak = JackpotSoak(rig, seed)
        soak.run(hands)
        return soak.result()


def run(seeds, hands=HANDS_A_ROOM):
    counts, violations = Counter(), []
    for seed in seeds:
        result = room(seed, hands)
        counts.update(settled=result["settled"], voided=result["voided"], **result["games"])
        counts.update(result["met"] | result["faults"])
        violations += [f"seed {seed}, {each}" for each in result["violations"]]
    return {**dict(sorted(counts.items())), "violations": violations}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0, help="of the first room")
    flags = parser.parse_args()
    found = run(range(flags.seed, flags.seed + -(-flags.hands // HANDS_A_ROOM)))
    print(json.dumps(found))
    sys.exit(bool(found["violations"]))
