"""The settings that decide how a hand is played and paid, and the menu that they come from."""

from dataclasses import dataclass, field
from math import gcd

from controller.rules.games import GAMES, Game, GameCode
from controller.rules.house import Drop, House, Jackpot, Rake, Stakes
from controller.rules.words import Words, say

MAX_AMOUNT = 10**14  # cents: beyond any table in any currency, and exact in a browser
CHIPS = ""  # stands in for the currency in a tournament, whose chips are not money


@dataclass(frozen=True, slots=True)
class Terms:
    """The settings that one hand is dealt on. Every hand records its own copy."""

    stakes: Stakes
    currency: str = "USD"  # ISO 4217; amounts are hundredths of its unit, whichever it is
    house: House = field(default_factory=House)
    rake: Rake = field(default_factory=Rake)
    time_charge: int = 0  # from each seated player, every `time_minutes`
    time_minutes: int = 30
    verify_decks: bool = True
    game: GameCode = "stud_hi_lo"
    drop: Drop = field(default_factory=Drop)
    name: str = ""  # the game's name on the menu, if the table has a menu
    level: int = 0  # a tournament's level, from 1; 0 in a cash game
    time_in_advance: bool = False  # the charge is taken as a period begins, and not as it ends
    cards_only: bool = False  # no bets are keyed, and no stacks, rake or books are kept
    jackpots: tuple[Jackpot, ...] = ()  # a tournament has none

    @property
    def rules(self) -> Game:
        return GAMES[self.game]

    @property
    def on_offer(self) -> tuple[Jackpot, ...]:
        """The jackpots that this hand can win. A rotation keeps its own through a turn of Razz."""
        return () if self.rules.for_low else self.jackpots

    @property
    def unit(self) -> str:
        """The currency of the chips on the table, or CHIPS in a tournament."""
        return CHIPS if self.level else self.currency

    @property
    def smallest_chip(self) -> int:
        return gcd(self.stakes.chip, self.stakes.ante_chip, self.rake.chip)


@dataclass(frozen=True, slots=True)
class Level:
    stakes: Stakes
    minutes: int  # the last level never ends
    break_minutes: int = 0  # the break after this level


@dataclass(frozen=True, slots=True)
class Spread:
    """One line of the menu of games: a cash game or, if it has levels, a tournament."""

    terms: Terms  # the first hand's terms
    rotation: tuple[GameCode, ...] = ()
    hands: int = 0  # how many hands each game of the rotation lasts
    levels: tuple[Level, ...] = ()
    starting_chips: int = 0


def name_limits(low: int, high: int, spread_limit: bool) -> Words:
    if spread_limit:
        return say("{least:money} to {most:money}", least=low, most=high)
    return say("{small:money} / {big:money}", small=low, big=high)
