"""What outlasts a hand: its record, the players, any tournament, and the shift's books."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from controller.rules.moves import Move
from controller.rules.pots import Award
from controller.table.terms import Spread, Terms
from firmware_bridge.errors import Device, Trouble


@dataclass(frozen=True, slots=True)
class SeatRecord:
    seat: int
    player: int
    name: str
    opening: int
    closing: int
    cards: tuple[str | None, ...]  # down, down, door, ..., seventh; None if never shown
    draws: tuple[int | None, ...] = ()  # the number of each of those cards, if its read was proved


@dataclass(frozen=True, slots=True)
class HandRecord:
    """A finished hand. If the floor reopens or amends it, the later record of that number holds."""

    number: int
    began: int  # milliseconds since 1970
    table: str
    dealer: str
    deck: str | None
    terms: Terms
    seats: tuple[SeatRecord, ...]
    common: str | None
    moves: tuple[Move, ...]
    awards: tuple[Award, ...]
    rake: int
    void: str | None  # the cause, if every chip went back
    by_the_book: bool  # no ruling changed the betting or the award, so the rules alone replay it
    misread: tuple[str, ...]  # shown cards that the shoe failed to read, or read wrong
    transfers: tuple[tuple[int, int, int], ...] = ()  # the floor's amendments: from, to, amount
    drop: int = 0

    def began_with(self, seat: SeatRecord) -> int:
        """A recount during the hand says what the player really had when it began."""
        recounts = [move for move in self.moves if (move.kind, move.seat) == ("recount", seat.seat)]
        return seat.opening + sum(move.chips for move in recounts)


@dataclass(frozen=True, slots=True)
class Books:
    """A shift's chips, as they came to the table and left it."""

    opening: int = 0  # chips that were on the table when the shift began
    buy_ins: int = 0
    corrections: int = 0
    cash_outs: int = 0
    rake: int = 0
    time_charges: int = 0
    hands: int = 0
    drop: int = 0
    races: int = 0  # what a tournament's chip races added, or took away

    def expected(self) -> int:
        """The chips that should be on the table."""
        taken = self.cash_outs + self.rake + self.drop + self.time_charges
        return self.opening + self.buy_ins + self.corrections + self.races - taken


@dataclass(frozen=True, slots=True)
class Closing:
    books: Books
    on_table: int
    by: str


@dataclass(frozen=True, slots=True)
class Player:
    number: int  # given on sitting down, kept through a change of seat, and never given again
    name: str
    stack: int = 0
    sitting_out: bool = False
    bought: int = 0  # during a hand, to play from the next


class Owed(NamedTuple):
    player: int
    to_player: int
    amount: int


class Moved(NamedTuple):
    seat: int
    to: int
    amount: int
    short: int


class Clock(NamedTuple):
    level: int  # in a break, the one that follows it
    left: int  # seconds
    on_break: bool = False
    running: bool = False
    spent_ms: int = 0  # of the first of those seconds, when the clock was stopped


class Finish(NamedTuple):
    place: int  # players who tie share the better one
    player: int
    name: str
    seat: int
    hand: int | None  # in which the player went out, or None for one who lasted
    chips: int  # that the player began that hand with, or else had at the end


@dataclass(frozen=True, slots=True)
class Tournament:
    clock: Clock
    chip: int  # the smallest on the table, which stays until the race is over
    raced: tuple[int, ...] = ()  # the players whose stacks have been keyed in it
    finishes: tuple[Finish, ...] = ()  # the best first
    ended: bool = False  # by the floor
    dealt: bool = False  # a hand has been, even if it was void
    clock_started: bool = False
    final: tuple[int, ...] = ()  # the players who had a place when a shift was closed


News = Literal["game", "stakes"]


@dataclass(frozen=True, slots=True)
class Shift:
    """All that outlasts a hand. It is written after each one, so a restart reads only the last."""

    terms: Terms  # of the next hand
    table: str = ""  # the table's name
    hands: int = 0  # the number of the last hand begun
    players: dict[int, Player] = field(default_factory=dict)  # by seat
    last_player: int = 0  # the number of the last to sit down
    dealer: str | None = None
    language: str = "en"
    decks: tuple[str, ...] = ()  # the next to be dealt, the other one in play, and any spares
    verified: tuple[str, ...] = ()
    books: Books = field(default_factory=Books)
    time_due: bool = False
    frozen: bool = False
    faults: dict[Device, Trouble] = field(default_factory=dict)
    last: HandRecord | None = None
    closed: Closing | None = None
    owed: tuple[Owed, ...] = ()  # when the hand in play ends
    moved: tuple[Moved, ...] = ()  # since the last hand
    menu: tuple[Spread, ...] = ()
    played: int = 0  # hands since this game was chosen from it, void ones apart
    news: News | None = None  # a change that the dealer has still to announce
    tournament: Tournament | None = None
    pushed: bool = False  # the last hand's chips must have moved, since a stack was raced after it
    before_void: HandRecord | None = None  # the last hand that was paid, if `last` is void
    cleared: Closing | None = None  # the books that a change of game closed, until it is announced
    cleared_unit: str = ""  # what those books were kept in
    time_half: int = 0  # 1 or 2 while a period that is charged in advance is running
    time_settled: tuple[int, ...] = ()  # the players who owe nothing for this period

    @property
    def last_paid(self) -> HandRecord | None:
        """The hand whose award can still be amended."""
        return self.before_void if self.last and self.last.void else self.last

    @property
    def begun(self) -> bool:
        """Whether a tournament's first hand has been dealt."""
        return bool(self.played or self.last) or self.contest.dealt

    @property
    def spread(self) -> Spread:
        named = (spread for spread in self.menu if spread.terms.name == self.terms.name)
        return next(named, None) or Spread(self.terms)

    @property
    def contest(self) -> Tournament:
        """The tournament, where there must be one."""
        assert self.tournament
        return self.tournament

    @property
    def tournament_over(self) -> bool:
        finishes = self.tournament.finishes if self.tournament else ()
        return bool(finishes) and finishes[0].place == 1

    @property
    def on_table(self) -> int:
        return sum(player.stack for player in self.players.values())

    def seat_of(self, player: int) -> int | None:
        return next((seat for seat, p in self.players.items() if p.number == player), None)
