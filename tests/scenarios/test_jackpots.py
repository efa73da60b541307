"""Bad beats and high hands, from the showdown to the report."""

import json

import pytest

from tests.controller.room.rooms import own_report
from tests.scenarios.dealing import HANDS, STACKS, asked, call_round, follow, to_showdown, up_to

BAD_BEAT = {"name": "Bad beat", "kind": "bad_beat", "hand": "AAAKK", "players": 3, "minimum": 9}
HIGH_HAND = {"name": "High hand", "kind": "high_hand", "hand": "full house", "minutes": 30}
BEAT = {
    1: "9s 9h Qh 9c 9d Qs Jc",  # four nines
    2: "As Ad Ah Kc Kd Td Jh",  # aces full of kings, the least hand that qualifies
    3: "2h 3d 4s 5c 7h 8s Th",  # the low, and the bring-in
}

pytestmark = pytest.mark.table(jackpots=[BAD_BEAT, HIGH_HAND], drop={"amount": 1})


def show_down(table, hands=BEAT, mucks=()):
    if not table.screen.stacks:
        table.seat(dict.fromkeys(hands, 100))
    table.start(hands)
    to_showdown(table, hands)
    while table.screen.kind == "show":
        table.press("muck" if table.screen.seat in mucks else "show")


def high_hand(table):
    [shown] = [each for each in table.screen.view["jackpots"] if each["kind"] == "high_hand"]
    return shown["needs"].replace("\xa0", ""), shown["time"]


def reported(table, section, *columns):
    rows = [row for row in own_report(table.data) if row["section"] == section]
    return [tuple(row[column] for column in columns) for row in rows]


def jackpots_paid(table):
    rows = reported(table, "transactions", "kind", "seat", "amount")
    return [(seat, amount) for kind, seat, amount in rows if kind == "jackpot"]


def test_a_bad_beat_calls_the_floor_and_is_shared_and_the_pot_is_paid_as_ever(table):
    show_down(table)
    screen = table.screen
    assert (screen.kind, screen.says) == ("floor", "Bad beat: call the floor")
    [named] = screen.view["bad_beats"]
    assert [(s["seat"], s["half"], s["hand"]) for s in named["shares"]] == [
        (2, "Loser", "Full house"), (1, "Winner", "Four of a kind"),
    ]  # fmt: skip
    assert table.beeps() > 0
    table.refused("pay")
    table.refused("confirm_jackpot", amount=1000, who="Dealer 1", pin="1111")
    table.refused("confirm_jackpot", amount=0)
    table.press("confirm_jackpot", amount="1003.50")
    assert table.screen.jackpot_shares == {2: 503.5, 1: 250, 3: 250}
    table.press("pay")
    assert table.screen.stacks == {1: 101, 2: 97, 3: 101}
    table.cut_power()
    table.restore_power()
    assert table.screen.jackpot_shares == {2: 503.5, 1: 250, 3: 250}
    assert jackpots_paid(table) == [(2, 503.5), (1, 250), (3, 250)]
    assert reported(table, "bad_beats", "hand", "seat", "cards", "ruling", "by", "amount") == [
        (1, "2", "As Ah Ad Kd Kc", "Confirmed", "Floor", 1003.5)
    ]
    assert reported(table, "fund", "drop", "jackpots_paid", "fund") == [(1, 1003.5, -1002.5)]
    table.press("recall")
    table.press("timeline")
    told = set(table.screen.details)
    while "forward" in table.screen.keys:
        table.press("forward")
        told |= set(table.screen.details)
    assert {line.partition(" ")[2].replace("\xa0", "") for line in told} >= {
        "Bad beat: seat 2 loses with Full house, AAAKK",
        "Bad beat: confirmed, $1,003.50",
        "Seat 3 has $250 of a jackpot",
    }


@pytest.mark.parametrize(
    ("changes", "mucks"),
    [
        ({2: "As Ad Ah Qc Qd Td Jh"}, ()),  # one rank short
        ({}, (2,)),  # it is not tabled
        ({}, (1,)),  # the better hand is not tabled, and so loses
        ({1: "Ks Kh Qh 9c 9d Qs Jc"}, ()),  # it wins
    ],
)
def test_a_near_miss_is_no_bad_beat(table, changes, mucks):
    show_down(table, BEAT | changes, mucks)
    assert (table.screen.kind, table.screen.view["bad_beats"]) == ("payout", [])


