"""The public view: all that the screen, the lamps and the buzzer are made from.

Nothing here can hold a hidden card. A card that is face down, or face up but not yet certain, has
no face.
"""

from typing import Literal, NamedTuple

from controller.rules.floor import Need
from controller.rules.games import GameCode
from controller.rules.words import Words
from firmware_bridge.errors import Device, Trouble
from firmware_bridge.signals import Button

Role = Literal["dealer", "floor"]
Menu = Literal["wrong", "seats", "floor", "table", "ahead"]
# A key's place on the screen. A choice is by the step, and so is a row of amounts to bet.
Where = Button | Menu | Literal["choice", "amount"]
Facing = Literal["down", "up", "burn", "common"]
SeatState = Literal[
    "empty", "out", "waiting", "live", "all_in", "folded", "mucked", "dead", "finished"
]
BackupTrouble = Literal["failed", "overdue"]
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


class Option(NamedTuple):
    value: str | int
    label: Words
    refusal: Words | None = None  # with one, it is shown as not allowed


class Ask(NamedTuple):
    """One thing to enter before a press is sent.

    The answer to a choice is its option's value; to an amount, decimal text in currency units with
    a point ("12.5"); to a card, a face; to a number or a PIN, its digits; to a time, "HH:MM". A
    text may be left empty.
    """

    name: str
    kind: Literal["choice", "amount", "card", "number", "time", "text", "pin"]
    label: Words
    options: tuple[Option, ...] = ()
    default: int | None = None  # cents
    always: bool = False  # a choice is put even if it has only one option


class Offer(NamedTuple):
    """Something that a person can do. With a refusal it is shown as not allowed."""

    key: str
    label: Words
    asks: tuple[Ask, ...] = ()
    needs: Role | None = None  # a name and a PIN; from the floor, a reason too
    refusal: Words | None = None
    seat: int | None = None  # the seat that it is drawn on
    folds: tuple[int, ...] = ()  # the seats that it folds on the way
    detail: Words | None = None  # all that it does on the way
    small: bool = False  # one of a row of amounts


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


class View(NamedTuple):
    step: Step
    seats: tuple[SeatView, ...]  # all eight, from seat 1
    keys: dict[Button, Offer]  # what each of the five keys does now; an absent one does nothing
    choices: tuple[Offer, ...] = ()  # answers to the step, shown beside it
    menus: dict[Menu, tuple[Offer, ...]] = {}  # noqa: RUF012 (never changed in place)
    alarms: tuple[Words, ...] = ()
    faults: tuple[tuple[Device, Trouble], ...] = ()
    pots: tuple[PotView, ...] = ()  # with shares, in the order of paying: last side pot first
    rake: int = 0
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
    drop: int = 0
    table: str = ""  # its name
    cards_only: bool = False
    floor_for: tuple[Need, ...] = ()  # why the dealer has called the floor while play goes on
    # The runtime fills in the rest.
    prompt: int = 0  # a press names the prompt that it answers
    staff: tuple[tuple[str, Role], ...] = ()
    banner: Words | None = None  # that hidden cards are open
    countdown: int | None = None  # seconds left on a called clock, or until those cards close
    progress: tuple[int, int] | None = None  # done, of
    picture: bool = False  # the camera's set-up picture is being served
    simulated: bool = False
    backup: BackupTrouble | None = None
    clock_set_by: int = 0  # seconds that a keyed time is ahead of the system's

    @property
    def pot(self) -> int | None:
        """All the pots together, or None if they are not kept."""
        return None if self.cards_only else sum(pot.amount or 0 for pot in self.pots)
