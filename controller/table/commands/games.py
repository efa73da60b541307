"""The menu of games: choosing one, and telling the table of a change."""

from collections.abc import Iterator
from functools import lru_cache

from controller.rules.words import Refusal, Words, say
from controller.table import facts, schedule
from controller.table.commands import time_charge
from controller.table.commands.base import Command, Key, Stamp, floor_key
from controller.table.dealer_view import Ask, Option
from controller.table.facts import Fact
from controller.table.records import Books, Clock, Shift
from controller.table.state import Table
from controller.table.terms import Spread, Terms, name_limits
from controller.table.view import Step


def news_step(shift: Shift, first: tuple[Words, ...]) -> Step:
    """The step that announces a new game or stakes. `first` is what is left of the last hand."""
    terms, stakes = shift.terms, shift.terms.stakes
    limits = name_limits(stakes.small_bet, stakes.big_bet, stakes.spread_limit)
    if terms.level:
        limits = say("Level {n}: {limits}", n=terms.level, limits=limits)
    forced = say("No ante, bring-in {least:money}", least=stakes.bring_in)
    if ante := stakes.ante:
        forced = say("Ante {ante:money}, bring-in {least:money}", ante=ante, least=stakes.bring_in)
    # Where stacks are kept, the chip race has steps of its own.
    chip_rose = terms.level > 1 and shift.spread.levels[terms.level - 2].stakes.chip != stakes.chip
    race = [schedule.name_race(stakes.chip)] if terms.cards_only and chip_rose else []
    if shift.news == "game":
        details = say("{one}. {other}", one=limits, other=forced), terms.rules.reminder, *race
        return Step("new_game", say("New game: {game}", game=terms.rules.name), (*first, *details))
    words = limits if terms.level else say("New stakes: {limits}", limits=limits)
    return Step("new_game", words, (*first, forced, *race))


def menu_keys(shift: Shift) -> Iterator[Key]:
    if len(shift.menu) > 1 or shift.tournament_over:
        yield _choose_key(tuple(spread.terms.name for spread in shift.menu))


@lru_cache(maxsize=4)
def _choose_key(names: tuple[str, ...]) -> Key:
    options = tuple(Option(name, say("{name}", name=name)) for name in names)
    ask = Ask("game", "choice", say("Which game?"), options)
    return floor_key("choose_game", say("Change the game"), ChooseGame, ask)._replace(signed=True)


def misfit(table: Table, terms: Terms) -> Words | None:
    """Why the chips on the table cannot go on into a new game on these terms."""
    shift = table.shift
    if not shift.players or shift.tournament_over:
        return None
    if shift.tournament:
        return say("The tournament is not over: end it first")
    if terms.unit != shift.terms.unit:
        return say("That game has other chips: cash every player out first")
    if table.deal and terms.cards_only != table.deal.terms.cards_only:
        return say("Finish the hand in play first")
    chip = terms.smallest_chip
    if terms.cards_only:
        return None
    if table.deal and table.deal.terms.smallest_chip % chip:
        return say("The hand in play has smaller chips")
    for seat, player in shift.players.items():
        if (player.stack + player.bought) % chip:
            return say(
                "Seat {seat} has {amount:money}, and that game has no chip under {chip:money}",
                seat=seat,
                amount=player.stack,
                chip=chip,
            )
    return None


def clear_for(table: Table, terms: Terms, by: str) -> Iterator[Fact]:
    """Close the books if need be, so that each set is of one currency, tournament and kind."""
    shift = table.shift
    other_chips = shift.tournament or terms.unit != shift.terms.unit
    other_books = terms.cards_only != shift.terms.cards_only
    in_use = shift.tournament or shift.closed or shift.players or shift.books != Books()
    if (other_chips or other_books) and in_use:
        yield facts.UndoLimited()
        # Drops any half-done verification, which a checkpoint cannot hold.
        yield facts.DecksVerified(shift.verified)
        yield facts.TableCleared(shift.closing(by), players_stay=not other_chips)
        yield facts.Checkpoint(table.shift)


def open_game(spread: Spread) -> facts.GameOpened:
    clock = Clock(1, 60 * spread.levels[0].minutes) if spread.levels else None
    return facts.GameOpened(spread.terms, clock)


def restart(table: Table, menu: tuple[Spread, ...]) -> tuple[Spread, bool]:
    """The game to play after a start with this menu, and whether it is the one already in play."""
    shift = table.shift
    level = shift.tournament.clock.level if shift.tournament else 0
    for spread in menu:
        same_kind = bool(spread.levels) == bool(level) and level <= len(spread.levels)
        same_kind &= not level or spread.terms.cards_only == shift.terms.cards_only
        if spread.terms.name == shift.terms.name and same_kind:
            return spread, True
    return menu[0], False


class ChooseGame(Command):
    game: str
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        shift = table.shift
        spread = next(spread for spread in shift.menu if spread.terms.name == self.game)
        if spread is shift.spread and not shift.tournament_over:
            raise Refusal(say("That game is being played already"), about="game")
        if reason := misfit(table, spread.terms):
            raise Refusal(reason, about="game")
        yield facts.UndoLimited()
        yield from clear_for(table, spread.terms, self.stamp.by or "")
        yield open_game(spread)
        yield facts.GameChanged(spread.terms, "game")
        yield from time_charge.change_of_terms(shift, spread.terms)


class Announce(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.ChangeAnnounced()


# This key is not Next, because a dealer presses Next after every hand without looking.
ANNOUNCE_KEY = Key("announce", "choice", say("Announced"), Announce)
