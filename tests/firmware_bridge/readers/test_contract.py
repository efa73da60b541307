"""What every reader promises, in simulated time and through pyserial or pyusb in real time."""

import time

import pytest

from firmware_bridge.errors import DeviceFault
from hw_sim.devices.shoe import SimCard
from tests.firmware_bridge.readers.rigs import READERS, rig


@pytest.fixture(params=[(k, real) for k in READERS for real in ("simulated", "real")], ids="-".join)
def bench(request, tmp_path):
    kind, time_kind = request.param
    bench = rig(kind, tmp_path / "port" if time_kind == "real" else None)
    bench.reader.open()
    yield bench
    bench.reader.close()
    if bench.server:
        bench.server.close()


def trouble(call):
    with pytest.raises(DeviceFault) as caught:
        call()
    return caught.value.trouble


def test_a_tag_is_seen_for_as_long_as_it_stays(bench):
    assert bench.reader.look() == []
    for card in bench.cards:
        bench.field[:] = [card]
        assert [bench.reader.look() for _ in range(3)] == [[card.tag]] * 3
    bench.field.clear()
    assert bench.reader.look() == []


def test_two_tags_are_two(bench):
    bench.field += bench.cards[:2]
    for _ in range(2):
        assert sorted(bench.reader.look()) == [card.tag for card in bench.cards[:2]]


@pytest.mark.parametrize(
    "other",
    [
        SimCard(None, "5f3a9c01", kind="bank"),
        SimCard(None, "04aabbccddee80", kind="bank"),
        SimCard(None, "08112233", kind="phone"),
    ],
)
def test_a_phone_or_a_bank_card_is_no_playing_card(bench, other):
    card = bench.cards[0]
    for field in [other], [other, card], [card, other]:
        bench.field[:] = field
        assert bench.reader.look() == [card.tag] * (card in field)


def test_it_opens_on_a_chip_left_in_mid_command(bench):
    left = {
        "pn532": "0000ff06fad43205ff01fff600" + "0000ff04fcd44a0100e100",  # lists for ever
        "cr95hf": "04ff26",  # waits for 254 more bytes
        "acr122u": "6f050000000001000000ff00480000",  # a reply that nobody read
    }
    bench.transport.write(bytes.fromhex(left[bench.kind]))
    bench.clock.sleep(0.01)
    bench.reader.close()
    bench.reader.open()
    assert bench.reader.look() == []
    bench.field.append(bench.cards[0])
    assert bench.reader.look() == [bench.cards[0].tag]


def test_a_dead_reader_is_mute_and_can_be_opened_again(bench):
    bench.chip.faults.add("reader-dead")
    assert trouble(bench.reader.look) == "mute"
    bench.chip.faults.clear()
    bench.reader.open()
    assert bench.reader.look() == []


def test_an_unplugged_reader_is_missing_and_returns_under_another_name(bench):
    server = bench.server
    name = server and server.port
    bench.chip.faults.add("unplugged")
    while server and server.plugged:
        time.sleep(0.005)
    assert trouble(bench.reader.look) == trouble(bench.reader.open) == "missing"
    bench.chip.faults.clear()
    bench.chip.cold = False
    while server and not server.plugged:
        time.sleep(0.005)
    bench.field.append(bench.cards[0])
    bench.reader.open()
    assert bench.reader.look() == [bench.cards[0].tag]
    assert not server or server.port != name


def test_a_closed_reader_is_missing_and_closes_again(bench):
    bench.reader.close()
    assert trouble(bench.reader.look) == "missing"
    bench.reader.close()