@pytest.mark.parametrize(
    "_",
    [
        pytest.param(0, marks=pytest.mark.table(jackpots=[BAD_BEAT | {"players": 4}])),
        pytest.param(1, marks=pytest.mark.table(jackpots=[BAD_BEAT | {"minimum": 10}])),
        pytest.param(2, marks=pytest.mark.table(games=[{"name": "Razz", "game": "razz"}])),
    ],
)
def test_nor_is_one_with_too_few_players_too_small_a_pot_or_in_razz(table, _):
    show_down(table)
    assert table.screen.kind == "payout"
    table.press("pay")
    assert reported(table, "bad_beats", "hand") == []


@pytest.mark.table(jackpots=[BAD_BEAT | {"hand": "straight"}])
def test_tied_hands_share_their_part_and_the_loser_has_what_is_left(table):
    hands = {
        1: "5c 6d 7h 8s 9c Kd Kh",
        2: "5d 6h 7s 8c 9d Qd Qh",
        3: "6c 7d 8h 9s Tc 2d 2h",
        4: "6s 7c 8d 9h Td 3d 3h",
        5: "Ac Ad 4c 4d Js Qs 2c",
    }
    show_down(table, hands)
    table.press("confirm_jackpot", amount=1007)
    assert table.screen.jackpot_shares == {1: 253, 2: 253, 3: 125, 4: 125, 5: 251}


def test_its_deck_is_verified_before_it_is_dealt_again_even_if_the_floor_denies_it(table):
    show_down(table)
    deck = table.screen.deck
    table.press("deny_jackpot")
    table.press("pay")
    assert (jackpots_paid(table), reported(table, "bad_beats", "ruling")) == ([], [("Denied",)])
    show_down(table, HANDS)
    table.press("pay")
    table.cut_power()
    table.restore_power()
    assert table.screen.says == f"Verify deck “{deck}”"
    assert table.screen.offer("by_hand")["needs"] == "floor"
    table.stack()
    table.draw(52)
    table.press("verified")
    assert (table.screen.kind, table.screen.deck) == ("load", deck)


def test_a_corrected_hand_is_judged_again_and_a_void_one_wins_nothing(table):
    show_down(table)
    table.press("confirm_jackpot", amount=100)
    table.press("correct_card", wrong="Th", card="Ts")  # it does not play
    assert table.screen.jackpot_shares == {2: 50, 1: 25, 3: 25}
    table.press("correct_card", wrong="Kd", card="2c")
    assert (table.screen.kind, table.screen.jackpot_shares) == ("payout", {})
    table.press("correct_card", wrong="2c", card="Ks")
    assert table.screen.kind == "floor"
    table.press("confirm_jackpot", amount=100)
    table.press("void")
    assert jackpots_paid(table) == reported(table, "high_hands", "hand") == []
    assert reported(table, "bad_beats", "hand") == []


def test_a_payout_that_is_taken_back_leaves_each_jackpot_once(table):
    show_down(table)
    table.press("confirm_jackpot", amount=1000)
    table.press("pay")
    table.press("undo")
    assert high_hand(table)[0] == "Full house or better"
    assert table.screen.offer("undo")["needs"] == "floor"
    table.press("undo")
    table.press("confirm_jackpot", amount=100)
    table.press("pay")
    assert reported(table, "bad_beats", "amount") == [(100,)]
    assert reported(table, "high_hands", "hand") == [(1,)]
    assert reported(table, "fund", "jackpots_paid") == [(100,)]


@pytest.mark.parametrize("ruled", [True, False])
def test_only_the_floor_can_key_a_card_that_takes_a_bad_beat_away(table, ruled):
    table.seat(STACKS)
    table.start(BEAT)
    table.deal()
    call_round(table)
    table.inject("reader-dead")  # so that the cards are the dealer's to key again
    to_showdown(table, BEAT)
    while table.screen.kind == "show":
        table.press("show", confirm=False)
        follow(table, BEAT)
    if ruled:
        table.press("confirm_jackpot", amount=100)
    table.press("rekey", wrong="Kd", card="2c")
    assert "Only the floor" in table.refused("key_card", card="2c")


def test_nothing_hints_at_a_jackpot_until_the_last_hand_is_tabled(table):
    table.seat(STACKS)
    table.start(BEAT)
    to_showdown(table, BEAT)
    table.beeps()
    for _ in range(2):
        table.press("show")
        for view in table.screen.view, table.players_screen:
            assert "To beat" not in json.dumps(view) and not view.get("bad_beats")
        assert (table.screen.view["floor_for"], table.beeps()) == ([], 0)


