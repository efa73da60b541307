"""Frames that others have published, byte for byte."""

import random
from contextlib import suppress

import pytest

from firmware_bridge.errors import DeviceFault
from firmware_bridge.readers import CLASH, cr95hf_codec, pn532_codec
from hw_sim.devices.shoe import SimCard
from tests.firmware_bridge.readers.rigs import rig

PUBLISHED = {
    "800D0000CDE0406CD62902E0057900": "e00229d66c40e0cd",
    "800D0000B7100128B42102E066CC00": "e00221b4280110b7",
    "800D00000228E06D580104E0D06000": "e00401586de02802",
}


@pytest.mark.parametrize(("reply", "tag"), PUBLISHED.items())
def test_the_published_cr95hf_replies_are_decoded_and_simulated(reply, tag):
    assert cr95hf_codec.tag_in(bytes.fromhex(reply)) == tag
    bench = rig("cr95hf")
    bench.reader.open()
    bench.field.append(SimCard(None, tag))
    bench.transport.write(bytes.fromhex("0403260100"))
    assert bench.transport.read(0.1) == bytes.fromhex(reply)
    assert bench.reader.look() == [tag]


@pytest.mark.parametrize(
    ("reply", "meaning"),
    [
        ("90 0d 0000cde0406cd62902e0 0579 00", "e00229d66c40e0cd"),  # stray bits after its end
        ("90 04 0000cd 00", None),  # it left the field in mid-byte
        ("8b 00", None),  # a framing error on the air
        ("80 0d 0000cde0406cd62902e0 0579 01", CLASH),  # the nearer of two came through whole
        ("80 0d 0000cde0406cd62902e1 0579 02", None),
        ("80 05 010f 68ee 00", None),  # a tag's own refusal
    ],
)
def test_what_a_cr95hf_says_of_the_radio_is_no_fault_of_the_cable(reply, meaning):
    assert cr95hf_codec.tag_in(bytes.fromhex(reply)) == meaning


@pytest.mark.parametrize(
    "reply",
    ["80 0d 0000cde0406cd62902e1 0579 00", "80 0d 0000cde0406cd62902e0 0579 02", "8200", "9000"],
)
def test_a_cr95hf_reply_that_contradicts_itself_is_garbled(reply):
    with pytest.raises(DeviceFault):
        cr95hf_codec.tag_in(bytes.fromhex(reply))


def test_a_real_pn532s_version_reply():
    assert pn532_codec.frame(pn532_codec.VERSION) == bytes.fromhex("0000ff02fed4022a00")
    body, _ = pn532_codec.unframe(bytes.fromhex("0000ff06fad50332010607e800"))
    assert pn532_codec.result(pn532_codec.VERSION, body) == bytes.fromhex("32010607")


@pytest.mark.parametrize(
    ("listing", "tags"),
    [
        ("01 01 0004 08 04 a1b2c3d4", ["a1b2c3d4"]),
        ("01 01 0004 08 04 08b2c3d4", []),  # a random id
        ("01 01 0004 20 04 a1b2c3d4", []),
        ("02 01 0344 20 07 04112233445580 0675778102 80 02 0004 08 04 a1b2c3d4", ["a1b2c3d4"]),
    ],
)
def test_listings(listing, tags):
    assert pn532_codec.playing_cards(bytes.fromhex(listing)) == tags


def test_any_listing_gives_whole_ids_or_a_fault():
    chance = random.Random(1)
    for _ in range(5000):
        listing = bytes(chance.choices([0, 1, 1, 2, 4, 7, 0x20], k=chance.randrange(16)))
        with suppress(DeviceFault):
            assert all(len(tag) in (8, 14) for tag in pn532_codec.playing_cards(listing))
