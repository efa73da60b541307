"""The simulated floor of a tournament: entries, the clock, breaks and chip races."""

from itertools import count
from random import Random

from hw_sim.rig import Refused, Rig, offer
from hw_sim.shift.schedule import LevelClock, Reading
from hw_sim.shift.schedule_judge import ROUNDING, ScheduleJudge
from hw_sim.shift.standings import race

LATE_ENTRIES = 4  # the most in one tournament, re-entries included, so that it ends


class TournamentDirector:
    def __init__(self, rig: Rig, schedule_judge: ScheduleJudge, chance: Random) -> None:
        self.rig, self.schedule_judge, self.felt, self.chance = (
            rig,
            schedule_judge,
            schedule_judge.felt,
            chance,
        )
        self._numbers = count(1)
        self._late = 0
        self._raced: dict[tuple[int, int], int] = {}  # each new stack, by the chip and the seat

    @property
    def _clock(self) -> LevelClock:
        assert self.schedule_judge.schedule.clock
        return self.schedule_judge.schedule.clock

    def wait_out_level_change(self) -> None:
        """Wait out a change of level, since a press in that second could count on either side."""
        clock, margin = self.schedule_judge.schedule.clock, 2 * ROUNDING
        while clock and clock.read(-margin)[:2] != clock.read(margin)[:2]:
            self.rig.wait(margin)
        self.schedule_judge.look_ahead()

    def seat_players(self) -> None:
        self._late = 0
        for _ in range(self.chance.choice([2, 3, 5, 6, 7, 8, 8, 8])):
            self._enter()

    def _enter(self) -> None:
        empty = [seat.number for seat in self.rig.view.seats if seat.state == "empty"]
        if empty:
            seat, name = self.chance.choice(empty), f"Player {next(self._numbers)}"
            self.rig.key("sit", seat=seat, name=name)
            self.schedule_judge.enter(seat, name)

    def now_and_then(self) -> None:
        """Between hands, sometimes work the clock, or let a player enter or be removed."""
        situations, draw = self.schedule_judge.situations, self.chance.randrange(100)
        if not self._clock.running and draw < 60:
            self._run_clock()
        elif draw < 4:
            situations["pauses"] += 1
            self.rig.key("pause_clock")
            self.schedule_judge.clock_stopped(self.rig.view)
            self.rig.wait(self.chance.choice([0, 45]))
        elif draw < 7:
            situations["clock_settings"] += 1
            self._set_clock()
        elif draw < 11 and self._may_enter:
            players = len(self.schedule_judge.names)
            self._enter()
            self._late += 1
            situations["late_entries"] += len(self.schedule_judge.names) - players
        elif draw < 12 and len(self.schedule_judge.names) > 2:
            situations["players_removed"] += 1
            seat = self.chance.choice(list(self.schedule_judge.names))
            self.rig.key("remove", seat=seat)
            self.schedule_judge.go_out({seat: 0})
        elif draw < 25 and self._may_enter and self.schedule_judge.standings.out:
            self._re_enter(self.chance.choice(self.schedule_judge.standings.out))

    @property
    def _may_enter(self) -> bool:
        return self._late < LATE_ENTRIES and not self.schedule_judge.places_are_final

    def _re_enter(self, name: str) -> None:
        key = offer(self.rig.view, "re_enter")
        who = (
            {each.label.values["who"].values["name"]: each for each in key.asks[0].options}
            if key
            else {}
        )
        if sorted(who) != self.schedule_judge.standings.out:
            self.schedule_judge.violation(f"the wrong players may enter again: {sorted(who)}")
            return
        seat = self.chance.choice(
            [seat for seat in range(1, 9) if seat not in self.schedule_judge.names]
        )
        self.rig.key("re_enter", player=who[name].value, seat=seat)
        self.schedule_judge.enter(seat, name)
        self.schedule_judge.situations["re_entries"] += 1
        self._late += 1

    def _run_clock(self) -> None:
        self.rig.key("run_clock")
        self._clock.run(True)

    def _set_clock(self) -> None:
        """Set the clock to a random level near this one, and to random minutes."""
        level = self._clock.read().level + self.chance.choice([-1, 0, 0, 1, 2])
        level = min(max(1, level), len(self.schedule_judge.schedule.spread.levels))
        minutes = self.chance.choice([0, 1, 3, 20])
        self.wait_out_level_change()
        on_break = self._clock.read().on_break  # in a break, the minutes set are the break's
        self.rig.key("set_clock", level=level, minutes=minutes)
        self._clock.set(Reading(level, on_break, minutes * 60))
        self.schedule_judge.clock(self.rig.view)

    def take_a_break(self) -> None:
        view = self.rig.view
        self.schedule_judge.on_break(view)
        if not self._clock.running:
            self._run_clock()
        elif self.chance.random() < 0.2:
            level = self._clock.read().level
            self.rig.key("end_break")
            minutes = self.schedule_judge.schedule.spread.levels[level - 1].minutes
            self._clock.set(Reading(level, False, minutes * 60))
            self.schedule_judge.situations["breaks_cut_short"] += 1
        else:
            self.rig.wait(self._clock.read().seconds)
            self.schedule_judge.situations["breaks"] += 1

    def key_raced_stack(self) -> None:
        """Key one seat's stack after a chip race, so that the power can fail between seats."""
        rig, felt, schedule_judge = self.rig, self.felt, self.schedule_judge
        seat, chip = rig.view.step.seat or 0, felt.terms.stakes.chip
        if seat not in felt.stacks:
            schedule_judge.violation(
                f"seat {seat} was in the chip race, and is not in the tournament"
            )
            return
        if (chip, seat) not in self._raced:
            stacks = race(felt.stacks, chip, self.chance)
            self._raced = {(chip, each): chips for each, chips in stacks.items()}
            schedule_judge.situations["races"] += 1
        recorded, chips = rig.view.seats[seat - 1].stack or 0, self._raced.pop((chip, seat))
        if recorded < chip:
            self._try_to_race_out()
        self._key_stack(chips)
        if abs(chips - recorded) < chip:  # a larger change corrects a miscounted stack
            schedule_judge.books["Chip races"] += chips - recorded
        felt.stacks[seat] = chips
        felt.miscounted.discard(seat)

    def race_on_the_felt(self) -> None:
        """With cards only, the table is told nothing of a chip race."""
        self.felt.stacks |= race(self.felt.stacks, self.felt.terms.stakes.chip, self.chance)

    def say_who_is_out(self) -> None:
        """With cards only, key each player who has bust, the shortest stack first."""
        felt = self.felt
        for seat in sorted(felt.paid, key=felt.paid.__getitem__):
            if not felt.stacks[seat]:
                self.rig.key("bust", seat=seat)
                self.schedule_judge.go_out({seat: 0})

    def _try_to_race_out(self) -> None:
        self.schedule_judge.situations["saved_from_the_race"] += 1
        try:
            self.rig.key("raced", amount=0)
        except Refused:
            return
        self.schedule_judge.violation("a player was raced out")

    def _key_stack(self, chips: int) -> None:
        """With the key that names the amount, if there is one, or else by its digits."""
        rig = self.rig
        keys = (offer(rig.view, key) for key in ("race_down", "race_up"))
        named = [each.key for each in keys if each and each.label.values["amount"] == chips]
        if named and self.chance.random() < 0.7:
            rig.key(named[0])
        else:
            rig.key("raced", amount=chips)
        if rig.view.step.kind == "query":
            rig.key("amount_is_right")
