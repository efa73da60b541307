"""A card is shown or paid only once its place is proved."""

import pytest

from tests.scenarios.dealing import (
    CHECKED_DOWN,
    HANDS,
    HOLE,
    THIRD,
    asked,
    betting_on,
    call_round,
    finish,
    follow,
    keyed,
    shown,
    to_payout,
    to_showdown,
    up_to,
)

both_layouts = pytest.mark.parametrize(
    (), [pytest.param(marks=pytest.mark.table(shoe={"layout": x}), id=x) for x in ("pull", "mouth")]
)


def presses(table):
    return sum(" press " in line for line in table.timeline)


def all_in_on_third(table):
    up_to(table, 3, stacks={1: 1, 2: 1, 3: 1})
    for _ in range(3):
        table.press("all_in")
    table.deal()


def test_third_street_waits_for_its_last_door_card_and_gives_no_hint(table):
    up_to(table, 3)
    table.draw(9)
    table.wait(5)
    assert asked(table) == (3, 2, True)
    assert table.screen.choices == ["key_card", "exposed_hole"]
    assert table.screen.details[0] == "Hole card exposed? Report that first"
    assert "next" not in table.screen.buttons
    assert not table.seen
    table.press("key_card", card="8s")
    assert (table.screen.cards, keyed(table)) == (shown(3), set())


@pytest.mark.parametrize("street", [4, 5, 6])
def test_so_does_every_later_street_with_upcards(table, street):
    up_to(table, street)
    *_, last = drawn = table.draw(4)
    table.wait(5)
    assert asked(table) == (3, street - 1, True)
    assert not table.seen & set(drawn)
    table.press("key_card", card=last)
    assert (table.screen.cards, keyed(table)) == (shown(street), set())


def test_a_mis_tapped_proof_is_named_and_asked_for_once_more(table):
    up_to(table, 5)
    table.draw(4)
    table.beeps()
    table.press("key_card", card="2c")
    assert asked(table) == (3, 4, True)
    assert table.screen.details == ["Look at the felt, and key it once more", "Just keyed: 2♣"]
    assert (table.screen.alarms, table.beeps()) == ([], 0)
    table.press("key_card", card="Th")
    assert (table.screen.cards, keyed(table)) == (shown(5), set())


def test_a_second_miss_shows_no_read_and_has_every_card_keyed(table):
    up_to(table, 3)
    table.draw(9)
    table.press("key_card", card="2c")
    table.press("key_card", card="2c")
    assert table.seen == {"2c"}
    assert "Just keyed for seat 3: 2♣" in table.screen.details
    table.press("rekey", wrong="2c", card="8s")
    to_payout(table)
    assert keyed(table) == HOLE | {"Kh", "3h", "8s"}
    assert finish(table) == CHECKED_DOWN


def test_a_street_has_two_comparisons_whatever_is_undone(table):
    up_to(table, 3)
    table.draw(9)
    for guess in "2c", "7h":
        table.press("key_card", card=guess)
        table.press("undo")
    assert asked(table) == (3, 2, False)
    table.press("key_card", card="8s")
    assert table.screen.cards == {1: "-- -- ??", 2: "-- -- ??", 3: "-- -- 8s"}


def test_nor_does_a_report_give_a_street_more_comparisons(table):
    up_to(table, 3)
    table.draw(9)
    table.press("key_card", card="2c")
    table.press("exposed_hole", seat=1, nth=0)
    table.press("next")
    table.press("key_card", card="7h")
    assert asked(table)[2] is False


def test_undo_passes_over_a_proof_that_matched_to_the_bet_before_it(table):
    betting_on(table, 5)
    table.press("undo")
    assert (table.screen.street, table.screen.seat) == ("Fourth street", 3)
    table.play("3 checks")
    assert (table.screen.kind, table.screen.cards) == ("act", shown(5))


def test_each_street_of_a_run_out_is_proved(table):
    all_in_on_third(table)
    for street in 4, 5, 6:
        table.draw(4)
        table.wait(3)
        assert asked(table) == (3, street - 1, True)
        table.press("key_card", card=table.drawn[-1])
    table.draw(4)
    to_payout(table, felt={})
    assert (table.screen.cards, keyed(table)) == (HANDS, set())


