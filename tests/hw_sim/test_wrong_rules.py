"""Each of these wrong rules is planted in controller.rules, and the soak's judge must catch it."""

from dataclasses import replace
from typing import NamedTuple

import pytest

from controller.rules import dealing, opening, pots, ranking
from controller.rules.betting import Betting
from controller.rules.hand import Hand
from controller.rules.house import House, Rake
from hw_sim.rig import TERMS, Rig
from hw_sim.shift.soak import Soak
from tests.hw_sim.planting import plant_in
from tests.sampling import one_in

MOST_HANDS = 400  # a run ends at its first violation, which most plants give in a few hands


class Plant(NamedTuple):
    function: object
    right: str
    wrong: str
    caught: str  # in the violation
    house: House = House()
    players: int = 6
    rake: Rake = Rake()


OFFERED, OPENER, PAYOUT = "was offered", "wrongly asked to open", "wrong payout"
PLANTS = {
    "the highest door brings in": Plant(
        opening.claim_to_open, "-game.door_order", "game.door_order", OPENER
    ),
    "spades are the lowest suit": Plant(
        opening.claim_to_open, "door_order(board[0])", "door_order(board[0]) ^ 3", OPENER
    ),
    "pairs do not count in opening": Plant(
        opening.claim_to_open,
        "len(board) == 1",
        "len(board) != len({c[0] for c in board}) or len(board) == 1",
        OPENER,
    ),
    "play goes anticlockwise": Plant(
        Betting._wager,
        "clockwise(self.with_chips, seat)",
        "clockwise(self.with_chips, seat)[::-1]",
        "wrongly asked to act",
    ),
    "the low card may fold": Plant(Betting.judge, "seat == self.opener", "act == 'call'", OFFERED),
    "the bring-in has an option": Plant(
        Betting.make,
        "  # even if only a part was posted",
        "; self.waiting += [seat] * bool(self.stacks[seat])",
        "after the round was over",
    ),
    "a completion is on top of the bring-in": Plant(
        Betting.make,
        "self.to_match = self.stakes",
        "self.to_match = self.level = self.stakes",
        OFFERED,
    ),
    "fifth street has the small bet": Plant(Betting._new_round, ">= 5", ">= 6", OFFERED),
    "there is no cap": Plant(Betting._judge_wager, "not self.uncapped", "False", OFFERED),
    "the cap is a raise early": Plant(
        Betting._judge_wager, "self.wagers > ", "self.wagers >= ", OFFERED
    ),
    "two players are capped": Plant(
        Betting.open, "== 2", "== 0", OFFERED, House(max_raises=1), players=2
    ),
    "the cap is lifted in mid-round": Plant(
        Betting._go_on, '== "any_time"', '!= "never"', OFFERED, House(max_raises=1), players=3
    ),
    "any all-in is a full wager": Plant(Betting._wager, "2 * size", "100 * size", OFFERED),
    "half a bet is no full wager": Plant(Betting._wager, "2 * size >=", "2 * size >", OFFERED),
    "a short all-in reopens the betting": Plant(
        Betting._judge_wager, "seat in self.acted", "False", OFFERED
    ),
    "an all-in can be raised": Plant(
        Betting._judge_wager, "len(self.with_chips) < 2", "False", OFFERED
    ),
    "an open pair always allows the big bet": Plant(
        Betting.wager_totals, " and self.game.open_pair(self.house)", "", OFFERED
    ),
    "a small raise may follow a big bet": Plant(
        Betting._wager,
        "size > self.stakes.small_bet",
        "False",
        OFFERED,
        House(open_pair_big_bet=True),
    ),
    "an open fold gets no more cards": Plant(
        Betting.make,
        "self.open_folds.append(seat)",
        "pass",
        "lost count",
        House(deal_to_open_folds=True),
    ),
    "an uncalled bet stays in the pot": Plant(
        Betting._go_on, "self._return_uncalled()", "pass", "chips were made or lost"
    ),
    "the deal begins at the highest seat": Plant(
        dealing.places,
        "range(3) for seat in seats",
        "range(3) for seat in seats[::-1]",
        "lost count",
    ),
    "no card is burned": Plant(dealing.places, "range(burns)", "range(0)", "lost count"),
    "the last card is dealt": Plant(dealing.needs_reshuffle, ">=", ">", "reshuffle", players=8),
    "a common card comes too soon": Plant(
        dealing.needs_common_card, "stub + burns", "stub", "reshuffle", players=7
    ),
    "the last bettor does not show first": Plant(
        Hand.to_show, "betting.aggressor or ", "", "wrongly asked to show"
    ),
    "a nine qualifies for low": Plant(ranking.best_eight_low, "<= 8", "<= 9", PAYOUT),
    "the odd chip goes to low": Plant(
        pots.Split.awards, "chips_for_low * self", "(chips_for_low + odd_chip) * self", PAYOUT
    ),
    "an odd chip is lost": Plant(
        pots.Split.awards, "amount - low_half", "low_half", "chips were made or lost"
    ),
    "an all-in can win every pot": Plant(pots.build_pots, " if paid[seat] >= level", "", PAYOUT),
    "the rake comes from the last side pot": Plant(
        Hand.pots,
        "less([main, *side], taken)",
        "less([main, *side][::-1], taken)[::-1]",
        PAYOUT,
        rake=Rake(500, 100, 400),
    ),
}


def test_every_wrong_rule_can_still_be_planted():
    for plant in PLANTS.values():
        with pytest.MonkeyPatch.context() as patch:
            plant_in(patch, plant.function, plant.right, plant.wrong)  # which asserts that it fits


@pytest.mark.parametrize("name", one_in(4, PLANTS))
def test_the_judge_catches_a_wrong_rule(monkeypatch, name):
    plant = PLANTS[name]
    plant_in(monkeypatch, plant.function, plant.right, plant.wrong)
    terms = replace(TERMS, house=plant.house, rake=plant.rake, verify_decks=False)
    with Rig(terms=terms) as rig:
        soak = Soak(rig, 0, "none")
        while soak.hands < MOST_HANDS and plant.caught not in " ".join(soak.judge.violations):
            soak.dealer.seating.wanted = plant.players
            soak.play_hand()
    assert soak.judge.violations, "not caught"
    assert any(plant.caught in text for text in soak.judge.violations)
