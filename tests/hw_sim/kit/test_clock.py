"""The kit's hold on the table's clock and its data folder."""

from datetime import UTC, datetime

import pytest

from controller.journal.audit import snapshot
from firmware_bridge.errors import BadInput


@pytest.mark.parametrize("time", [300, datetime(1970, 1, 1, 0, 5, tzinfo=UTC), "1970-01-01 00:05Z"])
def test_a_hand_is_journalled_by_the_clock_that_was_set_and_is_not_held_up(table, time):
    table.seat({1: 100, 2: 100})
    table.set_clock(time)
    table.cut_power()
    table.restore_power()
    table.start()
    table.press("void")
    with snapshot(table.data) as reader:
        assert 300_000 <= reader.hand(1).began < 310_000


def test_what_is_no_time_is_refused(table):
    for wrong in "teatime", None, float("nan"):
        with pytest.raises(BadInput, match="Give a datetime"):
            table.set_clock(wrong)
