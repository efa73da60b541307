"""How terms, hands and shifts are stored, from format 2 on.

The table's own classes for these may change. When one does, these models stay as they are and
`schema.py` maps between the two, or else the format gets a new version.
"""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    # A field of the table's class that the model lacks is an error, and never silently dropped.
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Stakes(Model):
    ante: int
    bring_in: int
    small_bet: int
    big_bet: int
    chip: int
    ante_chip: int = 0
    spread_limit: bool = False


class House(Model):
    max_raises: int
    heads_up_uncapped: str
    tied_boards: str
    odd_chip: str
    open_pair_big_bet: bool
    deal_to_open_folds: bool
    exposed_hole_card: str
    exposed_seventh: str
    stud_open_pair: bool = True


class Rake(Model):
    basis_points: int
    step: int
    cap: int | list[tuple[int, int]]
    minimum: int = 0
    chip: int = 0
    from_street: int = 3


class Drop(Model):
    amount: int | list[tuple[int, int]] = 0
    minimum: int = 0
    from_street: int = 3


class Jackpot(Model):
    name: str
    kind: str
    hand: str
    players: int
    minimum: int
    shares: tuple[int, int, int]
    minutes: int


class Terms(Model):
    game: str
    stakes: Stakes
    currency: str
    house: House
    rake: Rake
    time_charge: int
    time_minutes: int
    verify_decks: bool
    drop: Drop = Drop()
    name: str = ""
    level: int = 0
    time_in_advance: bool = False
    cards_only: bool = False
    jackpots: list[Jackpot] = []


class Level(Model):
    stakes: Stakes
    minutes: int
    break_minutes: int = 0


class Spread(Model):
    terms: Terms
    rotation: list[str] = []
    hands: int = 0
    levels: list[Level] = []
    starting_chips: int = 0


class Move(Model):
    kind: str
    street: int
    seat: int = 0
    chips: int = 0
    total: int = 0
    all_in: bool = False


class Award(Model):
    pot: int
    seat: int
    half: str
    amount: int
    cards: list[str] = []
    odd_half: bool = False
    odd_card: str | None = None
    small_change: int = 0


class Seat(Model):
    seat: int
    player: int
    name: str
    opening: int
    closing: int
    cards: list[str | None]
    draws: list[int | None]


Holder = tuple[int, int, str, list[str]]  # seat, player, name and five cards


class BadBeat(Model):
    jackpot: str
    losers: list[Holder]
    winners: list[Holder]
    by: str | None = None
    shares: list[tuple[int, int]] = []


class HighHand(Model):
    jackpot: str
    hand: int
    won: int
    since: int
    until: int
    holders: list[Holder]
    paid: int = 0


class Hand(Model):
    number: int
    began: int
    table: str
    dealer: str
    deck: str | None
    terms: Terms
    seats: list[Seat]
    common: str | None
    moves: list[Move]
    awards: list[Award]
    rake: int
    void: str | None
    by_the_book: bool
    misread: list[str]
    transfers: list[tuple[int, int, int]]
    drop: int = 0
    bad_beats: list[BadBeat] = []
    high_hands: list[HighHand] = []


class Books(Model):
    opening: int
    buy_ins: int
    corrections: int
    cash_outs: int
    rake: int
    time_charges: int
    hands: int
    drop: int = 0
    races: int = 0


class Closing(Model):
    books: Books
    on_table: int
    by: str
    cards_only: bool = False


class Player(Model):
    number: int
    name: str
    stack: int
    sitting_out: bool
    bought: int = 0
    uncounted: bool = False


class Tournament(Model):
    clock: tuple[int, int, bool, bool, int] | tuple[int, int, bool, bool]
    chip: int
    raced: list[int]
    finishes: list[tuple[int, int, str, int, int | None, int]]
    ended: bool
    dealt: bool = False
    clock_started: bool = False
    final: list[int] = []


class Shift(Model):
    terms: Terms
    table: str
    hands: int
    players: dict[int, Player]
    last_player: int
    dealer: str | None
    language: str
    decks: list[str]
    verified: list[str]
    books: Books
    time_due: bool
    frozen: bool
    faults: dict[str, str]
    last: Hand | None
    closed: Closing | None
    owed: list[tuple[int, int, int]] = []
    moved: list[tuple[int, int, int, int]] = []
    menu: list[Spread] = []
    played: int = 0
    news: str | None = None
    tournament: Tournament | None = None
    pushed: bool = False
    before_void: Hand | None = None
    cleared: Closing | None = None
    cleared_unit: str = ""
    time_half: int = 0
    time_settled: list[int] = []
    spots: list[int] = []
    floor_for: list[str] = []
    to_verify: list[str] = []
    high_hands: list[HighHand] = []
    just_paid: HighHand | None = None