def test_an_exposed_card_that_leaves_the_last_draw_down_puts_the_street_in_doubt(table):
    felt = HANDS | {3: "Qd 8s Qh 5c Th 6s 9h"}
    up_to(table, 3)
    table.draw(9)
    table.press("exposed_hole", seat=3, nth=0)
    table.press("next")
    assert not table.screen.proof
    follow(table, felt)
    assert keyed(table) == {"Kh", "3h", "Qh"}


def test_an_exposed_card_at_another_seat_has_only_that_hand_keyed(table):
    felt = HANDS | {1: "Kd Kh Ks 9c 9d Qs Jc"}
    up_to(table, 3)
    table.draw(9)
    table.press("exposed_hole", seat=1, nth=0)
    to_payout(table, felt)
    assert keyed(table) == {"Kd", "Kh", "Ks"}


SIGNS = {
    "unread": lambda table: table.mishap("unread"),
    "stray": lambda table: table.mishap("stray"),
    "two at once": lambda table: [table.mishap("two-at-once"), table.press("two_at_once")],
    "push-back": lambda table: [table.mishap("push-back"), table.press("pushed_back")],
    "reader out": lambda table: [
        table.inject("reader-dead"),
        table.until(lambda screen: screen.faults),
        table.mend(),
        table.until(lambda screen: not screen.faults),
    ],
    "restart": lambda table: [
        table.cut_power(),
        table.restore_power(),
        table.press("count", seat1=4, seat2=3, seat3=3, burned=False),
    ],
}


@pytest.mark.parametrize("sign", SIGNS)
def test_any_sign_of_trouble_doubts_the_whole_street_and_the_next_is_proved(table, sign):
    up_to(table, 4)
    table.draw(2)
    SIGNS[sign](table)
    follow(table)
    assert keyed(table) == {"9c", "4c", "5c"}
    call_round(table)
    table.draw(4)
    assert asked(table) == (3, 4, True)
    table.press("key_card", card="Th")
    assert table.screen.cards == shown(5)


@pytest.mark.parametrize("when", ["before the proof", "before anyone acts"])
def test_a_street_whose_burn_came_too_soon_is_in_doubt(table, when):
    up_to(table, 4)
    table.deal(confirm=when == "before anyone acts")
    table.draw()
    if when == "before the proof":
        table.press("catch_up")
    follow(table)
    call_round(table)
    table.draw(3)
    assert asked(table) == (3, 4, False)


def test_a_street_that_is_dealt_before_the_last_check_is_keyed_can_be_proved(table):
    betting_on(table, 4)
    table.play("1 checks, 2 checks")
    table.draw(4)
    table.play("3 checks")
    assert asked(table) == (3, 4, True)


def test_a_beam_that_fails_in_a_run_out_counts_against_every_later_street(table):
    all_in_on_third(table)
    table.inject("beam-stuck")
    table.draw(8)
    table.until(lambda screen: screen.faults)
    table.mend()
    table.until(lambda screen: not screen.faults)
    for street in 4, 5:
        assert table.screen.says.endswith("deal it all")
        table.press("street_is_out")
        while table.screen.kind == "key_card":
            assert not table.screen.proof
            table.press("key_card", card=HANDS[table.screen.seat].split()[street - 1])
    assert table.screen.says == "Sixth street: deal it all"


@both_layouts
@pytest.mark.parametrize("at_once", [True, False], ids=["answered at once", "answered late"])
@pytest.mark.parametrize("street", [3, 4, 5, 6, 7])
def test_a_finger_costs_one_tap(table, street, at_once):
    clean = 4 + 2 + 4 + 5 * 3 + 3 * 3  # seating, Deal and Pay, the proofs, the checks, the shows
    cards = 9 if street == 3 else 4
    up_to(table, street)
    table.draw(2)
    table.mishap("finger")
    if not at_once:
        table.draw(cards - 2)
    assert "no_card" in table.screen.choices
    table.press("no_card")
    assert finish(table) == CHECKED_DOWN
    assert presses(table) == clean + 1


def test_a_finger_just_after_a_street_has_shown_leaves_it_shown(table):
    betting_on(table, 4)
    table.mishap("finger")
    table.press("no_card")
    assert table.screen.cards == shown(4)
    call_round(table)
    table.draw(4)
    assert asked(table) == (3, 4, True)


def test_matching_doors_do_not_restore_trust_after_two_slips_that_cancel(table):
    up_to(table, 3)
    table.mishap("finger")
    table.draw(2)
    table.mishap("stuck-together")
    table.draw(5)  # nine draws, with the doors in their places and the down cards shifted
    to_payout(table)
    assert keyed(table) >= HOLE
    assert table.screen.cards == HANDS


