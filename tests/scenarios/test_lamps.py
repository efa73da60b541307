"""The seat lamps, read at their wires."""

import pytest

from tests.scenarios.dealing import HANDS, STACKS, all_in_for, betting_on, to_payout, up_to


@pytest.fixture(
    autouse=True,
    params=[
        pytest.param(kind, marks=pytest.mark.table(lamps=kind)) for kind in ("74hct595", "ws2812")
    ],
)
def each_kind_of_lamp():
    pass


def test_the_lamps_lead_the_deal_and_the_betting(table):
    table.seat(STACKS)
    assert table.lamps() == {}
    table.start(HANDS)
    table.draw()
    assert table.lamps() == {1: {"live"}, 2: {"live", "next card"}, 3: {"live"}}
    table.deal()
    table.play("2 brings in, 3 folds")
    assert table.lamps() == {1: {"live", "to act"}, 2: {"live"}}
    all_in_for(table, 2)
    assert table.screen.says == "Burn"
    assert table.lamps() == {1: {"live", "all-in"}, 2: {"live"}}


def test_the_lamps_name_high_and_low_while_the_pot_is_pushed(table):
    betting_on(table, 7)
    to_payout(table)
    assert table.lamps() == {1: {"high"}, 2: {"low"}, 3: {"live"}}
    table.press("pay")
    assert table.lamps() == {1: {"high"}, 2: {"low"}}


def test_a_scoop_lights_both(table):
    betting_on(table, 7, HANDS | {1: "Ks Kd Kh 9c 2c Qs Jc", 2: "As 2d 3h 4c 5d Td Jh"})
    to_payout(table)
    assert table.lamps()[2] == {"high", "low"}


def test_a_wrong_card_sounds_the_alarm_and_flashes_every_seat_until_it_is_answered(table):
    betting_on(table, 4)
    assert table.beeps() == 0
    table.draw()
    assert table.beeps() == 3
    assert [seat for seat, states in table.lamps().items() if "alarm" in states] == [*range(1, 9)]
    table.press("one_too_many")
    assert table.lamps() == {1: {"live"}, 2: {"live"}, 3: {"live"}}


def test_the_lamps_are_dark_without_power(table):
    up_to(table, 3)
    table.cut_power()
    assert table.lamps() == {}
