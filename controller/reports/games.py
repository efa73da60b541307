"""The report's sections on games: each game's hands, rake and drop, and tournament places."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from controller.reports.sections import Cell, Money, Named, Section
from controller.rules.games import GAMES
from controller.table import facts
from controller.table.records import Finish
from controller.table.terms import Terms

_NAMES: dict[str, str] = {code: game.name.template for code, game in GAMES.items()}


def game_name(code: str) -> str:
    """A game's English name. A game that only a later release knows is shown by its code."""
    return _NAMES.get(code, code)


class Game(NamedTuple):
    name: str  # as on the menu of games
    code: str
    small_bet: int
    big_bet: int
    unit: str
    spread_limit: bool = False  # if so, the two bets are the minimum and the maximum
    cards_only: bool = False

    @classmethod
    def of(cls, terms: Terms) -> "Game":
        stakes = terms.stakes
        limits = stakes.small_bet, stakes.big_bet
        return cls(
            terms.name, terms.game, *limits, terms.unit, stakes.spread_limit, terms.cards_only
        )


@dataclass
class _Tournament:
    name: str
    when: str | None = None  # when its latest place within the report's span was decided
    finishes: tuple[Finish, ...] = ()


class Games:
    FOLLOWS = (facts.GameOpened, facts.TableStarted, facts.PlayersPlaced)

    def __init__(self) -> None:
        self._hands: Counter[Game] = Counter()
        self._rake: Counter[Game] = Counter()
        self._drop: Counter[Game] = Counter()
        self._tournaments: list[_Tournament] = []
        self._playing: _Tournament | None = None

    def paid(self, game: Game, hands: int, rake: int, drop: int) -> None:
        self._hands[game] += hands
        self._rake[game] += rake
        self._drop[game] += drop

    def follow(self, fact: facts.Fact, when: str | None) -> None:
        match fact:
            case facts.GameOpened(terms):
                self._playing = None
                self.resume(terms)
            case facts.TableStarted(terms=terms):
                self.resume(terms)
            case facts.PlayersPlaced(finishes) if playing := self._playing:
                playing.when, playing.finishes = when or playing.when, finishes

    def resume(self, terms: Terms) -> None:
        """Start tracking a tournament if these terms are one's and its opening was not read."""
        if terms.level and not self._playing:
            self._playing = _Tournament(terms.name)
            self._tournaments.append(self._playing)

    def skip(self) -> None:
        """Forget the current tournament: entries were skipped, and the game may have changed."""
        self._playing = None

    @property
    def awaits_places(self) -> bool:
        """Whether the current tournament is in the report, so that all its places must be read."""
        return bool(self._playing and self._playing.when)

    def sections(self) -> list[Section]:
        games: list[tuple[Cell, ...]] = []
        for game, hands in self._hands.items():
            taken = (None, None) if game.cards_only else (self._rake[game], self._drop[game])
            amounts = game.small_bet, game.big_bet, *taken
            small, big, rake, drop = (Money(amount, game.unit) for amount in amounts)
            named = Named(game.code, game_name(game.code))
            limit = "spread" if game.spread_limit else "fixed"
            games.append((game.name, named, small, big, hands, rake, drop, limit))
        places: list[tuple[Cell, ...]] = [
            (each.when, each.name, finish.place, finish.name, finish.seat)
            for each in self._tournaments
            for finish in (each.finishes if each.when else ())
        ]
        columns = "Name", "Game", "Small bet", "Big bet", "Hands", "Rake", "Drop", "Limit"
        return [
            Section("games", "Games", columns, games),
            Section(
                "places",
                "Tournament places",
                ("When", "Tournament", "Place", "Player", "Seat"),
                places,
                log=True,
            ),
        ]
