"""Random settings for a room, so that a long soak meets every game, house rule and fee."""

from dataclasses import replace
from random import Random
from typing import Any

from controller.rules.house import Drop, Rake, Stakes
from controller.settings.houses import load_house
from controller.table.terms import Level, Spread, Terms
from hw_sim.rig import TERMS
from hw_sim.shift.games import GAMES

Menu = tuple[Spread, ...]

FIVES = Stakes(ante=5_00, bring_in=5_00, small_bet=10_00, big_bet=20_00, chip=5_00)
FEES = (
    TERMS,
    replace(TERMS, rake=Rake(500, 1_00, 4_00)),
    replace(TERMS, rake=Rake(1000, 1_00, 4_00, minimum=20_00), drop=Drop(2_00, 12_00)),
    replace(TERMS, time_charge=3_00, drop=Drop(5_00)),  # a drop that is more than some pots
    Terms(FIVES, rake=Rake(1000, 1_00, 4_00, chip=1_00)),
    Terms(FIVES, rake=Rake(1000, 1_00, 4_00, 20_00, chip=1_00), drop=Drop(1_00, 30_00)),
    Terms(FIVES, rake=Rake(chip=1_00), time_charge=7_00, drop=Drop(1_00, 20_00)),
    Terms(FIVES, rake=Rake(500, 5_00, 5_00)),  # no small change, so not every stack fits this game
)
# Spread limit, a smaller chip for the ante, fees that go by the players, and time in advance.
_BY_PLAYERS = (2, 1_00), (3, 2_00), (5, 4_00)
SPECIAL_STAKES = {
    "Spread 1 to 5": Terms(
        Stakes(0, 1_00, 1_00, 5_00, 1_00, spread_limit=True),
        rake=Rake(1000, 1_00, _BY_PLAYERS, from_street=4),
        drop=Drop(((4, 1_00), (7, 2_00)), 10_00, from_street=5),
    ),
    "Spread 2 to 20": Terms(
        Stakes(1_00, 3_00, 2_00, 20_00, 1_00, spread_limit=True), rake=Rake(500, 1_00, _BY_PLAYERS)
    ),
    "Spread 10 to 30": Terms(Stakes(2_00, 10_00, 10_00, 30_00, 5_00, 1_00, spread_limit=True)),
    "Time game": Terms(
        Stakes(3_00, 5_00, 20_00, 40_00, 5_00, ante_chip=1_00),
        time_charge=10_00,
        time_minutes=10,
        time_in_advance=True,
    ),
}
# A tournament's ante, bring-in, small bet, big bet and smallest chip.
LADDER = (
    (25, 50, 100, 200, 25),
    (25, 75, 150, 300, 25),
    (50, 75, 200, 400, 25),
    (100, 100, 300, 600, 100),
    (100, 200, 500, 1000, 100),
    (200, 300, 800, 1600, 100),
    (500, 500, 1500, 3000, 500),
    (500, 1000, 3000, 6000, 500),
)


def least_chip(terms: Terms) -> int:
    return min(filter(None, (terms.rake.chip, terms.stakes.ante_chip, terms.stakes.chip)))


def drawn_terms(chance: Random) -> Terms:
    house = replace(
        load_house(chance.choice(["default", "roberts", "tda", "wsop-live"])),
        open_pair_big_bet=chance.random() < 0.3,
        exposed_hole_card="misdeal" if chance.random() < 0.2 else "door_card",
    )
    return replace(chance.choice(FEES), house=house, game=chance.choice(list(GAMES)))


def cash_menu(chance: Random) -> Menu:
    """Five rotations of all three games, each with its own stakes and fees, and one single game.

    Any soak's stacks fit the first entry, and a name always stands for the same chips. A table that
    restarts with another such menu therefore has a game to go on with.
    """
    single = drawn_terms(chance)
    single = replace(single, name=f"One game in chips of {least_chip(single) // 100}")
    first = chance.choice([fees for fees in FEES if least_chip(fees) == 1_00])
    others = chance.sample([fees for fees in FEES if fees != first], 2)
    mixed = (
        replace(fees, house=single.house, name=f"Mixed {FEES.index(fees) + 1}")
        for fees in (first, *others)
    )
    special = (
        replace(SPECIAL_STAKES[name], house=single.house, name=name)
        for name in chance.sample(list(SPECIAL_STAKES), 2)
    )
    return *(_in_rotation(terms, chance) for terms in (*mixed, *special)), Spread(single)


def tournament_menu(chance: Random) -> Menu:
    """A mixed tournament, one of a single game, and a cash game to come between them."""
    cash = replace(drawn_terms(chance), name="Cash")
    terms = Terms(_stakes(LADDER[0]), house=cash.house, game=cash.game, level=1)
    mixed = _in_rotation(replace(terms, name="Mixed event"), chance)
    single = Spread(replace(terms, name="One game's event"))
    return _with_levels(mixed, chance), _with_levels(single, chance), Spread(cash)


def with_cards_only(menu: Menu) -> Menu:
    """The menu with no bets keyed, but for its last game, which the floor may change to."""
    *games, last = menu
    no_fees: dict[str, Any] = {"rake": Rake(), "drop": Drop(), "time_charge": 0}
    return *(
        replace(game, terms=replace(game.terms, cards_only=True, time_in_advance=False, **no_fees))
        for game in games
    ), last


def _in_rotation(terms: Terms, chance: Random) -> Spread:
    games = chance.sample(list(GAMES), len(GAMES))
    return Spread(replace(terms, game=games[0]), tuple(games), chance.choice([1, 2, 3, 6, 8]))


def _with_levels(spread: Spread, chance: Random) -> Spread:
    """Add a tournament's levels. They are short, since a hand takes only a minute or two."""
    *timed, last = map(_stakes, LADDER)
    levels = [Level(each, chance.randint(1, 15), chance.choice([0, 0, 2])) for each in timed]
    chips = chance.choice([1000, 2525, 5000]) * 100
    return replace(spread, levels=(*levels, Level(last, 5)), starting_chips=chips)


def _stakes(chips: tuple[int, ...]) -> Stakes:
    ante, bring_in, small_bet, big_bet, chip = (each * 100 for each in chips)
    return Stakes(ante, bring_in, small_bet, big_bet, chip)
