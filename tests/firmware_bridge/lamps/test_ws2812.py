import errno
import random
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from firmware_bridge.errors import BadInput, DeviceFault
from firmware_bridge.lamps import ws2812
from firmware_bridge.lamps.kinds import lamp_settings
from hw_sim.devices.ws2812 import SimStrip
from hw_sim.kit.settings import checked, merged

PI_4, PI_5 = 500e6, 200e6  # the clocks that they divide for SPI


def divided(clock, rate):
    """As spi-bcm2835.c and spi-dw-core.c do: by the next even number."""
    divisor = -(-clock // rate)
    return clock / (divisor + divisor % 2)


def shown(lit, clock=PI_5, slowed_to=1.0, **settings):
    settings = lamp_settings("ws2812", **settings)
    strip, wire = SimStrip(settings), SimpleNamespace()

    def write(data):
        assert len(data) <= 4096  # spidev's buffer
        strip.receive(data, divided(clock, wire.rate) * slowed_to)

    wire.open, wire.write = lambda rate: setattr(wire, "rate", rate), write
    driver = ws2812.Strip(wire, settings)
    driver.open()
    driver.show(lit)
    return strip


def picture(strip):
    names = {(False, False): ".", (True, True): "T", (False, True): "H", (True, False): "C"}
    return "".join(names[red > 0, green > 0] for red, green, _ in strip.colours)


@pytest.mark.parametrize("clock", [PI_4, PI_5])
def test_each_pulse_is_within_the_datasheets_on_both_boards(clock):
    strip = shown([True] * 24, clock, max_milliamps=5000)
    assert not strip.complaints
    assert strip.colours[:9:3] == [(255, 128, 0), (0, 255, 0), (255, 0, 0)]


def test_a_pi_4_that_slows_its_clock_would_light_everything_white():
    strip = shown([False] * 24, PI_4, slowed_to=200 / 500)
    assert set(strip.colours) == {(255, 255, 255)}
    assert "a current of 4392 mA" in strip.complaints


def test_a_frame_that_ends_too_soon_is_not_shown(monkeypatch):
    monkeypatch.setattr(ws2812, "RESET", bytes(100))  # 248 µs: enough for the old LEDs only
    strip = shown([True] * 24)
    assert not any(strip.lit) and "a frame with no reset after it" in strip.complaints


@pytest.mark.parametrize(
    ("run", "between", "seat"),
    [(3, 0, "THC"), (4, 2, "T.HC"), (8, 1, "TT.HH.CC"), (9, 0, "TTTHHHCCC")],
)
def test_where_the_lamps_lie(run, between, seat):
    strip = shown([True] * 24, leds_per_seat=run, leds_between_seats=between)
    assert picture(strip) == ("." * between).join([seat] * 8)


def test_no_settings_that_load_can_draw_more_than_they_state():
    """All lit is the most, since a lamp's colour is the same whatever else is lit."""
    chance, loaded = random.Random(0), 0
    for _ in range(150):
        most = round(10 ** chance.uniform(1.5, 4))
        settings = {
            "leds_per_seat": chance.randint(3, 40),
            "leds_between_seats": chance.choice([0, chance.randint(0, 20)]),
            "max_milliamps": most,
        }
        try:
            strip = shown([True] * 24, **settings)
        except BadInput:
            continue
        loaded += 1
        assert all(strip.lit) and strip.milliamps <= most
        assert strip.milliamps > 0.85 * most or strip.colours[0][0] == 255  # and none is wasted
    assert loaded > 50
    assert shown([True] + [False] * 23).colours[0] == shown([True] * 24).colours[0]


def test_brightness_dims_below_the_cap_and_never_lifts_it():
    assert shown([True] * 24, brightness=10).colours[0] == (25, 12, 0)
    assert shown([True] * 24, brightness=90).colours == shown([True] * 24).colours


@pytest.mark.parametrize(
    ("sections", "told"),
    [
        ({"lamps": {"leds_per_seat": 2}}, "lamps.leds_per_seat cannot be 2; write 3 or more"),
        ({"lamps": {"leds_between_seats": 40}}, "lamps: that makes 352 LEDs"),
        ({"lamps": {"max_milliamps": 80}}, "lamps: 72 LEDs need 125 mA to be seen at all"),
        ({"lamps": {"max_milliamps": 0.5}}, "write a whole number"),
        ({"pins": {"beam": 10}}, "pins.beam cannot be 10"),
    ],
)
def test_settings_that_cannot_work(sections, told):
    with pytest.raises(BadInput, match='"ws2812"') as caught:
        checked(merged({"lamps": "ws2812"}, sections), "table.toml")
    assert told in str(caught.value)


@pytest.fixture
def spi(monkeypatch, tmp_path):
    """A stand-in for spidev's one class, with the names that version 3.8 has."""

    class SpiDev:
        __slots__ = ("max_speed_hz", "mode", "path")
        error, sent = None, []

        def open_path(self, path):
            self.path = path
            if self.error:
                raise OSError(self.error, "")

        def writebytes2(self, data):
            self.sent.append((self.path, self.mode, self.max_speed_hz, data))

        def close(self):
            pass

    monkeypatch.setitem(sys.modules, "spidev", SimpleNamespace(SpiDev=SpiDev))
    monkeypatch.setattr(ws2812, "ROOT", tmp_path)
    return SpiDev


def opened():
    wire = ws2812.KIND.wire(lamp_settings("ws2812"))
    wire.open(1000)
    return wire


def test_the_port(spi):
    opened().write(b"ab")
    assert spi.sent == [("/dev/spidev0.0", 0, 1000, b"ab")]
    for spi.error, remedy in (errno.ENOENT, "do_spi 0"), (errno.EACCES, "group spi"):
        with pytest.raises(DeviceFault, match=remedy):
            opened()
    sys.modules["spidev"] = None
    with pytest.raises(DeviceFault, match=r"extra \[spi\]"):
        opened()


@pytest.mark.parametrize(
    ("chip", "vcgencmd", "told"),
    [
        ("bcm2712", None, None),
        ("bcm2711", "echo core_freq_min=500", None),
        ("bcm2711", "echo core_freq_min=200", "core_freq_min=500.*reboot"),
        ("bcm2711", "echo core_freq_min is unknown", "did not tell"),
        ("bcm2711", 'echo "Can\'t open device file"; exit 255', "group video"),
        ("bcm2711", None, "Install raspi-utils"),
    ],
)
def test_a_pi_4_needs_a_steady_clock_now_and_not_at_its_next_boot(
    spi, tmp_path, monkeypatch, chip, vcgencmd, told
):
    files = {
        "sys/firmware/devicetree/base/compatible": f"raspberrypi\0brcm,{chip}\0",
        "boot/firmware/config.txt": "[all]\ncore_freq_min=500\n",
    }
    if vcgencmd:
        files["bin/vcgencmd"] = f'#!/bin/sh\n[ "$*" = "get_config core_freq_min" ] && {vcgencmd}'
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    settings = lamp_settings("ws2812")
    strip = ws2812.Strip(ws2812.KIND.wire(settings), settings)
    with pytest.raises(DeviceFault, match=told) if told else nullcontext():
        strip.open()
    strip.close()
    assert bool(spi.sent) == (told is None)
