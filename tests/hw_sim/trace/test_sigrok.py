"""Debian's sigrok-cli reads our traces. What it must find is never taken from a trace."""

from itertools import groupby, pairwise

import pytest

from hw_sim.devices.chip import SerialChip
from tests.hw_sim.trace.tracing import sigrok, traced, values

# As a real chip gave them.
VERSION = bytes.fromhex("00 00 FF 06 FA D5 03 32 01 06 07 E8 00")
IDN = b"\x00\x0fNFC FS2JAST4\x00"


@pytest.fixture
def at_the_chip(monkeypatch):
    """The bytes that the simulated chip heard and said, at the other end from the trace's tap."""
    heard, said = bytearray(), bytearray()
    receive, send = SerialChip.receive, SerialChip.send

    def hear(chip, data, now):
        heard.extend(data)
        receive(chip, data, now)

    def say(chip, data, at):
        said.extend(data)
        send(chip, data, at)

    monkeypatch.setattr(SerialChip, "receive", hear)
    monkeypatch.setattr(SerialChip, "send", say)
    return heard, said


def two_cards(table):
    table.seat({3: 20, 6: 20})
    table.start("As Kd")
    table.draw(2)


@pytest.mark.parametrize(
    ("kind", "baud", "bits", "greeting"),
    [("pn532", 115200, 10, VERSION), ("cr95hf", 57600, 11, IDN)],
    ids=["pn532", "cr95hf"],
)
def test_uart_gives_the_readers_bytes(program, tmp_path, at_the_chip, kind, baud, bits, greeting):
    with traced(tmp_path, shoe=kind) as table:
        two_cards(table)
        table.cut_power()
        table.restore_power()
    heard, said = at_the_chip

    def uart(*changes):
        return sigrok(program, tmp_path, "uart", ("115200", str(baud)), *changes)

    assert bytes.fromhex("".join(values(uart()))) == said
    assert bytes.fromhex("".join(values(uart(("rx-data", "tx-data"))))) == heard
    assert said.count(greeting) == 2
    [ace] = [bytes.fromhex(t) for t, f in table.station.decks["blue"].faces.items() if f == "As"]
    assert (ace if kind == "pn532" else ace[::-1]) in said

    timed = "rx-data:rx-warnings:tx-warnings --protocol-decoder-samplenum"
    lines = uart((":compress=1000", ""), ("rx-data", timed))
    assert len(lines) == len(said)  # so no framing error
    starts = [int(line.partition("-")[0]) for line in lines]  # in microseconds
    first = said.index(greeting)
    for one, next_one in pairwise(starts[first : first + len(greeting)]):
        assert next_one - one == pytest.approx(bits / baud * 1e6, abs=1)


def test_spi_gives_the_lamps(program, tmp_path):
    with traced(tmp_path) as table:
        two_cards(table)
    words = [int(word, 16) for word in values(sigrok(program, tmp_path, "spi"))]
    both_live, next_at_3, next_at_6 = 1 << 7 | 1 << 16, 1 << 6, 1 << 15
    assert [word for word, _ in groupby(words)] == [
        0,
        both_live | next_at_3,
        both_live | next_at_6,
        both_live | next_at_3,
    ]


def test_rgb_led_ws281x_gives_the_strips_colours(program, tmp_path):
    strip = {"kind": "ws2812", "leds_per_seat": 3, "max_milliamps": 2000}
    with traced(tmp_path, lamps=strip) as table:
        two_cards(table)
        table.mishap("finger")
        table.wait(0.5)
    colours = values(sigrok(program, tmp_path, "rgb_led_ws281x"))
    assert len(colours) % 24 == 0
    frames = [
        {led: colour for led, colour in enumerate(colours[at : at + 24]) if colour != "#000000"}
        for at in range(0, len(colours), 24)
    ]
    amber, live = "#ff8000", {7: "#00ff00", 16: "#00ff00"}
    assert frames[:4] == [{}, live | {6: amber}, live | {15: amber}, live | {6: amber}]
    assert live | {15: amber} | dict.fromkeys(range(2, 24, 3), "#ff0000") in frames  # the alarm
