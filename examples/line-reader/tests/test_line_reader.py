import pytest

from hw_sim.kit.contracts import ReaderContract
from hw_sim.kit.seat_reader_contract import SeatReaderContract


class TestContract(ReaderContract, SeatReaderContract):
    kind = "line"


@pytest.mark.table(shoe="line")
def test_a_hand_is_dealt_and_paid(table):
    table.seat({1: 100, 2: 100})
    table.start({1: "Ks Kd Kh 9c 9d Qs Jc", 2: "As 2d 3h 4c 7d Td Jh"})
    table.deal()
    assert table.screen.cards == {1: "-- -- Kh", 2: "-- -- 3h"}
    table.play("2 brings in, 1 completes, 2 calls")
    for _ in range(4):
        table.deal()
        table.play("1 checks, 2 checks")

    # The hole cards were never keyed, so the reader alone has named them.
    table.play("1 shows, 2 shows")
    assert table.screen.payout == [("Pot", 1, "High", 5), ("Pot", 2, "Low", 5)]