def test_no_answer_restores_trust_in_a_draw_that_was_read(table):
    up_to(table, 4, f"{THIRD} ?? 9c 4c 5c 2c")
    table.draw(5)
    table.press("no_card")
    assert asked(table) == (3, 3, False)


def test_a_bet_keyed_while_a_card_is_due_offers_the_way_on(table):
    up_to(table, 4)
    table.mishap("stuck-together")
    table.draw(2)
    assert "street_is_out" not in table.screen.choices
    table.refused("bet")
    assert table.screen.alarms
    assert table.screen.keys[table.screen.choices[0]] == "The street is out"
    table.draw()  # a dealer who obeys the screen all the same
    table.wait(3)
    assert table.seen == {"Kh", "3h", "8s"}


def test_so_does_one_on_a_street_that_the_dealer_said_was_dealt_ahead(table):
    betting_on(table, 4)
    table.draw(2)
    table.press("premature")
    follow(table)
    table.draw()
    call_round(table)
    table.press("catch_up")
    table.press("reshuffled")
    table.draw()
    table.refused("bet")
    assert "street_is_out" in table.screen.choices


@both_layouts
@pytest.mark.parametrize("out", range(3), ids=["the burn", "seat 1's", "seat 2's"])
@pytest.mark.parametrize("street", [4, 5, 6, 7])
def test_two_cards_as_one_show_nothing_hidden_though_the_dealer_makes_up_the_count(
    table, street, out
):
    up_to(table, street)
    table.draw(out)
    table.mishap("stuck-together")
    table.draw(3 - out)
    while table.screen.kind == "key_card":
        table.press("key_card", card=HANDS[table.screen.seat].split()[street - 1])
    assert table.screen.cards == shown(street)
    assert table.seen == {card for hand in shown(street).values() for card in hand.split()} - {"--"}
    if street == 7:
        call_round(table)
        table.play("1 shows, 2 mucks, 3 shows")
        assert table.screen.cards == {1: HANDS[1], 3: HANDS[3]}
        assert not table.seen & {"As", "2d", "Jh"}


def test_a_hand_that_is_revived_by_any_path_is_keyed(table):
    betting_on(table, 3)
    table.play("2 brings in, 3 folds")
    table.press("wrong_bring_in", seat=1)
    table.press("next")
    call_round(table)
    table.press("kill", seat=2)
    table.press("undo")
    to_payout(table)
    assert keyed(table) == {"Qh", "Qd", "9h", "As", "2d", "Jh"}


def test_undoing_a_ruling_made_before_a_fold_does_not_bring_back_trust(table):
    betting_on(table, 7)
    table.press("correct_card", wrong="5c", card="5d")
    table.play("1 bets, 2 folds")
    for _ in range(3):
        table.press("undo")
    to_payout(table)
    assert keyed(table) == {"As", "2d", "Jh"}


@pytest.mark.parametrize(
    ("report", "answers"),
    [
        ("joker", {"draw": 0}),
        ("boxed", {"draw": 0}),
        ("no_card", {}),
        ("stuck_together", {}),
        ("street_is_out", {}),
    ],
)
def test_a_false_report_puts_no_read_into_another_hands_showdown(table, report, answers):
    up_to(table, 3)
    table.draw(6)
    table.press(report, **answers)
    if table.screen.kind == "ruling":
        table.press("next")
    table.draw(3)
    if table.screen.kind != "key_card":
        table.press("street_is_out")
    follow(table)
    table.play("2 brings in, 3 folds, 1 folds")
    table.press("show_seat", seat=2, confirm=False)
    table.press("key_card", card="As")
    assert table.seen & HOLE == {"As"}


@pytest.mark.parametrize("cause", ["report_misdeal", "down_card_astray"])
def test_cards_reported_astray_are_keyed_though_the_floor_plays_on(table, cause):
    betting_on(table, 3)
    table.press(cause, cause="wrong_first_seat")
    table.press("overrule")
    to_payout(table)
    assert keyed(table) >= HOLE


