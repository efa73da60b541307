"""What outlasts a hand: its record, the players, any tournament, and the shift's books."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from controller.rules.floor import Need
from controller.rules.moves import Move
from controller.rules.pots import Award
from controller.table.terms import Spread, Terms
from firmware_bridge.errors import Device, Trouble, spot_device


@dataclass(frozen=True, slots=True)
class SeatRecord:
    seat: int
    player: int
    name: str
    opening: int
    closing: int
    cards: tuple[str | None, ...]  # down, down, door, ..., seventh; None if never shown
    draws: tuple[int | None, ...] = ()  # each card's draw number, if its read was proved


class Holder(NamedTuple):
    """A player whose tabled hand has a part in a jackpot."""

    seat: int
    player: int
    name: str
    cards: tuple[str, ...]  # the five that play for high


@dataclass(frozen=True, slots=True)
class BadBeat:
    jackpot: str  # its name
    losers: tuple[Holder, ...]
    winners: tuple[Holder, ...]
    by: str | None = None  # the floor who has ruled on it
    shares: tuple[tuple[int, int], ...] = ()  # seats and amounts; none if it was denied

    @property
    def amount(self) -> int:
        return sum(amount for _, amount in self.shares)


@dataclass(frozen=True, slots=True)
class HighHand:
    jackpot: str  # its name
    hand: int
    won: int  # milliseconds since 1970
    since: int  # the period in which it won
    until: int
    holders: tuple[Holder, ...]  # several if they tied for the pot
    paid: int = 0

    @property
    def cards(self) -> tuple[str, ...]:
        return self.holders[0].cards


@dataclass(frozen=True, slots=True)
class HandRecord:
    """A finished hand. If the floor reopens or amends it, a later record replaces this one."""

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
    by_the_book: bool  # no ruling changed the betting or award, so the rules can replay the hand
    misread: tuple[str, ...]  # shown cards that the shoe failed to read, or read wrong
    transfers: tuple[tuple[int, int, int], ...] = ()  # the floor's amendments: from, to, amount
    drop: int = 0
    bad_beats: tuple[BadBeat, ...] = ()
    high_hands: tuple[HighHand, ...] = ()  # it qualified for these, and may not have led

    def began_with(self, seat: SeatRecord) -> int:
        """The stack that a player really began the hand with, allowing for recounts during it."""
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
    cards_only: bool = False  # of the books, only the count of hands was kept


@dataclass(frozen=True, slots=True)
class Player:
    number: int  # given on sitting down, kept through a change of seat, and never given again
    name: str
    stack: int = 0
    sitting_out: bool = False
    bought: int = 0  # chips bought during a hand, which play from the next
    uncounted: bool = False  # has chips that the table does not count, as with cards only

    @property
    def has_chips(self) -> bool:
        return self.uncounted or self.stack > 0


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
    level: int  # during a break, the level that follows
    left: int  # seconds
    on_break: bool = False
    running: bool = False
    spent_ms: int = 0  # how much of the current second had passed when the clock was stopped


class Finish(NamedTuple):
    place: int  # players who tie share the better one
    player: int
    name: str
    seat: int
    hand: int | None  # the hand in which the player went out, or None for one still in at the end
    chips: int  # the stack at the start of that hand, or else at the end of the tournament


@dataclass(frozen=True, slots=True)
class Tournament:
    clock: Clock
    chip: int  # the smallest chip on the table; it changes only when a chip race is over
    raced: tuple[int, ...] = ()  # the players whose stacks have been keyed in this chip race
    finishes: tuple[Finish, ...] = ()  # the best first
    ended: bool = False  # the floor ended it early
    dealt: bool = False  # a hand has been dealt, even a void one
    clock_started: bool = False
    final: tuple[int, ...] = ()  # the players who had a place when a shift was closed


News = Literal["game", "stakes"]


@dataclass(frozen=True, slots=True)
class Shift:
    """All that outlasts a hand. A copy is saved after each hand, and a restart reads the latest."""

    terms: Terms  # the next hand's terms
    table: str = ""  # the table's name
    hands: int = 0  # the number of the last hand begun
    players: dict[int, Player] = field(default_factory=dict)  # by seat
    last_player: int = 0  # the highest player number given so far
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
    owed: tuple[Owed, ...] = ()  # amendments' chips that will move when the hand in play ends
    moved: tuple[Moved, ...] = ()  # amendments' chips that have moved since the last hand
    menu: tuple[Spread, ...] = ()
    played: int = 0  # hands since this game was chosen from the menu, not counting void ones
    news: News | None = None  # a change that the dealer has still to announce
    tournament: Tournament | None = None
    pushed: bool = False  # the last hand's pots must have been pushed, as a stack was raced since
    before_void: HandRecord | None = None  # the last hand that was paid, if `last` is void
    cleared: Closing | None = None  # books closed by a change of game, shown until it is announced
    cleared_unit: str = ""  # the currency of those books
    time_half: int = 0  # 1 or 2 while a period that is charged in advance is running
    time_settled: tuple[int, ...] = ()  # the players who owe nothing for this period
    spots: tuple[int, ...] = ()  # the seats that have a reader, and MUCK if the muck has one
    floor_for: tuple[Need, ...] = ()  # the dealer's calls that stand, the oldest first
    to_verify: tuple[str, ...] = ()  # decks that dealt a bad beat, whatever `verify_decks` says
    high_hands: tuple[
        HighHand, ...
    ] = ()  # the best few of the last few periods, by period and rank
    just_paid: HighHand | None = None  # on the screen until a hand begins or ends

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
        """The tournament, for callers that know there is one."""
        assert self.tournament
        return self.tournament

    @property
    def tournament_over(self) -> bool:
        """Whether first place is settled: by play, or because the floor has `ended` it."""
        finishes = self.tournament.finishes if self.tournament else ()
        return bool(finishes) and finishes[0].place == 1

    @property
    def on_table(self) -> int:
        return sum(player.stack for player in self.players.values())

    def closing(self, by: str) -> Closing:
        return Closing(self.books, self.on_table, by, self.terms.cards_only)

    def reads_at(self, spot: int) -> bool:
        """Whether this spot has a reader that is working."""
        return spot in self.spots and spot_device(spot) not in self.faults

    def best_hands(self, jackpot: str, since: int) -> list[HighHand]:
        """The high hands of the period that began at this time, the best first."""
        return [each for each in self.high_hands if (each.jackpot, each.since) == (jackpot, since)]

    def may_deal(self, deck: str) -> bool:
        """Whether this deck has had any verification that it needs."""
        return deck in self.verified or not (self.terms.verify_decks or deck in self.to_verify)

    def seat_of(self, player: int) -> int | None:
        return next((seat for seat, p in self.players.items() if p.number == player), None)
