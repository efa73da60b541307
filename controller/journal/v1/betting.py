"""A hand's chips and its showdown, under the betting rules of version 1."""

from dataclasses import dataclass, field
from typing import Any

from controller.journal.v1.opening import clockwise

Json = dict[str, Any]
WAGERS = ("bet", "complete", "raise")
ACTIONS = ("bring_in", "check", "call", "fold", *WAGERS)


@dataclass(frozen=True)
class Move:
    kind: str  # an action, or ante, street, returned, show, muck, killed or recount
    street: int
    seat: int = 0
    chips: int = 0  # from the stack to the pot, but a recount adds to the stack
    total: int = 0  # the seat's bet on this street afterwards
    all_in: bool = False


@dataclass
class Round:
    """The betting on the last street that was opened: street 2 until the door cards are up."""

    street: int
    opener: int
    pairs: frozenset[int] = frozenset()  # the seats that show a pair on fourth street
    bets: dict[int, int] = field(default_factory=dict)
    waiting: list[int] = field(default_factory=list)  # still to act, in turn
    acted: set[int] = field(default_factory=set)  # since the last full wager
    to_match: int = 0
    level: int = 0  # the total of the last full wager
    wagers: int = 0
    big: bool = False
    uncapped: bool = False
    aggressor: int | None = None


@dataclass
class Betting:
    stakes: Json
    house: Json
    paid: dict[int, int]
    stacks: dict[int, int]
    live: list[int]  # a hand that is mucked, or killed once the betting is over, stays here
    round: Round
    open_folds: list[int] = field(default_factory=list)  # still dealt to until someone bets
    moves: list[Move] = field(default_factory=list)
    tabled: tuple[int, ...] = ()
    mucked: tuple[int, ...] = ()

    @property
    def street(self) -> int:
        return self.round.street

    @property
    def turn(self) -> int | None:
        return next(iter(self.round.waiting), None)

    @property
    def in_hand(self) -> list[int]:
        return [seat for seat in self.live if seat not in self.mucked]

    @property
    def dealt_to(self) -> tuple[int, ...]:
        return tuple(sorted(self.in_hand + self.open_folds))

    @property
    def with_chips(self) -> list[int]:
        return [seat for seat in self.live if self.stacks[seat]]

    @property
    def street_due(self) -> int | None:
        """The street to deal, if it is time to deal one."""
        if self.turn or self.street == 7 or len(self.in_hand) < 2:
            return None
        return self.street + 1

    @property
    def over(self) -> bool:
        """No more betting is possible in this hand."""
        if len(self.live) == 1:
            return True
        if self.street < 3 or self.turn:
            return False
        return self.street == 7 or len(self.with_chips) < 2

    @property
    def bring_in_due(self) -> bool:
        return self.street == 3 and not self.round.to_match

    @property
    def to_call(self) -> int:
        return int(self.stakes["bring_in"]) if self.bring_in_due else self.round.to_match

    @property
    def full_wager(self) -> int:
        return int(self.stakes["big_bet" if self.round.big else "small_bet"])

    def street_moves(self) -> list[Move]:
        starts = [index for index, move in enumerate(self.moves) if move.kind == "street"]
        return self.moves[max(starts, default=-1) + 1 :]

    def count(self, *kinds: str) -> int:
        return sum(move.kind in kinds for move in self.street_moves())

    def open(self, opener: int, pairs: frozenset[int]) -> None:
        street, waiting = self.street + 1, clockwise(self.with_chips, opener)
        if street == 3:
            for seat, ante in self.paid.items():
                self.moves.append(Move("ante", 3, seat, ante, all_in=not self.stacks[seat]))
        self.moves.append(Move("street", street))
        self.round = Round(street, opener, pairs, waiting=waiting, big=street >= 5)
        self.round.uncapped = len(waiting) == 2 and self.house["heads_up_uncapped"] != "never"
        self._go_on()

    def cost(self, act: str, total: int | None) -> int:
        """What a fold, call, bring-in or bet costs the seat to act, if it has plenty behind."""
        if act == "fold":
            return 0
        usual = self.round.level + self.full_wager if act == "bet" else self.to_call
        return (total or usual) - self.round.bets.get(self.round.waiting[0], 0)

    def act(self, act: str, chips: int) -> None:
        """The seat to act puts in these chips."""
        round, kind = self.round, act
        seat = round.waiting.pop(0)
        total = round.bets.get(seat, 0) + chips
        if act == "call" and not chips:
            kind = "check"
        elif act == "bet":
            kind = "raise" if round.wagers else "complete" if round.to_match else "bet"
        self._put_in(Move(kind, self.street, seat, chips, total, chips == self.stacks[seat]))
        if act == "fold":
            self.live.remove(seat)
            if self.house["deal_to_open_folds"] and self.street > 3 and not round.to_match:
                self.open_folds.append(seat)
        elif act == "bring_in":
            round.to_match = self.stakes["bring_in"]  # even if only a part was posted
        elif act == "bet":
            self._wager(seat, total)
        round.acted.add(seat)
        self._go_on()

    def _wager(self, seat: int, total: int) -> None:
        round, size = self.round, total - self.round.level
        if 2 * size >= self.full_wager:
            round.level, round.wagers, round.acted = total, round.wagers + 1, set()
        if size > self.stakes["small_bet"]:
            round.big = True
        round.to_match, round.aggressor, self.open_folds = total, seat, []
        round.waiting = [other for other in clockwise(self.with_chips, seat) if other != seat]

    def show(self, seat: int) -> None:
        self.tabled += (seat,)
        self.moves.append(Move("show", self.street, seat))

    def muck(self, seat: int, kind: str = "muck") -> None:
        self.mucked += (seat,)
        self.moves.append(Move(kind, self.street, seat))

    def kill(self, seat: int) -> None:
        if self.over:
            self.muck(seat, "killed")  # the pots are closed, and stay as they are
            return
        self.live.remove(seat)
        self.moves.append(Move("killed", max(3, self.street), seat))
        self._pass_over(seat)

    def recount(self, seat: int, change: int) -> None:
        """Correct a stack. Before the betting begins, this can also change the ante paid."""
        self.stacks[seat] += change
        if self.street < 3:
            chips = self.stacks[seat] + self.paid[seat]
            self.paid[seat] = min(chips, self.stakes["ante"])
            self.stacks[seat] = chips - self.paid[seat]
        all_in = not self.stacks[seat]
        self.moves.append(Move("recount", max(3, self.street), seat, change, all_in=all_in))
        if all_in:
            self._pass_over(seat)

    def _pass_over(self, seat: int) -> None:
        if self.turn:
            self.round.waiting = [other for other in self.round.waiting if other != seat]
            self._go_on()

    def _put_in(self, move: Move) -> None:
        self.stacks[move.seat] -= move.chips
        self.paid[move.seat] += move.chips
        self.round.bets[move.seat] = move.total
        self.moves.append(move)

    def _go_on(self) -> None:
        round, players = self.round, self.with_chips
        if len(round.waiting) > 2:
            return
        heads_up = len(players) == 2 and self.house["heads_up_uncapped"] == "any_time"
        if heads_up and round.wagers <= self.house["max_raises"]:
            round.uncapped = True
        nothing_to_call = len(players) == 1 and round.bets.get(players[0], 0) >= round.to_match
        if len(self.live) == 1 or nothing_to_call:
            round.waiting = []
        if not round.waiting:
            called, most = sorted([0, 0, *round.bets.values()])[-2:]
            if most > called:
                seat = max(round.bets, key=round.bets.__getitem__)
                self._put_in(Move("returned", self.street, seat, called - most, called))
            round.bets = {}
