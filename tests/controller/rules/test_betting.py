from random import Random

import pytest

from controller.rules.betting import Betting
from controller.rules.games import HI_LO
from controller.rules.hand import Hand
from controller.rules.house import House, Rake, Stakes
from controller.rules.words import English, Refusal
from firmware_bridge.faces import FACES

STAKES = Stakes(ante=100, bring_in=200, small_bet=400, big_bet=800, chip=100)
DEEP = 100_000


def third_street(*stacks, **house):
    betting = Betting(HI_LO, STAKES, House(**house), dict(enumerate(stacks, 1)))
    betting.open(1)
    return betting


def play(betting, acts):
    for act in acts.split():
        betting.make(betting.judge(betting.turn, act))
    return betting


def refusal(betting, seat, act, total=None):
    with pytest.raises(Refusal) as refused:
        betting.judge(seat, act, total)
    return English().spell(refused.value.words)


def test_refusals_speak_as_the_floor_would():
    betting = third_street(DEEP, DEEP, DEEP)
    assert refusal(betting, 2, "call") == "Seat 1 is to act, not seat 2"
    assert refusal(betting, 1, "fold") == "Seat 1 has the low card, and must bring in or bet"
    assert refusal(betting, 1, "bet", 800) == "Seat 1 can make it $4, not $8"
    assert (
        refusal(play(betting, "bring_in bet bet bet bet"), 3, "bet") == "Betting is capped at $16"
    )


def test_a_bring_in_that_is_only_called_gives_no_option():
    assert play(third_street(DEEP, DEEP), "bring_in call").turn is None


def test_the_others_owe_the_whole_of_a_short_bring_in():
    betting = play(third_street(200, DEEP, DEEP), "bring_in")
    assert betting.judge(2, "call").chips == 200


@pytest.mark.parametrize(("all_in_to", "reopens"), [(500, False), (600, True)])
def test_half_a_bet_reopens_the_betting(all_in_to, reopens):
    betting = play(third_street(DEEP, DEEP, 100 + all_in_to), "bet call bet")
    if reopens:
        assert betting.judge(1, "bet").total == 1000
    else:
        assert "reopens nothing" in refusal(betting, 1, "bet")


@pytest.mark.parametrize(("rule", "lifted"), [("any_time", True), ("round_start", False)])
def test_the_cap_when_a_round_becomes_heads_up(rule, lifted):
    betting = play(third_street(DEEP, DEEP, DEEP, heads_up_uncapped=rule), "bet bet fold bet bet")
    assert betting.uncapped == lifted


def test_rake_is_rounded_down_and_capped():
    rake = Rake(basis_points=500, step=100, cap=300)
    assert [rake.of(pot, 8, 7) for pot in (1900, 2000, 5900, 90_000)] == [0, 100, 200, 300]


def spread_limit(*stacks, bring_in=200, **house):
    stakes = Stakes(0, bring_in, 200, 1000, chip=100, spread_limit=True)
    betting = Betting(HI_LO, stakes, House(**house), dict(enumerate(stacks, 1)))
    betting.open(1)
    return betting


def bet_to(betting, *totals):
    for total in totals:
        betting.make(betting.judge(betting.turn, "bet", total))
    return betting.wager_totals()[0], betting.wager_totals()[-1]


def test_a_spread_raise_adds_at_least_the_largest_so_far():
    assert bet_to(spread_limit(DEEP, DEEP)) == (300, 1000)
    assert bet_to(spread_limit(DEEP, DEEP), 300, 1000) == (1700, 2000)


@pytest.mark.parametrize(("all_in_to", "totals"), [(800, (1200, 1600)), (900, (1500, 1900))])
def test_a_spread_raise_counts_from_the_last_full_wager(all_in_to, totals):
    assert bet_to(spread_limit(DEEP, all_in_to, DEEP), 600, all_in_to) == totals


def test_a_spread_bring_in_is_a_full_wager_even_in_part():
    betting = play(spread_limit(100, DEEP, DEEP, bring_in=400, max_raises=1), "bring_in")
    assert bet_to(betting) == (800, 1400)
    assert "capped" in refusal(play(betting, "bet"), 3, "bet")


def test_a_bring_in_of_the_most_leaves_its_player_no_bet():
    assert "bring-in is the most" in refusal(spread_limit(DEEP, DEEP, bring_in=1000), 1, "bet")


def legal_moves(betting):
    for act in "fold", "call", "bring_in", "bet":
        for total in [None, *betting.wager_totals()[1:]] if act == "bet" else [None]:
            try:
                yield betting.judge(betting.turn, act, total)
            except Refusal:
                continue


@pytest.mark.parametrize("seed", range(5))
def test_any_hand_has_a_legal_next_step_and_conserves_its_chips(seed):
    chance = Random(seed)
    for _ in range(200):
        house = House(
            heads_up_uncapped=chance.choice(["any_time", "round_start", "never"]),
            odd_chip=chance.choice(["seven_cards", "five_cards"]),
            open_pair_big_bet=chance.random() < 0.5,
        )
        seats = sorted(chance.sample(range(1, 9), chance.randint(2, 7)))
        stacks = {seat: 100 * chance.choice([1, 2, 3, 7, 15, 40, 200]) for seat in seats}
        hand = Hand(Betting(HI_LO, STAKES, house, stacks))
        betting = hand.betting
        while hand.street_due:
            betting.open(chance.choice(hand.live), frozenset(chance.sample(seats, 1)))
            while betting.turn:
                betting.make(chance.choice(list(legal_moves(betting))))
                assert all(betting.stacks[s] == stacks[s] - betting.paid[s] >= 0 for s in seats)
        while not hand.decided:
            chance.choice([hand.show, hand.show, hand.muck])(hand.to_show(hand.live[0])[0])
        deck = chance.sample(FACES, 52)
        cards = {seat: deck[7 * i : 7 * i + 7] for i, seat in enumerate(hand.tabled)}
        awards = hand.settle(cards, [], taken=100)
        assert sum(hand.closing_stacks(awards).values()) == sum(stacks.values()) - 100
        for seat in seats:
            won = sum(award.amount for award in awards if award.seat == seat)
            assert won % 100 == 0
            assert won <= sum(min(paid, betting.paid[seat]) for paid in betting.paid.values())
