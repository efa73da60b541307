import random
from contextlib import suppress

import pytest

from firmware_bridge.errors import DeviceFault
from hw_sim.recording import Recorder, decoded
from hw_sim.trace.acr122u import Acr122uDecoder
from hw_sim.trace.cr95hf import Cr95hfDecoder
from hw_sim.trace.frames import Decoder, Plain
from hw_sim.trace.pn532 import Pn532Decoder
from hw_sim.trace.traffic import calls_in, folded, listing
from tests.firmware_bridge.readers.rigs import rig

# As real chips gave them.
VERSION = "0000ff06fad50332010607e800"
INVENTORY = "800d0000cde0406cd62902e0057900"


def frames(decoder, *passages):
    """Each passage is hex, after > if the Pi sent it."""
    events = [(0, "sent" if p[0] == ">" else "received", p.lstrip(">")) for p in passages]
    [call] = calls_in([(0, "look", None), *events, (0, "outcome", [])], decoder)
    assert sum(len(m.data) for m in call.messages) == sum(len(e[2]) // 2 for e in events)
    return [m.frame[1:] for m in call.messages]


def test_published_frames_have_their_names():
    assert frames(Pn532Decoder(), ">55550000000000ff02fed4022a00", "0000ff00ff00" + VERSION) == [
        ("Wake-up", "", False),
        ("GetFirmwareVersion", "", False),
        ("ACK", "", False),
        ("GetFirmwareVersion reply", "PN532 v1.6", False),
    ]
    assert frames(Cr95hfDecoder(), ">0403260100", INVENTORY, ">0403260100", "8700") == [
        ("SendRecv", "inventory", False),
        ("SendRecv reply", "tag e00229d66c40e0cd", False),
        ("SendRecv", "inventory", False),
        ("SendRecv reply", "no tag", False),
    ]


@pytest.mark.parametrize(("decoder", "good"), [(Pn532Decoder, VERSION), (Cr95hfDecoder, INVENTORY)])
def test_any_wrong_byte_shows_as_damage_and_a_split_does_not(decoder, good):
    for place in range(0, len(good), 2):
        wrong = f"{good[:place]}{int(good[place : place + 2], 16) ^ 0x24:02x}{good[place + 2 :]}"
        assert any(damaged for *_, damaged in frames(decoder(), wrong)), wrong
        if place:
            split = frames(decoder(), good[:place], good[place:])
            assert split[0] == frames(decoder(), good)[0]
            assert not any(damaged for *_, damaged in split)


@pytest.mark.parametrize(
    ("kind", "fault", "sign"),
    [
        ("pn532", "cut-frames", "DAMAGED Cut short"),
        ("pn532", "line-noise", "DAMAGED Bad checksum: reads as InListPassiveTarget reply"),
        ("cr95hf", "line-noise", "DAMAGED SendRecv reply: the tag's CRC is wrong"),
        ("acr122u", "bare-header", "DAMAGED Cut short"),
        ("acr122u", "stale-reply", "Late "),
    ],
)
def test_a_fault_leaves_its_sign(kind, fault, sign, tmp_path):
    bench = rig(kind)
    bench.field.append(bench.cards[0])
    reader = Recorder(kind, bench.transport, bench.clock, tmp_path / "wire")
    reader.open()
    for look in range(70):
        if look == 10:
            bench.chip.faults.add(fault)
        with suppress(DeviceFault):
            reader.look()
    calls = decoded(tmp_path / "wire")
    assert not any(call.amiss for call in calls[:11])
    assert sign in "\n".join(listing(folded(calls), {}))


@pytest.mark.parametrize("decoder", [Pn532Decoder, Cr95hfDecoder, Acr122uDecoder, Plain])
def test_every_byte_of_any_noise_is_in_one_frame(decoder):
    chance = random.Random(1)
    likely = bytes.fromhex("000000ffff0102045580d4d54b6f")
    for _ in range(500):
        passages = [
            chance.choice((">", "")) + bytes(chance.choices(likely, k=chance.randint(1, 16))).hex()
            for _ in range(4)
        ]
        assert "Not decoded" not in [name for name, *_ in frames(decoder(), *passages)]


def test_a_reader_with_no_decoder_shows_its_lines_and_a_broken_decoder_its_error():
    assert frames(Plain(), ">" + b"LOOK\n".hex(), b"TAG 04".hex(), b"a1\r\n".hex(), "00ff") == [
        ("Text", "LOOK", False),
        ("Text", "TAG 04a1", False),
        ("Bytes", "00 ff", False),
    ]
    assert frames(Decoder(), "00") == [
        ("Not decoded", "the decoder raised NotImplementedError()", True)
    ]


def test_bytes_that_come_unasked_stay_apart_and_with_their_own_look():
    events = []
    for at, data in enumerate(["02a1b2c303", "02d4e5f603" * 2, ""]):
        events += (at, "look", None), (at, "received", data), (at, "outcome", [])
    runs = folded(calls_in(events, Plain()))
    assert [[message.data.hex() for message in run[0].messages] for run in runs] == [
        ["02a1b2c303"],
        ["02d4e5f603", "02d4e5f603"],
        [],
    ]


def test_idle_polls_fold_though_they_are_numbered():
    events = []
    for reply in "1*31", "2*3A", "3*33", "4 HOT", "5*35":
        events += (
            (0, "look", None),
            (0, "received", f"{reply}\n".encode().hex()),
            (0, "outcome", []),
        )
    assert [len(run) for run in folded(calls_in(events, Plain()))] == [3, 1, 1]
