"""A simulated shift, judged against the felt."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Literal

from controller.rules.house import Rake
from controller.settings.houses import load_house
from controller.table.terms import Terms
from hw_sim.rig import TERMS, Refused, Rig
from hw_sim.shift.card_mistakes import CARD_MISTAKES
from hw_sim.shift.dealer import Dealer
from hw_sim.shift.keying_mistakes import KEYING_MISTAKES
from hw_sim.shift.mishap import Mishap
from hw_sim.shift.screen import Stuck

Faults = Literal["none", "dealer", "device", "power", "all"]
MISTAKES: dict[str, Mishap] = CARD_MISTAKES | KEYING_MISTAKES
MOST_STEPS = 2000  # in one hand; the longest real one has a few hundred
HANDS_A_HOUSE = 100
HANDS_A_SHIFT = 250


def drawn_terms(chance: Random) -> Terms:
    """Some room's settings, so that a long soak meets every house rule."""
    house = replace(
        load_house(chance.choice(["default", "roberts", "tda", "wsop-live"])),
        open_pair_big_bet=chance.random() < 0.3,
        exposed_hole_card="misdeal" if chance.random() < 0.2 else "door_card",
    )
    fee = chance.choice(["none", "rake", "time"])
    rake = Rake(500, 100, 400) if fee == "rake" else Rake()
    return replace(TERMS, house=house, rake=rake, time_charge=300 * (fee == "time"))


class Soak:
    def __init__(self, rig: Rig, seed: int, faults: Faults, dealer: Dealer | None = None) -> None:
        self.rig = rig
        self.dealer = dealer or Dealer(rig, seed)
        self.judge = self.dealer.judge
        self.faults = Counter[str]()
        self.hands = 0
        self._chance = Random(f"soak {seed}")
        self._kinds = {"dealer", "device", "power"} if faults == "all" else {faults}
        self._due: list[Mishap] = []
        self._upset_street = 0  # one mistake a street is as much as a dealer can account for
        self._mend_in = 0

    def run(self, hands: int, progress: Callable[[], object] = lambda: None) -> None:
        self._take_over()
        for _ in range(hands):
            if self.hands and self.hands % HANDS_A_HOUSE == 0:
                self.change_terms(drawn_terms(self._chance))
            if self.hands and self.hands % HANDS_A_SHIFT == 0:
                self.close_shift()
            self.play_hand()
            progress()
        self.close_shift()

    def _take_over(self) -> None:
        """A data folder may hold an earlier run's players, and even its last hand."""
        if self.dealer.offered("void"):
            self.rig.key("void")
        seated = [seat for seat in self.rig.view.seats if seat.state != "empty"]
        self.dealer.felt.stacks = {seat.number: seat.stack for seat in seated}

    def change_terms(self, terms: Terms) -> None:
        self.rig.terms = self.dealer.felt.terms = terms
        self.rig.power_on()

    def close_shift(self) -> None:
        if self.rig.view.dealer:
            self.rig.key("close")
            details = self.rig.view.step.details
            if any(words.values.get("difference") for words in details):
                self.judge.violation("the shift's books do not balance")

    def play_hand(self) -> None:
        dealer, judge = self.dealer, self.judge
        finished = judge.settled + judge.voids.total()
        self._plan_hand()
        try:
            if self.rig.view.dealer:
                dealer.seating.come_and_go()
            for _ in range(MOST_STEPS):
                self.step()
                if judge.settled + judge.voids.total() > finished:
                    break
            else:
                raise Stuck("the hand does not end")
        except (Refused, Stuck) as error:
            judge.violation(f"no way on: {error}")
            self._start_afresh()
        self._mend()
        self.hands += 1

    def _plan_hand(self) -> None:
        self._upset_street = 0
        if "dealer" in self._kinds:
            self._due = self._chance.sample(list(MISTAKES.values()), self._chance.randint(0, 4))

    def step(self) -> None:
        dealer = self.dealer
        dealer.look()
        in_play = self.rig.view.stub is not None
        if "device" in self._kinds and in_play:
            self._device_fault()
        if "power" in self._kinds and self._chance.random() < 0.006:
            self._power_cut()
        elif mishap := self._mishap():
            self.faults[mishap.name] += 1
            dealer.clean = False
            mishap.script(dealer).own_up(dealer)
        else:
            dealer.step()

    def _mishap(self) -> Mishap | None:
        dealer = self.dealer
        street = dealer.felt.street
        upset = self._mend_in or self._upset_street >= street > 2
        for mishap in self._due:
            beam_out = "sensor" in dict(self.rig.view.faults) and mishap.name == "premature_cards"
            if upset and mishap.name != "typo" and not beam_out:
                continue
            if mishap.when(dealer) and self._chance.random() < mishap.odds:
                self._due.remove(mishap)
                self._upset_street = street + mishap.name.startswith(("late", "wrong_key_", "prem"))
                return mishap
        return None

    def _device_fault(self) -> None:
        sim, dealer = self.rig.sim, self.dealer
        if self._mend_in:
            self._mend_in -= 1
            dealer.clean = False
            self._upset_street = dealer.felt.street
            if not self._mend_in:
                sim.mend()
                self.rig.wait(0.5)
        elif self._chance.random() < 0.008 and self._upset_street < dealer.felt.street:
            name = self._chance.choice(sim.faults)
            self.faults[name] += 1
            sim.inject(name)
            dealer.clean = False
            self._mend_in = self._chance.randint(2, 30)

    def _mend(self) -> None:
        if self._mend_in:
            self._mend_in = 0
            self.rig.sim.mend()
            self.rig.wait(3)

    def _power_cut(self) -> None:
        dealer, rig = self.dealer, self.rig
        dealing = dealer.in_step and not dealer.felt.void_due
        rig.power_off()
        dark = self._chance.randint(0, len(dealer.felt.due)) if dealing else 0
        self.faults["power_cut_while_dealing" if dark else "power_cut"] += 1
        for _ in range(dark):
            dealer.deal()
        rig.wait(30)
        rig.power_on()
        dealer.clean = False

    def _start_afresh(self) -> None:
        """After a violation, so that the rest of the soak still means something."""
        self.rig.sim.mend()
        self._take_over()
        self.dealer.felt.miscounted.clear()

    def result(self) -> dict[str, object]:
        judge = self.judge
        return {
            "settled": judge.settled,
            "voided": judge.voids.total(),
            "faults": dict(sorted(self.faults.items())),
            "violations": judge.violations,
            "voids": dict(sorted(judge.voids.items())),
            "clean_hands": judge.clean_hands,
            "most_extra_presses": judge.most_extra_presses,
            "cards_keyed": self.dealer.keyed,
        }
