"""A hand's betting and showdown. No cards are kept here: `settle` is given the tabled ones."""

from collections.abc import Mapping, Sequence

from controller.rules.betting import Betting
from controller.rules.house import Drop, Rake
from controller.rules.moves import Move
from controller.rules.opening import clockwise
from controller.rules.pots import Award, Pot, Split, build_pots, less
from controller.rules.words import Refusal, say


class Hand:
    def __init__(self, betting: Betting, dead_antes: bool = False) -> None:
        self.betting = betting
        # Any live hand can win all the antes, even if its own was short.
        self.dead_antes = dead_antes
        self.tabled: tuple[int, ...] = ()
        self.mucked: tuple[int, ...] = ()

    def copy(self) -> "Hand":
        twin = Hand(self.betting.copy(), self.dead_antes)
        twin.tabled, twin.mucked = self.tabled, self.mucked
        return twin

    @property
    def live(self) -> list[int]:
        if not self.mucked:
            return self.betting.live.copy()
        return [seat for seat in self.betting.live if seat not in self.mucked]

    @property
    def face_down(self) -> list[int]:
        return [seat for seat in self.live if seat not in self.tabled]

    @property
    def dealt_to(self) -> list[int]:
        return sorted(self.live + self.betting.open_folds)

    @property
    def street_due(self) -> int | None:
        """The street to deal, if it is time to deal one."""
        betting = self.betting
        if betting.waiting or betting.street == 7 or len(self.live) <= 1:
            return None
        return betting.street + 1

    @property
    def decided(self) -> bool:
        """Whether the winners are known, so that nothing is left but to pay."""
        live = self.live
        if len(live) <= 1:
            return True
        return self.betting.street == 7 and all(seat in self.tabled for seat in live)

    def to_show(self, best_board: int) -> list[int]:
        """The seats still to show or muck, in order. The last side pot is settled first."""
        betting = self.betting
        in_turn = clockwise(self.face_down, betting.aggressor or best_board)
        return sorted(in_turn, key=lambda seat: -betting.paid[seat])

    def show(self, seat: int) -> None:
        self._check_showdown(seat)
        if seat not in self.tabled:
            self.tabled += (seat,)
            self.betting.moves.append(Move("show", self.betting.street, seat))

    def muck(self, seat: int) -> None:
        self._check_showdown(seat)
        if seat in self.tabled:
            raise Refusal(say("Seat {seat} has tabled its hand, and cannot muck it", seat=seat))
        self.mucked += (seat,)
        self.betting.moves.append(Move("muck", self.betting.street, seat))

    def kill(self, seat: int) -> None:
        if not self.betting.over:
            self.betting.kill(seat)
            return
        # The pots were closed when the betting ended, and stay as they are.
        self.mucked += (seat,)
        self.betting.moves.append(Move("killed", self.betting.street, seat))

    def _check_showdown(self, seat: int) -> None:
        if seat not in self.live:
            raise Refusal(say("Seat {seat} has no live hand", seat=seat))
        if not self.betting.over:
            raise Refusal(say("No hand is shown or mucked while there is betting to come"))

    def pots(self, taken: int = 0) -> list[Pot]:
        """Each pot, with the seats that can still win it. If all muck, the last to do so wins."""
        betting, pots = self.betting, []
        antes = {move.seat: move.chips for move in betting.moves if move.kind == "ante"}
        dead = antes if self.dead_antes else {}
        bets = {seat: chips - dead.get(seat, 0) for seat, chips in betting.paid.items()}
        main, *side = build_pots(bets, betting.live)
        main = main._replace(amount=main.amount + sum(dead.values()))
        for amount, seats in less([main, *side], taken):
            claimants = [seat for seat in seats if seat not in self.mucked]
            if not claimants:
                last_to_muck = max(seats, key=self.mucked.index)
                claimants = [last_to_muck]
            pots.append(Pot(amount, tuple(claimants)))
        return pots

    def rake_and_drop(self, rake: Rake, drop: Drop) -> tuple[int, int]:
        """The rake and the drop for this hand. Together they never exceed the pot."""
        betting = self.betting
        pot, players, street = sum(betting.paid.values()), len(betting.paid), max(3, betting.street)
        raked = rake.of(pot, players, street)
        return raked, min(drop.of(pot, players, street), pot - raked)

    def settle(
        self, hands: Mapping[int, Sequence[str]], common: Sequence[str], taken: int
    ) -> list[Award]:
        """The awards of a decided hand, last side pot first.

        `hands` are the tabled ones, and `taken` is the rake and the drop.
        """
        split, awards = None, []
        for index, (amount, seats) in reversed(list(enumerate(self.pots(taken)))):
            if len(seats) == 1:
                awards.append(Award(index, seats[0], "whole", amount))
            else:
                split = split or self._split(hands, common)
                awards += split.awards(index, amount, seats)
        return awards

    def winners(self, hands: Mapping[int, Sequence[str]], common: Sequence[str]) -> list[Award]:
        """The awards of a decided hand whose chips were not kept. Their amounts are 0."""
        if len(self.live) == 1:
            return [Award(0, self.live[0], "whole", 0)]
        return self._split(hands, common).winners(self.live)

    def _split(self, hands: Mapping[int, Sequence[str]], common: Sequence[str]) -> Split:
        betting = self.betting
        return Split(hands, common, betting.game, betting.house, betting.stakes.chip)

    def closing_stacks(self, awards: Sequence[Award]) -> dict[int, int]:
        stacks = dict(self.betting.stacks)
        for award in awards:
            stacks[award.seat] += award.amount
        return stacks
