"""A shift with the careless dealer, in which anything may go wrong at any draw."""

from hw_sim.rig import Rig
from hw_sim.shift import keying_slips
from hw_sim.shift.careless import CarelessDealer
from hw_sim.shift.soak import Faults, Soak
from hw_sim.slips import SLIPS

# The odds of a slip at each step, drawn once a hand. A lone slip is the hardest for the table to
# notice, so most hands have few.
SLIP_ODDS = (0, 0.02, 0.02, 0.05, 0.1, 0.3)
# The odds of each slip that can happen only at a street's end. They are higher, since a street has
# few such moments.
END_ODDS = (0, 0, 0.3)
FAULT_ODDS = (0, 0, 0, 0.01, 0.03)
CUT_ODDS = (0, 0, 0, 0.005, 0.02)
STEADY_ODDS = 0.2  # of a hand in which nothing goes wrong but the keying of cards
KEYING_ODDS = 0.25  # of each slip in keying a card, whenever it can be made


class CarelessSoak(Soak):
    dealer: CarelessDealer

    def __init__(self, rig: Rig, seed: int, faults: Faults) -> None:
        super().__init__(rig, seed, faults, CarelessDealer(rig, seed))
        self._slip_odds = self._fault_odds = self._cut_odds = 0.0
        self._sticky_odds = self._extra_odds = 0.0
        self._habits: list[str] = []
        self._keying_slips: list[keying_slips.KeyingSlip] = []
        self._keying_slips_from = 0  # a street

    def _plan_hand(self) -> None:
        super()._plan_hand()
        self._slip_odds = self._chance.choice(SLIP_ODDS) * ("dealer" in self._kinds)
        self._sticky_odds = self._chance.choice(END_ODDS) * ("dealer" in self._kinds)
        self._extra_odds = self._chance.choice(END_ODDS) * ("dealer" in self._kinds)
        # A hand often gets only a few kinds of slip, so that two slips can cancel each other with
        # no third to give them away.
        self._habits = self._chance.sample(list(SLIPS), self._chance.choice([1, 2, 3, len(SLIPS)]))
        self._fault_odds = self._chance.choice(FAULT_ODDS) * ("device" in self._kinds)
        self._cut_odds = self._chance.choice(CUT_ODDS) * ("power" in self._kinds)
        self._keying_slips = [keying_slips.slip_onto_show] if "dealer" in self._kinds else []
        self._keying_slips_from = 0
        steady = "dealer" in self._kinds and self._chance.random() < STEADY_ODDS
        # A blind reader stays a fault until it reads again, which is trouble for the next hand too.
        self.dealer.steady = steady and not self.rig.view.faults
        if self.dealer.steady:
            if self.rig.spots and self._chance.random() < 0.5:
                self._keying_slips.append(self._chance.choice(keying_slips.AT_THE_SPOTS))
                # It is made once a hand, so left to chance it would seldom outlast third street.
                self._keying_slips_from = self._chance.randint(3, 6)
            else:
                self._keying_slips += keying_slips.OF_CARDS
            self._slip_odds = self._fault_odds = self._cut_odds = 0
            self._sticky_odds = self._extra_odds = 0

    def step(self) -> None:
        dealer, chance = self.dealer, self._chance
        dealer.follow_screen()
        if self.rig.view.stub is None:
            dealer.step()
            return
        self._device_fault()
        if self.rig.spots:
            self._at_the_spots()
        # Most slips are made while dealing, and a few with the shoe at rest.
        odds = self._slip_odds if dealer.can_deal or dealer.just_dealt else self._slip_odds / 4
        if chance.random() < self._cut_odds:
            self._power_cut()
        elif slip := self._slip_at_the_end():
            self._slip(slip)
        elif chance.random() < odds:
            self._slip()
            self.rig.wait(chance.choice([0, 0, 0.5, 2]))
        elif not self._slip_at_the_keys():
            dealer.step()

    def _at_the_spots(self) -> None:
        dealer, landings = self.dealer, self.dealer.landings
        if dealer.clean:
            self.judge.alarms(self.rig.view)
        if self._chance.random() < landings.bad_luck / 10:
            self.faults["phone_on_a_spot"] += 1
            landings.leave_a_phone()
        if self._chance.random() < landings.bad_luck / 5 and not dealer.steady:
            self.faults["copied_tag"] += 1
            dealer.clean = False
            landings.hold_a_copy()

    def _slip_at_the_keys(self) -> bool:
        if self.dealer.felt.street < self._keying_slips_from:
            return False
        for slip in self._keying_slips:
            if self._chance.random() < KEYING_ODDS and slip(self.dealer):
                self.faults[slip.__name__] += 1
                self.dealer.clean = False
                return True
        return False

    def _slip_at_the_end(self) -> str | None:
        dealer, due = self.dealer, len(self.dealer.felt.due)
        if due == 1 and self._chance.random() < self._sticky_odds:
            slip = "stuck-together"
        elif not due and dealer.just_dealt and self._chance.random() < self._extra_odds:
            slip = "one-too-many"
        else:
            return None
        return slip if slip in dealer.possible_slips() else None

    def _slip(self, slip: str | None = None) -> None:
        dealer = self.dealer
        dealer.clean = False
        if dealer.felt.due or (dealer.can_deal and self._chance.random() < 0.7):
            dealer.get_ready()
        possible = [each for each in dealer.possible_slips() if each in self._habits]
        if not slip and not possible:
            return
        slip = slip or self._chance.choice(possible)
        self.faults[slip.replace("-", "_")] += 1
        dealer.slip(slip)

    def _device_fault(self) -> None:
        """Start or end a device fault. A step is at most one draw, so any draw can be hit."""
        sim = self.rig.sim
        if self._mend_in:
            self._mend_in -= 1
            if not self._mend_in:
                sim.mend()
                self.rig.wait(self._chance.choice([0, 0.5]))
        elif self._chance.random() < self._fault_odds:
            self._inject()
            self.dealer.clean = False
            self._mend_in = self._chance.randint(1, self._chance.choice([5, 30]))

    def _power_cut(self) -> None:
        dealer = self.dealer
        dealer.clean = False
        self.cut_power()
        dealt_unseen = self._chance.choice([0, 1, 3, 12]) if dealer.can_deal else 0
        self.faults["power_cut_while_dealing" if dealt_unseen else "power_cut"] += 1
        for _ in range(dealt_unseen):
            if self._chance.random() < self._slip_odds:
                self._slip()
            elif dealer.can_deal:
                dealer.deal()
        self.restore_power()
