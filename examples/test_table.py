"""A small suite that passes all-simulated, and on a bench:

pytest
pytest --bench benches/two-processes.toml
"""

import pytest


def test_a_high_and_a_low_split_the_pot(table):
    table.seat({1: 100, 2: 100})
    table.start({1: "Ks Kd Kh 9c 9d Qs Jc", 2: "As 2d 3h 4c 7d Td Jh"})
    table.deal()
    assert table.screen.cards == {1: "-- -- Kh", 2: "-- -- 3h"}
    table.play("2 brings in, 1 completes, 2 calls")
    for _ in range(4):
        table.deal()
        table.play("1 checks, 2 checks")
    assert not table.seen & {"Ks", "Kd", "As", "2d"}

    table.play("1 shows, 2 shows")
    assert table.screen.payout == [("Pot", 1, "High", 5), ("Pot", 2, "Low", 5)]


@pytest.mark.table(stakes={"chip": 0.25, "ante": 0.25, "small_bet": 1, "big_bet": 2})
def test_the_lamps_follow_the_buttons(table):
    table.seat({3: 20, 6: 20})
    table.start({3: "?? ?? 2c", 6: "?? ?? Ah"})
    assert table.lamps() == {3: {"live", "next card"}, 6: {"live"}}
    table.deal()
    assert table.screen.says == "Seat 3 brings in $0.50"
    assert "fold" not in table.screen.keys

    table.push("call")
    assert table.lamps() == {3: {"live"}, 6: {"live", "to act"}}
    table.push("fold")
    table.push("next")
    assert table.screen.stacks == {3: 20.25, 6: 19.75}


def test_a_hand_outlasts_a_power_cut(table):
    table.seat({1: 50, 2: 50})
    table.start({1: "?? ?? 2c", 2: "?? ?? Ah"})
    table.deal()
    table.play("1 brings in")

    table.cut_power()
    table.restore_power()
    table.press("count", seat1=3, seat2=3, burned=False)
    assert table.screen.says == "Seat 2: $2 to call"


def test_a_reader_that_dies_is_reported_until_it_is_mended(table):
    table.inject("reader-dead")
    table.until(lambda screen: screen.faults)
    assert "Card reader: no answer" in table.screen.text
    table.mend()
    table.until(lambda screen: not screen.faults)
