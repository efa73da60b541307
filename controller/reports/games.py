"""The report's sections on games: each game's hands and takings, and tournament places."""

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
        self._pots: Counter[Game] = Counter()
        self._time_charges: Counter[Game] = Counter()
        self._rake: Counter[Game] = Counter()
        self._drop: Counter[Game] = Counter()
        self._tournaments: list[_Tournament] = []
        self._playing: _Tournament | None = None

    def paid(self, game: Game, hands: int, pot: int, rake: int, drop: int) -> None:
        self._hands[game] += hands
        self._pots[game] += pot
        self._rake[game] += rake
        self._drop[game] += drop

    def charged(self, game: Game, amount: int) -> None:
        self._time_charges[game] += amount

    def add(self, other: "Games") -> None:
        for game, hands in other._hands.items():
            self.paid(game, hands, other._pots[game], other._rake[game], other._drop[game])
        self._time_charges.update(other._time_charges)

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

    def section(self) -> Section:
        # Time is charged for a line of the menu, so in a rotation it goes with the first game.
        played, charges = self._hands.copy(), Counter[Game]()
        for game, amount in self._time_charges.items():
            same = (each for each in played if each._replace(code=game.code) == game)
            first = next(same, game)
            charges[first] += amount
            played[first] += 0
        rows: list[tuple[Cell, ...]] = []
        for game, hands in played.items():
            mean = round(self._pots[game] / (hands or 1), 0 if game.unit else -2)
            small, big = Money(game.small_bet, game.unit), Money(game.big_bet, game.unit)
            rake, drop, pot = (
                Money(None if game.cards_only else int(cents), game.unit)
                for cents in (self._rake[game], self._drop[game], mean)
            )
            time = Money(charges[game] or (None if game.cards_only else 0), game.unit)
            named = Named(game.code, game_name(game.code))
            limit = "spread" if game.spread_limit else "fixed"
            rows.append((game.name, named, small, big, hands, rake, drop, limit, time, pot))
        columns = "Name", "Game", "Small bet", "Big bet", "Hands", "Rake", "Drop", "Limit"
        return Section("games", "Games", (*columns, "Time charges", "Mean pot before rake"), rows)

    def places(self) -> Section:
        rows: list[tuple[Cell, ...]] = [
            (each.when, each.name, finish.place, finish.name, finish.seat)
            for each in self._tournaments
            for finish in (each.finishes if each.when else ())
        ]
        columns = "When", "Tournament", "Place", "Player", "Seat"
        return Section("places", "Tournament places", columns, rows, log=True)
