"""Wrong rules of Stud High, Razz, the house's money, a rotation and a tournament, each caught."""

from dataclasses import replace
from typing import NamedTuple

import pytest

from controller.reports.games import Games
from controller.rules import opening, ranking
from controller.rules.betting import Betting
from controller.rules.cards import high_order, low_order
from controller.rules.games import RAZZ, STUD_HIGH
from controller.rules.hand import Hand
from controller.rules.house import Drop, House, Rake, Stakes
from controller.rules.pots import Split
from controller.table import authority, payout, schedule, turns
from controller.table.commands import games, shift, showdown, time_charge, tournament
from controller.table.evolve.shift import _end as end_hand
from controller.table.terms import Level, Spread, Terms
from hw_sim.rig import TERMS, Rig
from hw_sim.shift.rooms import FIVES, SPECIAL_STAKES
from hw_sim.shift.soak import Soak
from tests.hw_sim.planting import plant_in
from tests.sampling import one_in

MOST_HANDS = 150  # a run ends at its first violation, which most plants give in a few hands


def code(function, right, wrong):
    return lambda patch: plant_in(patch, function, right, wrong)


def game(which, **wrong):
    def plant(patch):
        for name, value in wrong.items():
            patch.setitem(vars(which), name, value)

    return plant


def race_out(patch):
    """Without the floor that would be refused twice over, since it changes a place."""
    plant_in(patch, tournament.Race.decide, "not self.amount", "False")
    patch.setattr(authority, "check", lambda *_, **__: None)


def room(terms=TERMS, **changes):
    return (Spread(replace(terms, verify_decks=False, name="Room", **changes)),)


HIGH, LOWBALL = room(game="stud_high"), room(game="razz")
FEES = Terms(FIVES, rake=Rake(1000, 1_00, 4_00, 30_00, chip=1_00), drop=Drop(2_00, 40_00))
RAKED = room(FEES)
ONE_TO_FIVE, TIME_GAME = room(SPECIAL_STAKES["Spread 1 to 5"]), room(SPECIAL_STAKES["Time game"])
MIXED = (replace(room()[0], rotation=("stud_hi_lo", "razz", "stud_high"), hands=2),)
ONES_AND_FIVES = (*room(), Spread(Terms(FIVES, verify_decks=False, name="Fives")))
ONES = Stakes(1_00, 1_00, 2_00, 4_00, 1_00)
HUNDREDS = Stakes(100_00, 100_00, 200_00, 400_00, 100_00)


def event(chips, *levels):
    terms = Terms(levels[0].stakes, verify_decks=False, name="Event", level=1)
    return (Spread(terms, levels=levels, starting_chips=chips),)


SLOW = event(500_00, Level(ONES, 2, 1), *[Level(FIVES, 2), Level(FIVES, 3)] * 4)
SHORT = event(12_00, Level(ONES, 60))
ONE_RAISE = (replace(SLOW[0], terms=replace(SLOW[0].terms, house=House(max_raises=1))),)
STEEP = event(40_00, Level(ONES, 1), Level(HUNDREDS, 60))


def in_pairs(cards, chance):
    """Two players get the same ranks, so their boards and their hands tie."""
    if len(cards) < 52:
        return  # a short stub is being reshuffled
    ranks = chance.sample("23456789TJQKA", 7)
    pairs = [chance.sample([card for card in cards if card.face[0] == rank], 2) for rank in ranks]
    rest = [card for card in cards if not any(card in pair for pair in pairs)]
    later = (card for pair in pairs[3:] for card in (rest.pop(), *pair))
    cards[:] = [*pairs[0], *pairs[1], *pairs[2], *later, *rest]


class Plant(NamedTuple):
    plant: object
    caught: str  # in the violation
    menu: tuple[Spread, ...]
    faults: str = "none"
    ties: bool = False