def test_a_high_hand_stands_until_it_is_beaten_or_its_period_ends(table):
    table.set_clock("2027-03-14 21:10:00")
    assert high_hand(table) == ("Full house or better", "20:00")
    show_down(table, HANDS)
    table.press("pay")
    assert "High hand: Full house, KKK99 leads" in table.screen.text.replace("\xa0", "")
    show_down(table, {1: HANDS[3], 2: HANDS[2], 3: HANDS[1]})  # the earlier of two equal hands
    table.press("pay")
    assert "leads" not in table.screen.text
    table.cut_power()
    table.restore_power()
    assert high_hand(table)[0] == "To beat: Full house, KKK99"
    assert "not over" in table.refused("pay_high_hand", high_hand="1 High hand", amount=50)
    table.set_clock("2027-03-14 21:30:00")
    assert high_hand(table) == ("Full house or better", "30:00")
    table.press("move", seat=1, other=5)
    table.press("cash_out", seat=3, amount=table.screen.stacks[3])
    options = table.screen.offer("pay_high_hand")["asks"][0]["options"]
    assert [option["label"].replace("\xa0", "") for option in options] == [
        "High hand no. 1, hand 1: Full house, KKK99. Seat 5",
        "High hand no. 2, hand 2: Full house, KKK99. Seat 3, who has left",
    ]
    table.press("pay_high_hand", high_hand="1 High hand", amount=500)
    assert "High hand: the floor pays $500. Seat 5" in table.screen.details
    table.press("pay_high_hand", high_hand="1 High hand", amount=50)  # a slip, put right
    assert jackpots_paid(table) == [(1, 500), (1, -450)]
    assert reported(table, "high_hands", "from", "rank", "hand", "seat") == [
        ("2027-03-14 21:00:00", 1, 1, "1"), ("2027-03-14 21:00:00", 2, 2, "3"),
    ]  # fmt: skip


def test_a_hand_keeps_its_period_through_a_wait_for_the_floor_and_a_reopened_payout(table):
    table.set_clock("2027-03-14 21:25")
    show_down(table)
    table.wait(600)
    table.press("deny_jackpot")
    for key in "pay", "undo", "pay":
        table.press(key)
    assert high_hand(table)[0] == "Full house or better"
    assert reported(table, "high_hands", "from") == [("2027-03-14 21:00:00",)]


def test_a_paid_high_hand_stays_on_the_list_when_the_clock_goes_back(table):
    table.set_clock("2027-03-14 21:10")
    show_down(table, HANDS)
    table.press("pay")
    table.set_clock("2027-03-14 21:31")
    table.press("pay_high_hand", high_hand="1 High hand", amount=500)
    table.set_clock("2027-03-14 21:15")
    for _ in range(3):
        show_down(table, BEAT, mucks=(2,))
        table.press("pay")
    *_, last = table.screen.offer("pay_high_hand")["asks"][0]["options"]
    assert last["label"].startswith("High hand no. 4, hand 1") and last["label"].endswith(
        "Paid $500"
    )


@pytest.mark.parametrize("shown", [True, False])
def test_a_hand_that_wins_unopposed_counts_only_if_it_is_tabled(table, shown):
    table.seat(STACKS)
    table.start(HANDS)
    for _ in range(4):
        table.deal()
        call_round(table)
    table.deal()
    table.play("1 bets, 2 folds, 3 folds")
    if shown:
        table.press("show_seat", seat=1)
    table.press("pay")
    assert high_hand(table)[0].startswith("To beat") == shown


@pytest.mark.parametrize(("on_the_felt", "counts"), [("9d", True), ("8d", False)])
def test_a_mis_tapped_card_makes_no_high_hand_for_a_lone_winner(table, on_the_felt, counts):
    hands = HANDS | {1: HANDS[1].replace("9d", on_the_felt)}
    up_to(table, 5, hands)
    table.draw()
    table.mishap("unread")
    follow(table, HANDS)  # the dealer keys the nine, whatever lies there
    table.play("1 bets, 2 folds, 3 folds")
    table.press("show_seat", seat=1, confirm=False)
    table.press("key_card", card="Ks")
    assert asked(table) == (1, 4, False)
    follow(table, hands)
    table.press("pay")
    assert high_hand(table)[0].startswith("To beat") == counts


@pytest.mark.table(games=[{"name": "Cards", "cards_only": True}])
def test_with_cards_only_the_floor_checks_the_pot(table):
    table.seat(list(BEAT))
    table.start(BEAT)
    for _ in range(5):
        table.deal()
    for seat in BEAT:
        table.press(f"show_{seat}" if seat < 3 else "show")
    assert "The floor checks that the pot has $9" in table.screen.details
    table.press("confirm_jackpot", amount=100)
    table.press("pay")
    assert reported(table, "fund", "drop", "jackpots_paid", "fund") == [(None, 100, None)]
