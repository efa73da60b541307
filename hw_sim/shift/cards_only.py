"""A dealer in a game with cards only. The players bet real chips, and the table is not told."""

from hw_sim.shift.judge import DEALT_IN
from hw_sim.shift.players import choose
from hw_sim.shift.rules import place_of
from hw_sim.shift.screen import Stuck
from hw_sim.shift.shoe import AtTheShoe


class WithCardsOnly(AtTheShoe):
    tightness = 0.0
    forgetfulness = 0.0  # the odds that a fold is not keyed when it is made

    @property
    def missed_folds(self) -> list[int]:
        """The hands that are given up on the felt, and live on the screen."""
        live = [seat.number for seat in self.view.seats if seat.state in DEALT_IN]
        return [seat for seat in live if seat not in self.felt.in_hand]

    def key_fold(self, seat: int) -> bool:
        """Key a hand as given up, if the screen takes that now."""
        key = next((key for key in (f"fold_{seat}", f"muck_{seat}") if self.offered(key)), None)
        if key:
            self.key(key)
        return bool(key)

    def key_folds_before(self, street: int) -> bool:
        """Key one missed fold of a hand that got no card on this street."""
        felt = self.felt
        missed = [s for s in self.missed_folds if place_of(s, street - 1) not in felt.cards]
        return any(map(self.key_fold, missed))

    @property
    def betting_on_the_felt(self) -> bool:
        felt = self.felt
        return not felt.due and (felt.round.street < felt.street or bool(felt.turn))

    def let_a_player_act(self) -> None:
        felt, view = self.felt, self.view
        if felt.round.street < felt.street:
            felt.open_betting({seat: felt.board(seat) for seat in felt.live})
        in_step = view.step.kind == "act" and self.screen_street == felt.street
        misled = self.missed_folds or felt.mistapped or self.late_reports
        if in_step and not felt.round.last_to_act and not misled:
            self.judge.cards(view)
            # False answers can open this round early, and the street's own cards are then held.
            if not view.held:
                self.judge.opener(view)
        if turn := felt.turn:
            self.pause(self.chance.uniform(0.5, 3))
            choice = choose(turn, felt.to_bet(turn.seat), self.chance, self.tightness)
            felt.play(choice.seat, choice.key, choice.chips)
            felt.open_folds.clear()  # here a folded hand gets no more cards
            if choice.key == "fold":
                self._give_up(choice.seat)
        if not felt.turn:
            felt.gather()

    def _give_up(self, seat: int) -> None:
        if self.chance.random() < self.forgetfulness or (
            not self.left_to_the_muck(seat) and not self.key_fold(seat)
        ):
            self.clean = False

    def end_round(self) -> None:
        """Before a reshuffle, the round must be ended with its key."""
        if self.clean and not self.view.step.warns:
            self.judge.violation("the stub is short, and the screen did not say so")
        self.key("end_round")

    def show_or_muck_any(self) -> None:
        felt = self.felt
        if any(map(self.key_fold, self.missed_folds)):
            return
        seats = [seat for seat in felt.in_hand if self.offered(f"show_{seat}")]
        if not seats:
            raise Stuck("the screen offers no hand to show")
        seat = self.chance.choice(seats)
        if seat not in felt.tabled and self.chance.random() < 0.2:
            felt.mucked.append(seat)
            if not self.left_to_the_muck(seat):
                self.key(f"muck_{seat}")
        else:
            felt.table(seat)
            self.key(f"show_{seat}")
