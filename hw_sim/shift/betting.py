"""The judge's own rules of the betting: whose turn it is, what is lawful, and what it costs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from controller.rules.house import House, Stakes
from hw_sim.shift.rules import clockwise

Act = Literal["fold", "call", "bet", "bet_big"]  # a check and a bring-in are calls
Behind = Mapping[int, int]  # the chips that each live seat can still bet


class Turn(NamedTuple):
    seat: int
    costs: dict[Act, int]  # each lawful act, and the chips that it takes from a deep stack
    bets: range = range(0)  # at spread limit, every lawful bet; `costs` has the least


@dataclass
class Round:
    """One street's betting."""

    street: int
    opener: int
    stakes: Stakes
    house: House
    paired: set[int]  # the seats that show a pair, if that allows the big bet
    entrants: int = 0  # the players left in a tournament
    totals: dict[int, int] = field(default_factory=dict)
    to_match: int = 0
    level: int = 0  # the total of the last full wager
    full_wagers: int = 0
    # The seats that have acted since the last full wager.
    acted: set[int] = field(default_factory=set)
    last_to_act: int | None = None
    last_to_bet: int | None = None
    uncapped: bool = False
    gone_big: bool = False  # an open pair's big bet has been made
    bound: dict[int, Act] = field(default_factory=dict)  # acts out of turn that still bind
    time_is_up: bool = False  # a called clock has run out on the player to act
    steps: list[int] = field(default_factory=list)  # what each full wager added
    # Each voluntary act, as its seat and chips. The bring-in is forced, so it is not listed.
    free_acts: list[tuple[int, int]] = field(default_factory=list)
    opened_with: int = 0  # the full bet that the low card made, in place of the bring-in

    @property
    def bring_in_due(self) -> bool:
        return self.street == 3 and not self.to_match

    @property
    def misdeal_in_time(self) -> bool:
        """Whether a misdeal can still be called, which it cannot after substantial action.

        Substantial action is any three acts, or two of which one puts chips in.
        """
        acts, chips = len(self.free_acts), sum(chips for _, chips in self.free_acts)
        if self.opened_with:  # that bet replaced the forced bring-in, so it does not count
            acts, chips = acts - 1, chips - self.opened_with
        return self.street == 3 and acts < 3 and not (acts == 2 and chips)

    def waiting(self, behind: Behind) -> list[int]:
        """The seats that have yet to act, in order. The round is over when there are none."""
        if len(behind) < 2:
            return []
        able = [seat for seat, chips in behind.items() if chips]
        owing = {seat for seat in able if self.totals.get(seat, 0) < self.to_match}
        if len(able) > 1:
            owing.update(seat for seat in able if seat not in self.acted)
        return clockwise(owing, self.last_to_act + 1 if self.last_to_act else self.opener)

    def turn(self, behind: Behind, absent: set[int]) -> Turn | None:
        waiting = self.waiting(behind)
        if not waiting:
            return None
        seat = waiting[0]
        costs = self._costs(seat, behind)
        allowed = self._left_to(seat, costs, seat in absent)
        costs = {act: chips for act, chips in costs.items() if act in allowed}
        if "bet" not in costs or not self.stakes.spread_limit:
            return Turn(seat, costs)
        most = self.level + self.stakes.big_bet - self.totals.get(seat, 0)
        return Turn(seat, costs, range(costs["bet"], most + 1, self.stakes.chip))

    def _costs(self, seat: int, behind: Behind) -> dict[Act, int]:
        mine = self.totals.get(seat, 0)
        costs: dict[Act, int] = {"fold": 0, "call": self.to_match - mine}
        if self.bring_in_due:
            costs["call"] = self.stakes.bring_in
            if seat == self.opener:
                del costs["fold"]
        lifted = self.entrants == 2 if self.entrants else self.uncapped
        capped = self._at_the_cap and not lifted
        opposed = any(chips for other, chips in behind.items() if other != seat)
        no_room = self.bring_in_due and self.stakes.bring_in == self.stakes.big_bet
        if opposed and not capped and not no_room and seat not in self.acted:
            costs["bet"] = self.level + self._one_bet - mine
            if self._may_go_big(behind):
                costs["bet_big"] = self.level + self.stakes.big_bet - mine
        return costs

    def _left_to(self, seat: int, lawful: Mapping[Act, int], absent: bool) -> list[Act]:
        """The acts still open to a player who may be absent, out of time or bound by an act."""
        if absent or self.time_is_up:
            checks = not absent and not lawful["call"]
            return ["call"] if checks or "fold" not in lawful else ["fold"]
        bound = self.bound.get(seat)
        if bound is None or bound not in lawful:
            return list(lawful)
        return ["bet", "bet_big"] if bound == "bet" else [bound]

    @property
    def _at_the_cap(self) -> bool:
        return self.full_wagers > self.house.max_raises

    @property
    def _one_bet(self) -> int:
        """The size of a full bet or raise. At spread limit, the smallest that is allowed."""
        if self.stakes.spread_limit and self.bring_in_due:
            return self.stakes.bring_in + self.stakes.chip
        if self.stakes.spread_limit:
            return max([self.stakes.small_bet, *self.steps])
        return self.stakes.big_bet if self.street >= 5 or self.gone_big else self.stakes.small_bet

    def _may_go_big(self, behind: Behind) -> bool:
        if self.stakes.spread_limit:
            return False
        return self.street == 4 and not self.gone_big and not self.paired.isdisjoint(behind)

    def play(self, seat: int, act: Act, chips: int, behind: Behind) -> None:
        """Record an act. `behind` has the stacks as they stood before it."""
        self._lift_the_cap(behind)
        brings_in = self.bring_in_due and act != "fold" and chips <= self.stakes.bring_in
        if act != "fold":
            self.totals[seat] = self.totals.get(seat, 0) + chips
        if brings_in:
            self.to_match = self.stakes.bring_in  # in full, even if only a part was posted
            if self.stakes.spread_limit:
                self.level, self.full_wagers, self.steps = self.to_match, 1, [self.to_match]
        else:
            if self.bring_in_due and seat == self.opener:
                self.opened_with = chips
            self.free_acts = [*self.free_acts, (seat, chips)]
            if self.totals.get(seat, 0) > self.to_match:
                self._wager(seat, self.totals[seat])
        self.acted.add(seat)
        self.bound.pop(seat, None)
        self.last_to_act, self.time_is_up = seat, False

    def _lift_the_cap(self, behind: Behind) -> None:
        if sum(chips > 0 for chips in behind.values()) != 2:
            return
        if self.house.heads_up_uncapped == "round_start" and self.last_to_act is None:
            self.uncapped = True
        if self.house.heads_up_uncapped == "any_time" and not self._at_the_cap:
            self.uncapped = True

    def _wager(self, seat: int, total: int) -> None:
        size, one_bet = total - self.level, self._one_bet
        self.to_match, self.last_to_bet = total, seat
        self.bound = {other: act for other, act in self.bound.items() if act == "fold"}
        if 2 * size >= one_bet:  # a smaller all-in must be called, and reopens nothing
            self.gone_big |= size > self.stakes.small_bet
            self.level, self.steps = total, [*self.steps, size]
            self.full_wagers += 1
            self.acted.clear()
