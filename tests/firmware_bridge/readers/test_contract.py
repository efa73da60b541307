"""Our readers keep the kit's contract, and some promises more."""

import pytest

from hw_sim.devices.shoe import SimCard
from hw_sim.kit.contracts import ReaderContract
from hw_sim.kit.seat_reader_contract import SeatReaderContract

OTHERS = [
    SimCard(None, "5f3a9c01", kind="bank"),
    SimCard(None, "04aabbccddee80", kind="bank"),
    SimCard(None, "08112233", kind="phone"),
]


class Ours(ReaderContract, SeatReaderContract):
    def test_two_tags_are_told_apart(self, bench):
        bench.field += bench.cards[:2]
        assert sorted(bench.look()) == sorted(card.tag for card in bench.field)

    def test_a_phone_or_a_bank_card_is_no_playing_card(self, bench):
        card = bench.cards[0]
        for other in OTHERS:
            for field in [other], [other, card], [card, other]:
                bench.field[:] = field
                assert bench.look() == [card.tag] * (card in field)

    def test_it_opens_on_a_chip_left_in_mid_command(self, bench):
        bench.transport.write(bytes.fromhex(self.left))
        bench.clock.sleep(0.01)
        bench.close()
        bench.open()
        assert bench.look() == []
        bench.field.append(bench.cards[0])
        assert bench.look() == [bench.cards[0].tag]


class TestPn532(Ours):
    kind = "pn532"
    left = "0000ff06fad43205ff01fff600" + "0000ff04fcd44a0100e100"  # lists for ever


class TestCr95hf(Ours):
    kind = "cr95hf"
    left = "04ff26"  # waits for 254 more bytes


class TestAcr122u(Ours):
    kind = "acr122u"
    left = "6f050000000001000000ff00480000"  # a reply that nobody read

    @pytest.fixture(autouse=True)
    def no_slow_first_reply_in_real_time(self, request, monkeypatch):
        if "real" in request.node.name.partition("[")[2]:
            monkeypatch.setattr("hw_sim.devices.acr122u.FIRST_REPLY", 0)
