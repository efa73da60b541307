"""The soak test: plays many hands with mistakes, faults and power cuts, and judges each one."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Literal

from hw_sim.rig import Refused, Rig
from hw_sim.shift.audit import audit, audit_jackpots, read_report
from hw_sim.shift.card_mistakes import CARD_MISTAKES
from hw_sim.shift.dealer import Dealer
from hw_sim.shift.games import GAMES
from hw_sim.shift.keying_mistakes import KEYING_MISTAKES
from hw_sim.shift.mishap import Mishap
from hw_sim.shift.rooms import Menu
from hw_sim.shift.schedule_judge import GIVEN_BACK
from hw_sim.shift.screen import Stuck, spread_in_play

Faults = Literal["none", "dealer", "device", "power", "all"]
Rooms = Callable[[Random], Menu]  # draws other settings for a restart
MISTAKES: dict[str, Mishap] = CARD_MISTAKES | KEYING_MISTAKES
MOST_STEPS = 2000  # in one hand; the longest real one has a few hundred
HANDS_A_HOUSE = 100
TOURNAMENTS_A_HOUSE = 4
MOST_HANDS = 5000  # in one tournament
HANDS_A_SHIFT = 250
BAD_LUCK = (0, 0, 0.05, 0.3)  # the odds of each way to land badly on a spot, drawn once a hand


class Soak:
    def __init__(self, rig: Rig, seed: int, faults: Faults, dealer: Dealer | None = None) -> None:
        self.rig = rig
        self.dealer = dealer or Dealer(rig, seed)
        self.judge, self.schedule_judge = self.dealer.judge, self.dealer.schedule_judge
        self.floor = self.dealer.floor
        self.faults = Counter[str]()
        self.hands = 0
        self.tournaments = 0  # played to a winner
        self._chance = Random(f"soak {seed}")
        self._kinds = {"dealer", "device", "power"} if faults == "all" else {faults}
        self._due: list[Mishap] = []
        self._last_mistake_street = (
            0  # the last street with a mistake; a dealer can untangle only one
        )
        self._mend_in = 0
        self._clock_ran = False  # whether the clock was running at the last power cut

    def run(
        self, hands: int, progress: Callable[[], object] = lambda: None, rooms: Rooms | None = None
    ) -> None:
        with self._session():
            for _ in range(hands):
                if rooms and self.hands and self.hands % HANDS_A_HOUSE == 0:
                    self.restart_with(rooms(self._chance))
                self._play_on()
                progress()

    def run_tournaments(
        self, count: int, progress: Callable[[], object] = lambda: None, rooms: Rooms | None = None
    ) -> None:
        self.floor.for_tournaments = True
        with self._session():
            for played in range(count):
                if rooms and played and played % TOURNAMENTS_A_HOUSE == 0:
                    self.restart_with(rooms(self._chance))
                for _ in range(MOST_HANDS):
                    self._play_on()
                    if self.tournaments > played:
                        break
                else:
                    self.judge.violation(f"no tournament was won in {MOST_HANDS} hands")
                    return
                progress()

    @contextmanager
    def _session(self) -> Iterator[None]:
        if self.rig.view.hand:
            self._take_over()
        self.schedule_judge.games.clear()
        before = read_report(self.rig.data)
        yield
        if self.rig.menu:
            self.floor.break_the_game()
        self.close_shift()
        after = read_report(self.rig.data)
        audit(self.schedule_judge, before, after)
        audit_jackpots(self.dealer.jackpot_judge, before, after)

    def _play_on(self) -> None:
        if self.hands and self.hands % HANDS_A_SHIFT == 0:
            self.close_shift()
        self.play_hand()

    def _take_over(self) -> None:
        """Go on from the table as it is, which may hold an earlier run's players and last hand."""
        rig, felt = self.rig, self.dealer.felt
        for key in "void", "end_tournament":
            if self.dealer.offered(key):
                rig.key(key)
        spread = spread_in_play(rig)
        if any(seat.place for seat in rig.view.seats):
            rig.key("choose_game", game=spread.terms.name)
        seated = [seat for seat in rig.view.seats if seat.state != "empty"]
        felt.stacks = {seat.number: seat.stack or 0 for seat in seated}
        felt.miscounted.clear()
        self.schedule_judge.take_over(rig.view, spread)
        self.schedule_judge.stop_checking_totals()

    def restart_with(self, menu: Menu) -> None:
        """Restart with another menu, and go on with its entry of the same name."""
        rig, floor = self.rig, self.floor
        spread = next((each for each in menu if each.terms.name == rig.view.spread), menu[0])
        rig.terms, rig.menu = menu[0].terms, menu
        self.schedule_judge.periods.stop()
        rig.power_on()
        self.schedule_judge.periods.resume()
        if floor.in_tournament:
            floor.choose(spread)
        else:
            self.schedule_judge.take_over(rig.view, spread)

    def close_shift(self) -> None:
        if self.rig.view.dealer:
            self.rig.key("close")
            self.schedule_judge.shift_closed(self.rig.view)
            self.schedule_judge.clock_stopped(self.rig.view)

    def play_hand(self) -> None:
        judge = self.judge
        finished = judge.settled + judge.voids.total()
        self._plan_hand()
        try:
            if self.rig.view.dealer:
                self.floor.between_hands()
            for _ in range(MOST_STEPS):
                self.step()
                if judge.settled + judge.voids.total() > finished:
                    break
            else:
                raise Stuck("the hand does not end")
            if self.schedule_judge.over:
                self.floor.check_the_result()
                self.tournaments += 1
        except (Refused, Stuck) as error:
            judge.violation(f"no way on: {error}")
            self._start_afresh()
        self._mend()
        self.hands += 1

    def _plan_hand(self) -> None:
        self._last_mistake_street = 0
        if "dealer" in self._kinds:
            self._due = self._chance.sample(list(MISTAKES.values()), self._chance.randint(0, 4))
        if self.rig.spots:
            self.dealer.landings.bad_luck = self._chance.choice(BAD_LUCK)

    def step(self) -> None:
        dealer = self.dealer
        dealer.follow_screen()
        self._check_lamps()
        in_play = self.rig.view.stub is not None
        if "device" in self._kinds and in_play:
            self._device_fault()
        if "power" in self._kinds and self._chance.random() < 0.006:
            self._power_cut()
        elif mishap := self._mishap():
            self.faults[mishap.name] += 1
            dealer.clean = False
            mishap.script(dealer).report_or_defer(dealer)
        else:
            dealer.step()

    def _check_lamps(self) -> None:
        lamps, view = self.rig.sim.lamps, self.rig.view
        if lamps.complaints:
            self.judge.violation(f"the lamps were sent {lamps.complaints[0]}")
            lamps.complaints.clear()
        if self.rig.sim.injector.aimed or view.faults or self.rig.realtime:
            return  # in real time the lamps follow on a thread of their own
        for seat, lit in zip(view.seats, lamps.lit[1::3], strict=True):
            if lit != (seat.state in ("live", "all_in")) and not (seat.high or seat.low):
                self.judge.violation(f"seat {seat.number}'s hand lamp is not as the screen says")

    def _mishap(self) -> Mishap | None:
        dealer = self.dealer
        street = dealer.felt.street
        upset = self._mend_in or self._last_mistake_street >= street > 2
        for mishap in self._due:
            if dealer.felt.terms.cards_only and mishap.name in KEYING_MISTAKES:
                continue
            beam_out = "sensor" in dict(self.rig.view.faults) and mishap.name == "premature_cards"
            if upset and mishap.name != "typo" and not beam_out:
                continue
            if mishap.when(dealer) and self._chance.random() < mishap.odds:
                self._due.remove(mishap)
                self._last_mistake_street = street + mishap.name.startswith(
                    ("late", "wrong_key_", "prem")
                )
                return mishap
        return None

    def _device_fault(self) -> None:
        sim, dealer = self.rig.sim, self.dealer
        if self._mend_in:
            self._mend_in -= 1
            dealer.clean = False
            self._last_mistake_street = dealer.felt.street
            if not self._mend_in:
                sim.mend()
                self.rig.wait(0.5)
        elif self._chance.random() < 0.008 and self._last_mistake_street < dealer.felt.street:
            self._inject()
            dealer.clean = False
            self._mend_in = self._chance.randint(2, 30)

    def _inject(self) -> None:
        name = self._chance.choice(self.rig.sim.faults)
        self.faults[name] += 1
        aim = {"seat": self._chance.choice(self.rig.spots) or "muck"} if "seat-" in name else {}
        self.rig.sim.inject(name, None, **aim)
        if name == "stuck-button":
            self.rig.wait(1)  # if it were released any sooner, it would count as a press

    def _mend(self) -> None:
        if self._mend_in:
            self._mend_in = 0
            self.rig.sim.mend()
            self.rig.wait(3)

    def _power_cut(self) -> None:
        dealer = self.dealer
        dealing = dealer.in_step and not dealer.felt.void_due
        self.cut_power()
        dealt_unseen = self._chance.randint(0, len(dealer.felt.due)) if dealing else 0
        self.faults["power_cut_while_dealing" if dealt_unseen else "power_cut"] += 1
        for _ in range(dealt_unseen):
            dealer.deal()
        self.restore_power()
        dealer.clean = False

    def cut_power(self) -> None:
        self.rig.power_off()
        self.schedule_judge.periods.stop()
        if clock := self.schedule_judge.schedule.clock:
            self._clock_ran = clock.running
            clock.run(False)

    def restore_power(self) -> None:
        self.rig.wait(30)
        self.rig.power_on()
        self.schedule_judge.periods.resume()
        self.schedule_judge.clock_stopped(self.rig.view, GIVEN_BACK, running=self._clock_ran)

    def _start_afresh(self) -> None:
        """Recover from a hand that is stuck, so that the rest of the soak can still be judged."""
        self.rig.sim.mend()
        self._take_over()

    def result(self) -> dict[str, object]:
        judge, situations = self.judge, self.schedule_judge.situations
        return {
            "settled": judge.settled,
            "voided": judge.voids.total(),
            "tournaments": self.tournaments,
            "games": {game: situations[game] for game in GAMES},
            "met": {what: n for what, n in sorted(situations.items()) if n and what not in GAMES},
            "faults": dict(sorted(self.faults.items())),
            "violations": judge.violations,
            "voids": dict(sorted(judge.voids.items())),
            "clean_hands": judge.clean_hands,
            "most_extra_presses": judge.most_extra_presses,
            "cards_keyed": self.dealer.cards_keyed,
        }
