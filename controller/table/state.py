"""The whole state of a table. Only `evolve` writes it, and always to a copy."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache
from math import gcd
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from controller.rules.betting import Betting
from controller.rules.dealing import Place
from controller.rules.hand import Hand
from controller.rules.moves import Move
from controller.table import facts
from controller.table.felt import Card, Evidence, Felt
from controller.table.phase import Phase
from controller.table.records import BadBeat, Shift
from controller.table.terms import Terms

T = TypeVar("T")

WAGERS = ("bet", "complete", "raise")
AGAIN = "again"  # in `Table.verifying`, marks a card that the shoe had only just read
ACTIONS = ("bring_in", "check", "call", "fold", *WAGERS)


def clone(thing: T) -> T:
    """A shallow copy. `copy.copy` takes five times as long, and every command needs several."""
    kind: Any = type(thing)
    twin: T = kind(*_values_of(kind)(thing))
    return twin


@cache
def _values_of(kind: Any) -> Callable[[Any], tuple[Any, ...]]:
    return attrgetter(*(each.name for each in fields(kind)))


@dataclass(slots=True)
class Deal:
    """The hand in play."""

    number: int
    began: int
    terms: Terms
    opening: dict[int, int]  # the stacks before the antes
    hand: Hand
    evidence: Evidence
    felt: Felt = field(default_factory=Felt)
    phase: Phase = Phase.DEALING
    street: int = 3  # the one being dealt or bet
    to_show: tuple[int, ...] = ()
    awarded: facts.PotsAwarded | None = None  # valid only in the payout phase
    bad_beats: tuple[BadBeat, ...] = ()  # so are these
    # Small change, and the stack of a player who is treated as all-in.
    out_of_play: dict[int, int] = field(default_factory=dict)
    bound: dict[int, facts.ActedOutOfTurn] = field(default_factory=dict)
    in_muck: frozenset[int] = frozenset()  # sighted there, and not yet keyed as folded
    absent: frozenset[int] = frozenset()
    killed: frozenset[int] = frozenset()
    killed_absent: frozenset[int] = frozenset()  # hands killed for absence as third street opened
    clock: int | None = None  # the seat on which the clock has been called
    time_up: bool = False
    wager: int | None = None  # at spread limit, the total that the dealer has put on the Bet key
    just_keyed: Place | None = None
    by_the_book: bool = True

    # Questions, each of which interrupts the phase until it is answered.
    short_antes: tuple[int, ...] = ()
    short_bet: facts.StackRanOut | None = None
    exposed_seventh: tuple[int, ...] = ()  # seats that may yet choose to be treated as all-in
    showing: tuple[int, ...] = ()  # seats whose down cards are being turned up
    ruling: facts.RulingGiven | None = None
    floor_call: facts.FloorCalled | None = None

    def copy(self) -> "Deal":
        twin = clone(self)
        twin.hand, twin.felt, twin.evidence = (
            self.hand.copy(),
            clone(self.felt),
            clone(self.evidence),
        )
        return twin

    @property
    def betting(self) -> Betting:
        return self.hand.betting

    @property
    def dealing(self) -> bool:
        """Whether the street is still being dealt or proved, so its betting has not opened."""
        return self.phase in (Phase.DEALING, Phase.PROVING)

    @property
    def bad_beat_to_rule_on(self) -> BadBeat | None:
        return next((beat for beat in self.bad_beats if beat.by is None), None)

    def street_moves(self) -> list[Move]:
        """What has been done since the last street opened."""
        moves = self.betting.moves
        start = len(moves)
        while start and moves[start - 1].kind != "street":
            start -= 1
        return moves[start:]

    def count(self, kinds: tuple[str, ...]) -> int:
        return len([move for move in self.street_moves() if move.kind in kinds])

    @property
    def acted(self) -> bool:
        """Whether any player has acted since the last street opened."""
        for move in reversed(self.betting.moves):
            if move.kind not in ("recount", "killed", "returned"):
                return move.kind != "street"
        return False

    def stack(self, seat: int) -> int:
        return self.betting.stacks[seat] + self.out_of_play.get(seat, 0)

    def card(self, number: int) -> Card:
        return self.evidence.cards[number]

    def face_up(self, place: Place) -> bool:
        return place.facing in ("up", "common") or place.seat in self.hand.tabled

    def public(self) -> dict[Place, str]:
        """The faces that everyone can see now."""
        lies, tabled = self.felt.lies, self.hand.tabled
        return {
            place: shown.face
            for place, shown in self.felt.faces.items()
            if place in lies and (place.facing != "down" or place.seat in tabled)
        }


class Snapshot(NamedTuple):
    """The table's state at an undo point."""

    point: facts.UndoPoint
    shift: Shift
    deal: Deal | None
    cash: tuple[facts.Cash, ...] = ()  # cash entries made since the point


@dataclass(slots=True)
class Table:
    shift: Shift
    deal: Deal | None = None
    undo: tuple[Snapshot, ...] = ()
    verifying: tuple[str | None, ...] = ()  # cards passed so far; None is one of another deck
    query: facts.AmountQueried | None = None
    reads: dict[int, str | None] = field(default_factory=dict, repr=False)  # only for reads.py

    def copy(self) -> "Table":
        twin = clone(self)
        twin.deal = self.deal and self.deal.copy()
        return twin

    @property
    def finished(self) -> int:
        """The number of the last hand that is over."""
        return self.shift.hands - 1 if self.deal else self.shift.hands

    @property
    def terms(self) -> Terms:
        return (self.deal or self.shift).terms

    @property
    def smallest_chip(self) -> int:
        """The unit of every amount. During a chip race it allows for both old and new chips."""
        tournament = self.shift.tournament
        return gcd(self.terms.smallest_chip, tournament.chip if tournament else 0)

    @property
    def playing(self) -> Deal:
        assert self.deal
        return self.deal
