"""Betting at fixed or spread limit, from the antes to the last call.

`judge` is the one legality check: prompts show the moves that it returns, and refusals are what it
raises. A stack of zero means all-in, so a caller whose stacks are estimates must `recount` first.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, Self

from controller.rules.games import Game
from controller.rules.house import House, Stakes
from controller.rules.moves import Move, MoveKind
from controller.rules.opening import clockwise
from controller.rules.words import Refusal, Words, say

Act = Literal["fold", "call", "bring_in", "bet"]  # a call of nothing checks; a bet may be a raise

_ACTS = ("bring_in", "check", "call", "bet", "complete", "raise", "fold")


class Betting:
    def __init__(
        self,
        game: Game,
        stakes: Stakes,
        house: House,
        stacks: Mapping[int, int],
        antes: Mapping[int, int] | None = None,
    ) -> None:
        self.game, self.stakes, self.house = game, stakes, house
        self.antes = antes or dict.fromkeys(stacks, stakes.ante)
        self.paid = {seat: min(stack, self.antes[seat]) for seat, stack in stacks.items()}
        self.stacks = {seat: stack - self.paid[seat] for seat, stack in stacks.items()}
        self.live = sorted(stacks)
        self.open_folds: list[int] = []  # seats that folded to no bet, and still get cards
        self.moves: list[Move] = []
        self.street = 2  # the last street whose betting opened
        self._new_round(self.live[0], frozenset())

    def _new_round(self, opener: int, pairs: frozenset[int]) -> None:
        self.opener = opener
        self.pairs = pairs
        self.bets: dict[int, int] = {}
        self.waiting: list[int] = []  # still to act, in turn
        self.acted: set[int] = set()  # seats that have acted since the last full wager
        self.to_match = 0
        self.level = 0  # the total of the last full wager
        self.wagers = 0  # the full bets and raises so far
        self.big = self.street >= 5  # at fixed limit, whether a wager is of the big size
        self.largest = 0  # at spread limit, the most that one full wager has added
        self.uncapped = False
        self.aggressor: int | None = None

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = {**vars(self)}
        twin.paid, twin.stacks, twin.bets = dict(self.paid), dict(self.stacks), dict(self.bets)
        twin.live, twin.waiting, twin.acted = list(self.live), list(self.waiting), set(self.acted)
        twin.open_folds, twin.moves = list(self.open_folds), list(self.moves)
        return twin

    @property
    def turn(self) -> int | None:
        return self.waiting[0] if self.waiting else None

    @property
    def with_chips(self) -> list[int]:
        return list(filter(self.stacks.get, self.live))

    def all_in(self, seat: int) -> bool:
        return not self.stacks[seat]

    @property
    def bring_in_due(self) -> bool:
        return self.street == 3 and not self.to_match

    @property
    def over(self) -> bool:
        """No more betting is possible in this hand."""
        if len(self.live) == 1:
            return True
        if self.street < 3 or self.waiting:
            return False
        return self.street == 7 or len(self.with_chips) < 2

    @property
    def substantial_action(self) -> bool:
        """On third street, two acts of which one puts chips in, or any three.

        The bring-in is not counted, nor is a full bet that its player makes in its place.
        """
        acts = [move for move in self.moves if move.kind in _ACTS]
        if acts and acts[0].seat == self.opener:
            del acts[0]
        acts = [act for act in acts if act.kind != "bring_in"]
        return len(acts) >= (2 if any(act.chips for act in acts) else 3)

    def ante_moves(self) -> list[Move]:
        """The antes as moves. They are logged only as third street opens, after any recount."""
        return [
            Move("ante", 3, seat, chips, all_in=not self.stacks[seat])
            for seat, chips in self.paid.items()
        ]

    def open(self, opener: int, pairs: frozenset[int] = frozenset()) -> None:
        """Begin the next street, whose cards are out."""
        self.street += 1
        if self.street == 3:
            self.moves += self.ante_moves()
        self.moves.append(Move("street", self.street))
        self._new_round(opener, pairs)
        self.waiting = clockwise(self.with_chips, opener)
        self.uncapped = len(self.waiting) == 2 and self.house.heads_up_uncapped != "never"
        self._go_on()

    def judge(self, seat: int, act: Act, total: int | None = None) -> Move:
        """The move that this act makes. A bet with no total is the smallest full wager."""
        if not self.waiting:
            raise Refusal(say("The betting is over on this street"))
        if seat != self.waiting[0]:
            raise Refusal(say("Seat {turn} is to act, not seat {seat}", turn=self.turn, seat=seat))
        if act == "bet":
            return self._judge_wager(seat, total)
        if self.bring_in_due:
            if act == "bring_in":
                return self._move("bring_in", seat, self.stakes.bring_in)
            if seat == self.opener:
                raise Refusal(self.game.must_open._replace(values={"seat": seat}))
            if act == "call":
                raise Refusal(say("Seat {seat} must fold, bring in or bet", seat=seat))
        elif act == "bring_in":
            raise Refusal(say("No bring-in is due"))
        bet = self.bets.get(seat, 0)
        if act == "fold":
            return Move("fold", self.street, seat, 0, bet)
        return self._move("call" if self.to_match > bet else "check", seat, self.to_match)

    @property
    def _least_wager(self) -> int:
        """The least that a full bet or raise must add to the last one."""
        stakes = self.stakes
        if stakes.spread_limit:
            return max(stakes.small_bet, self.largest)
        return stakes.big_bet if self.big else stakes.small_bet

    def wager_totals(self) -> Sequence[int]:
        """The totals allowed for a full wager, rising. At fixed limit, an open pair gives two."""
        stakes = self.stakes
        least, most = self.level + self._least_wager, self.level + stakes.big_bet
        if stakes.spread_limit:
            least = stakes.bring_in + stakes.chip if self.bring_in_due else least
            return range(least, most + 1, stakes.chip)
        paired = not self.pairs.isdisjoint(self.live) and self.game.open_pair(self.house)
        return [least, most] if paired and not self.big else [least]

    def _judge_wager(self, seat: int, total: int | None) -> Move:
        others_to_act = len(self.waiting) > 1
        if not others_to_act and len(self.with_chips) < 2:
            raise Refusal(say("Everyone else is all-in, so seat {seat} cannot raise", seat=seat))
        if self.wagers > self.house.max_raises and not self.uncapped:
            raise Refusal(say("Betting is capped at {amount:money}", amount=self.to_match))
        if seat in self.acted:
            raise Refusal(
                say("Seat {seat} has acted, and a short all-in reopens nothing", seat=seat)
            )
        most = self.bets.get(seat, 0) + self.stacks[seat]
        if most <= (self.stakes.bring_in if self.bring_in_due else self.to_match):
            raise Refusal(say("Seat {seat} has too few chips to raise", seat=seat))
        totals = self.wager_totals()
        if not totals:
            raise Refusal(say("The bring-in is the most that may be bet"))
        if total is None:
            total = min(totals[0], most)
        if not (total < most and total in totals) and not total == most <= totals[-1]:
            raise Refusal(self._wrong_total(seat, total, most))
        if self.wagers:
            kind: MoveKind = "raise"
        else:
            kind = "complete" if self.to_match else "bet"
        return self._move(kind, seat, total)

    def _wrong_total(self, seat: int, wrong: int, all_in: int) -> Words:
        totals = self.wager_totals()
        least, most = min(totals[0], all_in), min(totals[-1], all_in)
        if self.stakes.spread_limit and least < most:
            if least < wrong < most:
                return say("Small change is not bet: leave it out")
            return say(
                "Seat {seat} can make it {least:money} to {most:money}, not {wrong:money}",
                seat=seat,
                least=least,
                most=most,
                wrong=wrong,
            )
        return say(
            "Seat {seat} can make it {amount:money}, not {wrong:money}",
            seat=seat,
            amount=min(least, most, key=lambda size: abs(size - wrong)),
            wrong=wrong,
        )

    def _move(self, kind: MoveKind, seat: int, total: int) -> Move:
        """Bring the seat's bet up to `total`, or as near as its stack goes."""
        bet, stack = self.bets.get(seat, 0), self.stacks[seat]
        if total - bet < stack:
            return Move(kind, self.street, seat, total - bet, total)
        return Move(kind, self.street, seat, stack, bet + stack, all_in=True)

    def make(self, move: Move) -> None:
        """Carry out a move that `judge` returned."""
        seat = self.waiting.pop(0)
        self._put_in(move)
        if move.kind == "fold":
            self.live.remove(seat)
            if self.house.deal_to_open_folds and self.street > 3 and not self.to_match:
                self.open_folds.append(seat)
        elif move.kind == "bring_in":
            self.to_match = self.stakes.bring_in  # even if only a part was posted
            if self.stakes.spread_limit:
                self._full_wager(self.to_match)
        elif move.kind in ("bet", "complete", "raise"):
            self._wager(seat, move.total)
        self.acted.add(seat)
        self._go_on()

    def _wager(self, seat: int, total: int) -> None:
        size = total - self.level
        if 2 * size >= self._least_wager:  # half a bet or more counts as one
            self._full_wager(total)
        if size > self.stakes.small_bet:
            self.big = True
        self.to_match = total
        self.aggressor = seat
        self.open_folds.clear()
        self.waiting = clockwise(self.with_chips, seat)
        if seat in self.waiting:
            self.waiting.remove(seat)

    def _full_wager(self, total: int) -> None:
        """A full bet or raise sets the level, counts toward the cap, and reopens the betting."""
        if self.stakes.spread_limit:
            self.largest = max(self.largest, total - self.level)
        self.level = total
        self.wagers += 1
        self.acted.clear()

    def kill(self, seat: int) -> None:
        """Declare a hand dead, whether or not it is that seat's turn."""
        self.live.remove(seat)
        self.moves.append(Move("killed", max(3, self.street), seat))
        self._pass_over(seat)

    def recount(self, seat: int, change: int) -> None:
        """Correct a stack. Before the betting begins, this can also change the ante paid."""
        self.stacks[seat] += change
        if self.street < 3:
            chips = self.stacks[seat] + self.paid[seat]
            self.paid[seat] = min(chips, self.antes[seat])
            self.stacks[seat] = chips - self.paid[seat]
        all_in = not self.stacks[seat]
        self.moves.append(Move("recount", max(3, self.street), seat, change, all_in=all_in))
        if all_in:
            self._pass_over(seat)

    def _pass_over(self, seat: int) -> None:
        if self.waiting:
            self.waiting = [other for other in self.waiting if other != seat]
            self._go_on()

    def _put_in(self, move: Move) -> None:
        self.stacks[move.seat] -= move.chips
        self.paid[move.seat] += move.chips
        self.bets[move.seat] = move.total
        self.moves.append(move)

    def _go_on(self) -> None:
        """Lift the cap if the house does so heads-up, and close the round if nobody is to act."""
        if len(self.waiting) > 2:
            return
        if self.house.heads_up_uncapped == "any_time":
            capped = self.wagers > self.house.max_raises
            if len(self.with_chips) == 2 and not capped:
                self.uncapped = True
        if len(self.waiting) == 1 and not self._has_a_choice(self.waiting[0]):
            self.waiting = []
        if not self.waiting:
            if self.to_match:
                self._return_uncalled()
            self.bets = {}

    def _has_a_choice(self, seat: int) -> bool:
        """Whether the last to act has a bet to call, or someone with chips to bet against."""
        if len(self.live) == 1:
            return False
        return self.bets.get(seat, 0) < self.to_match or len(self.with_chips) > 1

    def _return_uncalled(self) -> None:
        # The zeros stand in for the bets that are missing when fewer than two seats have one.
        called, most = sorted([0, 0, *self.bets.values()])[-2:]
        if most > called:
            seat = next(seat for seat, bet in self.bets.items() if bet == most)
            if seat not in self.live and self.aggressor is None:
                # A dead hand forfeits as much of its bring-in as a live player could have called.
                called = max(called, *(self.bets.get(s, 0) + self.stacks[s] for s in self.live))
            if most > called:
                self._put_in(Move("returned", self.street, seat, called - most, called))


class FoldsOnly(Betting):
    """The betting of a game with cards only. No chips are kept, so any live hand may yet act."""

    @property
    def with_chips(self) -> list[int]:
        return self.live.copy()

    def all_in(self, seat: int) -> bool:
        return False

    @property
    def substantial_action(self) -> bool:
        return (self.street == 3 and not self.waiting) or super().substantial_action

    def ante_moves(self) -> list[Move]:
        return []
