"""Plug-ins as seat readers, with and without `look_for_all`."""

from contextlib import closing
from pathlib import Path

import pytest

from firmware_bridge.errors import BadInput
from hw_sim.kit.seat_reader_contract import SeatReaderContract, SpotBench
from hw_sim.kit.settings import checked, merged
from tests.hw_sim.trace.tracing import traced
from tests.plugins.test_pushing import FILES

EXAMPLE = Path(__file__).parents[2] / "examples/line-reader"
READERS = {"pushing": "pushing:KIND", "in-turn": "pushing:IN_TURN", "line": "line_reader:KIND"}


@pytest.fixture(autouse=True)
def readers(install, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    install("doorcard-spots", {"doorcard.readers": READERS}, **FILES)


class TestPushing(SeatReaderContract):
    kind = "pushing"


class TestPushingInTurn(SeatReaderContract):
    kind = "in-turn"


class TestLineReader(SeatReaderContract):
    kind = "line"


def test_a_look_for_all_that_stops_early_fails_the_contract(monkeypatch):
    monkeypatch.setattr("pushing.LISTEN_FOR_ALL", 0.035)
    spot = SpotBench("in-turn", {})
    with closing(spot.sim), pytest.raises(AssertionError, match="look_for_all missed"):
        SeatReaderContract().test_a_new_card_is_found_among_others_if_it_looks_for_all(spot)


@pytest.mark.parametrize(("kind", "shown"), [("in-turn", "9c"), ("pushing", "??")])
def test_a_card_that_a_pushing_reader_does_not_find_is_keyed(tmp_path, kind, shown):
    with traced(tmp_path, False, seat_readers={"kind": kind, 1: True, 2: True}) as table:
        table.seat({1: 100, 2: 100})
        table.start({1: "Ks Kd Kh 9c", 2: "As 2d 3h 4c"})
        table.deal(confirm=False)
        table.press("key_card", card="3h")
        table.play("2 brings in, 1 calls")
        table.deal(confirm=False)
        assert table.screen.cards[1] == f"-- -- Kh {shown}"
        assert table.screen.kind == ("key_card" if shown == "??" else "act")


def test_a_plug_in_s_own_settings_are_the_shoe_s_unless_they_are_given():
    def baud(shoe, **own):
        sections = merged({"shoe": shoe, "seat_readers": {"kind": "line", 1: True, **own}})
        return checked(sections, "").seat_readers[1].baud

    slow = {"kind": "line", "baud": 38400}
    assert [baud(slow), baud(slow, baud=57600), baud("pn532")] == [38400, 57600, 115200]
    with pytest.raises(BadInput, match="seat_readers: baud cannot be 300; write 38400"):
        baud(slow, baud=300)
