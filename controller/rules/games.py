"""The three stud games, and all that differs between them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

from controller.rules.cards import ace_low_high_order, high_order, low_order
from controller.rules.house import House
from controller.rules.ranking import Made, Ranking, best_eight_low, best_high, best_low
from controller.rules.words import Words, say

GameCode = Literal["stud_hi_lo", "stud_high", "razz"]


@dataclass(frozen=True, eq=False)
class Game:
    name: Words
    variant: str  # the game's code in Poker Hand History (PHH) files, at fixed limit
    spread_variant: str  # our own code: PHH has none for spread limit
    door_order: Callable[[str], int]  # sort key: the door card that sorts first brings in
    tie_order: Callable[[str], int]  # sort key, for when suits break a tie between boards
    board: Callable[[Iterable[str]], Made]  # ranks a board; the best opens each later street
    high: Ranking  # a pot is split if it holds hands that qualify for both
    low: Ranking
    open_pair: Callable[[House], bool]  # whether a fourth-street pair allows the big bet
    must_open: Words
    reminder: Words  # for a dealer who has just been dealing another game

    @property
    def for_low(self) -> bool:
        """Whether the whole pot goes to the low hand, as in Razz."""
        return self.high is nobody_qualifies


def nobody_qualifies(cards: Iterable[str]) -> None:
    """The ranking for a half that the game does not have."""


_LOW_CARD = say("Seat {seat} has the low card, and must bring in or bet")

HI_LO = Game(
    name=say("Stud Hi-Lo"),
    variant="F7S/8",
    spread_variant="S7S/8",
    door_order=high_order,
    tie_order=high_order,
    board=best_high,
    high=best_high,
    low=best_eight_low,
    open_pair=attrgetter("open_pair_big_bet"),
    must_open=_LOW_CARD,
    reminder=say("Low card brings in. High splits with an eight low or better"),
)
STUD_HIGH = Game(
    name=say("Stud High"),
    variant="F7S",
    spread_variant="S7S",
    door_order=high_order,
    tie_order=high_order,
    board=best_high,
    high=best_high,
    low=nobody_qualifies,
    open_pair=attrgetter("stud_open_pair"),
    must_open=_LOW_CARD,
    reminder=say("Low card brings in. The best high takes the pot"),
)
RAZZ = Game(
    name=say("Razz"),
    variant="FR",
    spread_variant="SR",
    door_order=low_order,
    tie_order=ace_low_high_order,
    board=best_low,
    high=nobody_qualifies,
    low=best_low,
    open_pair=lambda house: False,
    must_open=say("Seat {seat} has the high card, and must bring in or bet"),
    reminder=say("High card brings in. The best low takes the pot"),
)

GAMES: dict[GameCode, Game] = {"stud_hi_lo": HI_LO, "stud_high": STUD_HIGH, "razz": RAZZ}
