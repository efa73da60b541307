"""The simulated floor manager, who chooses the game and runs the table between hands."""

from random import Random

from controller.table.terms import Spread
from hw_sim.rig import Refused, Rig
from hw_sim.shift.director import TournamentDirector
from hw_sim.shift.rooms import least_chip
from hw_sim.shift.schedule_judge import ScheduleJudge
from hw_sim.shift.seating import Seating


class Floor:
    def __init__(self, rig: Rig, schedule_judge: ScheduleJudge, chance: Random) -> None:
        self.rig, self.schedule_judge, self.felt, self.chance = (
            rig,
            schedule_judge,
            schedule_judge.felt,
            chance,
        )
        self.seating = Seating(rig, schedule_judge, chance)
        self.director = TournamentDirector(rig, schedule_judge, chance)
        self.for_tournaments = False  # whether the soak is for tournaments, and not for rotations

    @property
    def in_tournament(self) -> bool:
        return bool(self.schedule_judge.schedule.clock)

    @property
    def _present(self) -> Spread:
        return self.schedule_judge.schedule.spread

    def _wanted(self, spread: Spread) -> bool:
        """Whether the soak is for this kind of game. The others only fill the time between."""
        return bool(spread.levels if self.for_tournaments else spread.rotation)

    def step(self) -> None:
        """Do what the screen asks."""
        match self.rig.view.step.kind:
            case "race":
                self.director.key_raced_stack()
            case "break":
                self.director.take_a_break()
            case "won":
                self.check_the_result()
                self.choose(self._any_game())
            case "seat_players" if self.in_tournament:
                self.director.seat_players()
            case _:
                self.seating.step()

    def between_hands(self) -> None:
        """Make the changes that the screen does not prompt for: players, clock and game."""
        if not self.in_tournament:
            self.seating.come_and_go()
        elif self.schedule_judge.begun and not self.schedule_judge.over:
            self.director.now_and_then()
        else:
            return
        stopgap = any(map(self._wanted, self.rig.menu)) and not self._wanted(self._present)
        odds = 0.3 if stopgap and not self.in_tournament else 0.04
        if len(self.rig.menu) > 1 and self.chance.random() < odds:
            self._change_the_game()

    def check_the_result(self) -> None:
        if not self.schedule_judge.over:
            self.schedule_judge.violation("the tournament was ended with players left")
        self.schedule_judge.check_places(self.rig.view)

    def break_the_game(self) -> None:
        """Clear the table for another game. Tournament players are placed by their chips."""
        if not self.in_tournament:
            for seat in list(self.felt.stacks):
                self.seating.leave(seat)
        elif self.schedule_judge.begun and not self.schedule_judge.over:
            self.recount()
            self.rig.key("end_tournament")
            kept = not self.felt.terms.cards_only  # or else those who are left tie
            self.schedule_judge.go_out({s: n * kept for s, n in self.felt.stacks.items()})
            self.check_the_result()

    def _any_game(self) -> Spread:
        """Draw a game from the menu. The present game can be drawn only if it is a tournament."""
        menu = [spread for spread in self.rig.menu if spread.levels or spread != self._present]
        weights = [5 if self._wanted(spread) else 1 for spread in menu]
        return self.chance.choices(menu, weights)[0]

    def _change_the_game(self) -> None:
        """Try to change the game, and check that the table refuses while the chips do not fit."""
        spread = self._any_game()
        self.recount()
        if self.in_tournament:
            self._be_refused(spread)
            return
        if misfits := self._misfits(spread):
            stacks_kept = not (self.felt.terms.cards_only or spread.terms.cards_only)
            if spread.levels or stacks_kept:
                self._be_refused(spread)
            for seat in misfits:
                self.seating.leave(seat)
        self.choose(spread)

    def recount(self) -> None:
        for seat in sorted(self.felt.miscounted):
            self.seating.recount(seat)
        self.felt.miscounted.clear()

    def _misfits(self, spread: Spread) -> list[int]:
        """The seats whose chips cannot go into this game."""
        chip = least_chip(spread.terms)
        return [seat for seat, chips in self.felt.stacks.items() if spread.levels or chips % chip]

    def _be_refused(self, spread: Spread) -> None:
        before = self.rig.view
        try:
            self.rig.key("choose_game", game=spread.terms.name)
        except Refused:
            self.schedule_judge.situations["changes_refused"] += 1
            after = self.rig.view
            if (after.spread, after.seats) != (before.spread, before.seats):
                self.schedule_judge.violation(
                    "a change of game was refused, and yet changed something"
                )
        else:
            self.schedule_judge.violation(
                "a game was chosen that the chips on the table do not fit"
            )

    def choose(self, spread: Spread) -> None:
        self.rig.key("choose_game", game=spread.terms.name)
        if self.in_tournament or spread.levels:
            self.schedule_judge.books_closed()
            self.felt.stacks.clear()
            self.felt.miscounted.clear()
        self.schedule_judge.open(spread)
        self.schedule_judge.situations["games_chosen"] += 1
