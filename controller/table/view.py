"""What the table is, as anyone may see it. Both screens and the lamps are made from this.

A card that is face down, or face up but not yet certain, has no face.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from controller.rules.floor import Need
from controller.rules.games import GameCode
from controller.rules.house import JackpotKind
from controller.rules.words import Words
from firmware_bridge.errors import Device, Trouble

Facing = Literal["down", "up", "burn", "common"]
SeatState = Literal[
    "empty", "out", "waiting", "live", "all_in", "folded", "mucked", "dead", "finished"
]
StepKind = Literal[
    # between hands
    "sign_in", "seat_players", "verify_deck", "time_charge", "load", "closed",
    "new_game", "race", "break", "won", "set_time", "count_stack",
    # cards
    "deal", "reshuffle", "key_card", "held", "relay", "count",
    # chips
    "act", "all_in_or_more", "exposed_seventh", "show", "show_all", "payout",
    # interruptions
    "query", "ruling", "floor", "frozen", "halted",
    "errand",  # a tool, such as recall or enrolment, has taken over the screen
]  # fmt: skip


class Step(NamedTuple):
    """The one next step."""

    kind: StepKind
    words: Words
    details: tuple[Words, ...] = ()  # in the order in which the dealer does them
    seat: int | None = None
    facing: Facing | None = None  # of the card to deal or to key
    slot: int | None = None  # its place in the hand: 0 and 1 down, 2 the door, 6 the last
    proof: bool = False  # the card to key was dealt last, and a match will show the street
    warns: bool = False  # the first detail must be read before the step is answered
    awaits_reader: bool = False  # a seat reader may answer the step at any moment


class CardView(NamedTuple):
    face: str | None
    up: bool
    keyed: bool = False
    plays: bool = False  # among the five cards of a winning half


class SeatView(NamedTuple):
    number: int
    state: SeatState  # out: sitting out; waiting: seated, but not in this hand
    name: str = ""
    stack: int | None = 0  # None if it is not kept
    bet: int = 0
    cards: tuple[CardView, ...] = ()
    note: Words | None = None  # the last action, or the tabled hand's name
    high: bool = False  # wins a high half, or a whole pot of a game that has one
    low: bool = False
    wins: int = 0
    place: int = 0  # in a tournament, once the player is out or it is over


class Share(NamedTuple):
    """One line of a payout."""

    seat: int
    half: Words  # "High", "Low", "Whole pot"
    amount: int | None  # None with cards only
    cards: tuple[str, ...] = ()
    hand: Words | None = None  # "Full house", "8-6 low"
    odd_chip: Words | None = None  # that the amount holds an odd chip or small change, and why


class PotView(NamedTuple):
    name: Words
    amount: int | None
    shares: tuple[Share, ...] = ()


class LevelView(NamedTuple):
    number: int  # on the clock; in a break, the one that follows
    seconds: int
    running: bool
    on_break: bool
    waits: bool = False  # the hand in play is of another level


class JackpotView(NamedTuple):
    name: str
    kind: JackpotKind
    needs: Words  # the hand that qualifies, or the high hand to beat
    seconds: int | None = None  # left in a high hand's period


FIRST_DAY = (0, 86_400_000)


class Clocks(NamedTuple):
    """What the runtime's clocks read. The table has none of its own."""

    called: int | None = None  # seconds left for a player on whom the clock was called
    level: int | None = None  # seconds left in a tournament's level, if its clock is running
    at: int = 0  # the last whole second, in milliseconds since 1970
    day: tuple[int, int] = FIRST_DAY  # the local midnights before and after it


STOPPED = Clocks()


@dataclass(frozen=True)
class TableView:
    step: Step
    seats: tuple[SeatView, ...]  # all eight, from seat 1
    alarms: tuple[Words, ...] = ()
    faults: tuple[tuple[Device, Trouble], ...] = ()
    pots: tuple[PotView, ...] = ()  # with shares, in the order of paying: last side pot first
    rake: int = 0
    drop: int = 0
    common: CardView | None = None
    hand: int = 0
    street: Words | None = None
    stub: int | None = None  # cards that should be left in the shoe
    held: int = 0  # cards drawn when none was due
    deck: str | None = None
    dealer: str | None = None
    limits: tuple[int, int] = (0, 0)
    spread_limit: bool = False  # the limits are the least and the most that may be bet
    currency: str = "USD"  # empty for a tournament's chips
    language: str = "en"
    game: GameCode = "stud_hi_lo"
    spread: str = ""  # its name on the menu of games
    hands_left: int | None = None  # of this game in a rotation, with the hand in play
    next_game: GameCode | None = None
    level: LevelView | None = None
    table: str = ""  # its name
    cards_only: bool = False
    floor_for: tuple[Need, ...] = ()  # why the floor is wanted
    jackpots: tuple[JackpotView, ...] = ()  # those that can be won now
    bad_beats: tuple[PotView, ...] = ()  # the hands to check, and after the ruling the shares
    countdown: int | None = None  # seconds left on a called clock, or until hidden cards close
    progress: tuple[int, int] | None = None  # done, of

    @property
    def pot(self) -> int | None:
        """All the pots together, or None if they are not kept."""
        return None if self.cards_only else sum(pot.amount or 0 for pot in self.pots)
