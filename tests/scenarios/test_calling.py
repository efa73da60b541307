"""The dealer calls the floor for a dispute or for chips, and play goes on."""

from tests.scenarios.dealing import STACKS, betting_on, quick_hand, to_showdown


def calls(table):
    return table.screen.view["floor_for"]


def test_a_call_stops_nothing_and_stands_until_it_is_cleared(table):
    betting_on(table, 3)
    step = table.screen.says
    table.press("floor_for_chips")
    table.press("floor_for_dispute")
    assert (calls(table), table.screen.says) == (["chips", "dispute"], step)
    table.refused("floor_for_chips")
    table.play("2 brings in, 3 completes, 1 calls, 2 calls")
    table.press("clear_chips")
    to_showdown(table)
    table.play("1 shows, 2 shows, 3 mucks")
    table.press("pay")
    table.cut_power()
    table.restore_power()
    assert calls(table) == ["dispute"]
    table.press("recall")
    assert calls(table) == ["dispute"]
    table.press("leave")
    table.press("clear_dispute")
    assert calls(table) == []


def test_undo_takes_back_the_last_bet_and_leaves_the_call(table):
    betting_on(table, 3)
    step = table.screen.says
    table.play("2 brings in")
    table.press("floor_for_dispute")
    table.press("undo")
    assert (calls(table), table.screen.says) == (["dispute"], step)


def test_a_call_outlasts_its_dealer_and_not_the_shift(table):
    table.seat(STACKS)
    quick_hand(table)
    table.press("floor_for_chips")
    table.press("floor_for_dispute")
    table.press("sign_out")
    table.press("clear_dispute")
    table.refused("floor_for_dispute")
    assert calls(table) == ["chips"]
    table.press("close")
    assert calls(table) == []
