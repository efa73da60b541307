"""Recall, and enrolling cards, on the screen."""

from firmware_bridge.faces import FACES, parse_face
from tests.scenarios.dealing import (
    HANDS,
    HOLE,
    STACKS,
    betting_on,
    quick_hand,
    shown,
    to_showdown,
)


def test_a_finished_hand_is_stepped_through_with_its_hidden_cards_hidden(table):
    betting_on(table, 3)
    table.play("2 brings in, 3 completes, 1 calls, 2 calls")
    to_showdown(table)
    table.play("1 shows, 2 shows, 3 mucks")
    table.press("pay")
    paid = table.screen
    table.press("recall")
    told = [table.screen.says]
    while "forward" in table.screen.keys:
        assert ("Ks" in table.screen.faces) == ("Seat 1 shows" in told)
        table.press("next")
        told.append(table.screen.says)
    assert told[2:5] == ["Seat 2 brings in $2", "Seat 3 completes to $4", "Seat 1 calls $4"]
    assert table.screen.wins == {1: 8, 2: 7}
    assert not table.seen & {"Qh", "Qd", "9h"}
    table.press("leave")
    assert (table.screen.says, table.screen.stacks) == (paid.says, paid.stacks)


def test_any_earlier_hand_is_recalled_and_only_the_floor_sees_its_hole_cards(table):
    table.seat(STACKS)
    for _ in range(3):
        quick_hand(table)
    table.press("recall")
    assert "not on record" in table.refused("go_to", hand=4)
    table.press("go_to", hand=1)
    table.press("result")
    assert table.screen.stacks == {1: 99, 2: 102, 3: 99}
    table.refused("hidden", who="Dealer 1")
    assert not table.seen & HOLE
    table.press("hidden")
    assert table.screen.faces >= HOLE
    table.press("later")
    table.press("result")
    assert not table.screen.faces & HOLE


def test_a_new_deck_is_enrolled_and_dealt(table):
    table.seat(STACKS)
    table.press("enrol", deck="green")
    table.stack(FACES, deck="green")
    for face in FACES:
        assert parse_face(table.screen.says.split()[2]) == face
        table.draw()
    table.press("save")
    table.stack(HANDS, deck="green")
    table.press("start")
    table.deal()
    assert table.screen.cards == shown(3)


def test_enrolment_takes_no_card_of_another_deck_and_none_unread(table):
    table.seat(STACKS)
    table.press("enrol", deck="green")
    asked = table.screen.says
    table.stack(FACES, deck="red")
    table.draw()
    assert table.screen.alarms == ["That card is already in deck “red”"]
    table.mishap("unread")
    assert table.screen.alarms == ["That card was not read: draw it again"]
    assert table.screen.says == asked
    table.press("leave")
    assert table.screen.kind == "load"


def test_a_damaged_card_is_replaced_and_the_old_one_no_longer_plays(table):
    table.seat(STACKS)
    table.press("replace_card", deck="blue", card="Ac")
    table.stack("Ac", deck="spare")
    table.draw()
    table.press("save")

    table.start("Ks As Qh Kd 2d Qd Kh 3h Ac")
    table.draw(8)
    table.slip_in("Ac", deck="spare")
    table.deal()
    assert table.screen.cards[3] == "-- -- Ac"
    table.draw()
    assert "A card is not of this deck" in table.screen.alarms