OPENER, OFFERED, PAYOUT = "wrongly asked to open", "was offered", "wrong payout"
TAKEN, CLOCK, PLACE = "wrong rake and drop", "wrong clock", "wrong place for"
PLANTS = {
    # Stud High and Razz
    "a low wins half in Stud High": Plant(
        game(STUD_HIGH, low=ranking.best_eight_low), PAYOUT, HIGH
    ),
    "an open pair changes nothing in Stud High": Plant(
        game(STUD_HIGH, open_pair=lambda _: False), OFFERED, HIGH
    ),
    "stud_open_pair cannot be switched off": Plant(
        game(STUD_HIGH, open_pair=lambda _: True),
        OFFERED,
        room(game="stud_high", house=House(stud_open_pair=False)),
    ),
    "an open pair allows the big bet in Razz": Plant(
        game(RAZZ, open_pair=lambda _: True), OFFERED, LOWBALL
    ),
    "the low card brings in at Razz": Plant(game(RAZZ, door_order=high_order), OPENER, LOWBALL),
    "an ace brings in at Razz": Plant(
        game(RAZZ, door_order=lambda card: -high_order(card)), OPENER, LOWBALL
    ),
    "clubs bring in before spades at Razz": Plant(
        game(RAZZ, door_order=lambda card: low_order(card[0] + "shdc"["cdhs".index(card[1])])),
        OPENER,
        LOWBALL,
        ties=True,
    ),
    "the high board opens at Razz": Plant(game(RAZZ, board=ranking.best_high), OPENER, LOWBALL),
    "the lowest card settles tied boards at Razz": Plant(
        game(RAZZ, tie_order=low_order),
        OPENER,
        room(game="razz", house=House(tied_boards="suit")),
        ties=True,
    ),
    "a pair is no worse than a high card at Razz": Plant(
        code(ranking.best_low, "[sizes[rank] for rank in ranks] + ", ""), OPENER, LOWBALL
    ),
    "a Razz hand is compared from its lowest card": Plant(
        code(ranking.best_low, "] + ranks", "] + (ranks[::-1] if len(ranks) == 5 else ranks)"),
        PAYOUT,
        LOWBALL,
    ),
    "the highest card takes the spare chip at Razz": Plant(
        code(Split._share, "if by_five else contest.card_order", ""),
        PAYOUT,
        room(game="razz", drop=Drop(1_00)),
        ties=True,
    ),
    "a Razz winner is lit as high": Plant(
        code(payout._for_low, " or game.for_low", ""), "wrong lamps", LOWBALL
    ),
    # The house's money
    "any pot is raked": Plant(code(Rake.of, "pot < self.minimum", "False"), TAKEN, RAKED),
    "a pot of just the minimum is not raked": Plant(
        code(Rake.of, "pot <", "pot <="), TAKEN, RAKED, ties=True
    ),
    "any pot gives the drop": Plant(code(Drop.of, "pot < self.minimum", "False"), TAKEN, RAKED),
    "the drop's minimum is counted after the rake": Plant(
        code(Hand.rake_and_drop, "drop.of(pot,", "drop.of(pot - raked,"), TAKEN, RAKED
    ),
    "the drop may exceed the pot": Plant(
        code(Hand.rake_and_drop, "pot - raked", "10**9"), TAKEN, room(drop=Drop(50_00))
    ),
    "the cap goes by the players who are left": Plant(
        code(Hand.rake_and_drop, "len(betting.paid)", "len(betting.live)"), TAKEN, ONE_TO_FIVE
    ),
    "the drop begins a street late": Plant(
        code(Drop.of, "street < self", "street <= self"), TAKEN, room(drop=Drop(1_00, 0, 7))
    ),
    "a newcomer never pays": Plant(
        code(time_charge.welcome, "== 2", "> 0"), "time charge", TIME_GAME
    ),
    # Spread limit
    "a raise need only be the least bet": Plant(
        code(Betting._full_wager, "max(self.largest, total - self.level)", "0"),
        OFFERED,
        ONE_TO_FIVE,
    ),
    "the bring-in is no full wager": Plant(
        code(Betting.make, "self._full_wager(self.to_match)", "pass"), OFFERED, ONE_TO_FIVE
    ),
    "the drop is booked as rake": Plant(
        code(end_hand, "record.rake, drop=was.drop + ", "record.rake + "), "wrong books", RAKED
    ),
    "the report has the rake for the drop": Plant(
        code(Games.paid, "+= drop", "+= rake"), "wrong report", RAKED
    ),
    "small change goes to the low": Plant(
        code(Split.awards, "chips_for_low * self.chip", "chips_for_low * self.chip + amount % 500"),
        PAYOUT,
        RAKED,
    ),
    "small change goes to the last of tied hands": Plant(
        code(Split._share, "place == 0", "place == len(seats) - 1"), PAYOUT, RAKED, ties=True
    ),
    "small change is bet": Plant(
        code(Stakes.small_change, "behind % self.chip", "0"), OFFERED, RAKED
    ),
    "small change alone is dealt in": Plant(
        code(shift._ready_seats, "player.stack >= least", "player.stack"), "no chip to bet", RAKED
    ),
    # The rotation and the menu
    "each game has a hand too many": Plant(
        code(schedule.game_at, "spread.hands", "(spread.hands + 1)"), "wrong game", MIXED
    ),
    "the hands left leave out the one in play": Plant(
        code(schedule.hands_left, "- played", "- 1 - played"), "wrong count of hands left", MIXED
    ),
    "a void hand counts": Plant(
        code(end_hand, "not record.void and ", ""), "wrong count of hands left", MIXED, "dealer"
    ),
    "a change is not announced": Plant(
        code(schedule.change_to, 'else "game"', "else None"),
        "not announced",
        MIXED,
    ),
    "any chips fit any game": Plant(
        code(games.misfit, "not shift.players", "True"), "do not fit", ONES_AND_FIVES
    ),
    # A tournament
    "the first deal does not start the clock": Plant(
        code(tournament.before_the_deal, "running=True", "running=False"), CLOCK, SLOW
    ),
    "a level is a minute short": Plant(
        code(schedule.after, "coming.minutes)", "coming.minutes - 1)"), CLOCK, SLOW
    ),
    "the stakes lag a level behind": Plant(
        code(schedule.terms_due, "[level - 1]", "[max(0, level - 2)]"), "wrong stakes", SLOW
    ),
    "hands are dealt in a break": Plant(
        code(tournament.interval_step, "shift.tournament and ", "False and "), "in a break", SLOW
    ),
    "a power cut gives back up to a minute": Plant(
        lambda patch: patch.setattr(schedule, "MARK", 60), CLOCK, SLOW, "power"
    ),
    "a paused clock runs on": Plant(
        code(tournament.PauseClock.decide, "running=False", "running=True"), "wrongly running", SLOW
    ),
    "there is no chip race": Plant(
        code(schedule.to_race, "if not tournament:", "if True:"), "before the chip race", STEEP
    ),
    "a player can be raced out": Plant(race_out, "raced out", STEEP),
    "a race is booked as a correction": Plant(
        code(tournament.Race.decide, '"race"', '"correction"'), "wrong books", STEEP
    ),
    "an all-in's hands stay down": Plant(
        code(showdown.all_must_show, "not in_a_tournament", "True"), "not tabled", SHORT
    ),
    "a cash game's all-in is tabled too": Plant(
        code(showdown.all_must_show, "not in_a_tournament or ", ""), "do not require", room()
    ),
    "an absent player stays in until the turn comes": Plant(
        code(turns.kill_the_absent, "not deal.absent", "True"), "wrongly asked", SLOW
    ),
    "any two players in a hand are uncapped": Plant(
        code(schedule.terms_for, "players == 2", "True"), OFFERED, ONE_RAISE
    ),
    "two acts are always substantial": Plant(
        code(Betting.substantial_action.fget, "else 3", "else 2"), "misdeal was wrongly", room()
    ),
    "the shorter stack finishes ahead": Plant(
        code(schedule._finishes, "inf, finish.chips", "inf, -finish.chips"), PLACE, SHORT
    ),
    "all who go out in one hand tie": Plant(
        code(schedule._went_out, "last.began_with(seat)", "0"), PLACE, SHORT
    ),
    "those who tie share the lower place": Plant(
        code(
            schedule._finishes,
            "> lasted(finish) for other in finishes)",
            ">= lasted(finish) for other in finishes) - 1",
        ),
        PLACE,
        SHORT,
    ),
    "the report has seats for places": Plant(
        code(Games.places, "finish.place, ", "finish.seat, "), "places in the report", SHORT
    ),
}
AT_THE_CLOSE = ("wrong books", "wrong report", "places in the report")


class Caught(Exception):
    pass


def test_every_wrong_rule_can_still_be_planted():
    for plant in PLANTS.values():
        with pytest.MonkeyPatch.context() as patch:
            plant.plant(patch)  # which asserts that the right rule is there to replace


@pytest.mark.parametrize("name", one_in(4, PLANTS))
def test_the_judge_catches_a_wrong_rule(monkeypatch, name):
    plant = PLANTS[name]
    plant.plant(monkeypatch)
    # Its cache would hide a wrong ranking from this test, and then hand it on to others.
    monkeypatch.setattr(opening, "_board_strength", opening._board_strength.__wrapped__)
    with Rig(terms=plant.menu[0].terms, menu=plant.menu) as rig:
        soak = Soak(rig, 0, plant.faults)

        def next_hand():
            soak.dealer.seating.wanted = 2 if plant.ties else 5
            if plant.caught in " ".join(soak.judge.violations):
                raise Caught

        if plant.ties:
            soak.dealer.shuffle = lambda cards: in_pairs(cards, soak.dealer.chance)
        with pytest.raises(Caught):
            next_hand()
            soak.run(6 if plant.caught in AT_THE_CLOSE else MOST_HANDS, next_hand)
            next_hand()