@pytest.mark.parametrize("acted", [False, True])
def test_upcards_that_were_keyed_at_the_wrong_seats_are_keyed_anew(table, acted):
    swapped = HANDS | {1: "Ks Kd Kh 4c 9d Qs Jc", 2: "As 2d 3h 9c 7d Td Jh"}
    up_to(table, 4)
    table.mishap("stray")
    follow(table, HANDS if acted else swapped)
    table.press("upcard_astray", street=4, seat=1, other=2, acted=acted)
    felt = swapped if acted else HANDS
    follow(table, felt)
    assert table.screen.cards == shown(4, felt)


def test_a_card_keyed_wrong_is_put_right_though_the_true_one_shows_elsewhere(table):
    swapped = HANDS | {1: "Ks Kd Kh 4c 9d Qs Jc", 2: "As 2d 3h 9c 7d Td Jh"}
    up_to(table, 4)
    table.mishap("stray")
    follow(table, swapped)
    table.press("rekey", wrong="4c", card="9c")
    follow(table)
    assert table.screen.cards == shown(4)


def test_a_finger_while_the_reader_is_down_raises_the_alarm(table):
    up_to(table, 3)
    table.inject("reader-dead")
    table.until(lambda screen: screen.faults)
    table.mishap("finger")
    assert table.screen.alarms == ["A draw was not read"]
    assert table.screen.choices == ["no_card"]


@pytest.mark.parametrize("fault", ["beam-dead", "beam-stuck"])
class TestWithTheBeamAtFault:
    @pytest.fixture(autouse=True)
    def fourth_street_is_due(self, table, fault):
        up_to(table, 3)
        table.inject(fault)
        table.draw(9)
        table.until(lambda screen: screen.faults)
        table.press("street_is_out")
        follow(table)

    def test_the_large_line_is_true_of_the_whole_street(self, table):
        call_round(table)
        assert table.screen.says == "Fourth street: deal it all"
        assert table.screen.details[:2] == ["Burn", "One up to seats 1, 2 and 3"]

    def test_a_beam_mended_in_mid_street_shifts_no_card(self, table):
        call_round(table)
        table.draw(2)
        table.mend()
        table.wait(1)
        table.draw(2)
        assert table.screen.says == "Fourth street: deal it all"
        table.press("next")
        assert finish(table) == CHECKED_DOWN
        assert not table.seen - {card for hand in HANDS.values() for card in hand.split()}

    def test_premature_cards_are_counted_by_the_dealer(self, table):
        table.play("2 brings in")
        _, *dealt = table.draw(3)
        table.press("premature", cards=3)
        assert "Take back the 2 cards" in table.screen.details
        table.press("next")
        call_round(table)
        table.reshuffle(dealt)
        table.press("next")
        assert table.screen.stub == len(table.stub)
        assert "Burn" not in table.screen.details

    def test_an_extra_card_can_be_reported(self, table):
        table.draw()
        table.press("one_too_many")
        assert "next burn" in table.screen.text
        assert table.screen.stub == len(table.stub)


@pytest.mark.parametrize("fault", ["beam-dead", "beam-stuck"])
@pytest.mark.parametrize("tested", [False, True], ids=["untested", "tested with a finger"])
def test_a_beam_that_is_mended_between_hands_costs_the_next_nothing(table, fault, tested):
    up_to(table, 3)
    table.inject(fault)
    table.draw(9)
    table.until(lambda screen: screen.faults)
    table.press("void")
    table.mend()
    table.wait(1)
    if tested:
        table.mishap("finger")
        assert not table.screen.faults
    table.start(HANDS)
    table.draw()
    assert (table.screen.says, table.screen.faults) == ("Seat 2: down card", {})
    to_payout(table, felt={})
    assert (table.screen.cards, keyed(table)) == (HANDS, set())


def test_a_stub_that_a_false_answer_left_miscounted_can_be_counted(table):
    up_to(table, 4)
    table.draw(3)
    table.mishap("unread")
    table.press("key_card", card="5c")
    follow(table)
    table.mishap("finger")
    table.press("one_too_many")
    follow(table)
    call_round(table)
    assert table.screen.stub == len(table.stub) - 1
    table.press("count_stub", cards=len(table.stub))
    assert table.screen.stub == len(table.stub)


def test_a_restart_whose_count_agrees_leaves_proved_streets_proved(table):
    betting_on(table, 5)
    table.cut_power()
    table.restore_power()
    table.press("count", seat1=5, seat2=5, seat3=5, burned=False)
    assert not table.screen.alarms
    to_showdown(table)
    to_payout(table, felt={})
    assert keyed(table) == set()
