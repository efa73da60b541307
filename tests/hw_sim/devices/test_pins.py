import pytest

from firmware_bridge.gpio.panel import Pins
from hw_sim.devices.pins import HISTORY, SimPins
from hw_sim.devices.shift_registers import SimShiftRegisters

PINS = Pins()


@pytest.fixture
def gpio():
    gpio = SimPins(PINS)
    gpio.setmode(gpio.BCM)
    for pin in (PINS.lamp_data, PINS.lamp_clock, PINS.lamp_latch, PINS.buzzer):
        gpio.setup(pin, gpio.OUT)
    return gpio


def pulse(gpio, pin, times=1):
    for _ in range(times):
        gpio.output(pin, 1)
        gpio.output(pin, 0)


def test_the_chain_wakes_with_noise_shifts_on_the_clock_and_shows_on_the_latch(gpio):
    chain = SimShiftRegisters()
    gpio.on_lamp_pin = chain.pin_changed
    assert not any(chain.lit)
    gpio.setup(PINS.lamp_enable, gpio.OUT, initial=0)
    noise = chain.lit
    assert any(noise)
    pulse(gpio, PINS.lamp_clock, 24)
    gpio.output(PINS.lamp_data, 1)
    pulse(gpio, PINS.lamp_clock)
    gpio.output(PINS.lamp_data, 0)
    pulse(gpio, PINS.lamp_clock, 9)
    assert chain.lit == noise
    pulse(gpio, PINS.lamp_latch)
    assert [n for n, lit in enumerate(chain.lit) if lit] == [9]
    gpio.cleanup()
    assert not any(chain.lit)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda gpio: SimPins(PINS).setup(PINS.beam, gpio.IN), "numbering mode"),
        (lambda gpio: gpio.setmode(10), "BCM"),
        (lambda gpio: gpio.setup(2, gpio.OUT), "Nothing is wired"),
        (lambda gpio: gpio.setup(PINS.fold, gpio.OUT), "shorted"),
        (lambda gpio: gpio.output(PINS.reader_power, 1), "not been set up"),
        (lambda gpio: (gpio.setup(PINS.beam, gpio.IN), gpio.input(PINS.beam)), "floats"),
    ],
)
def test_the_impossible_is_refused(gpio, misuse, message):
    with pytest.raises((RuntimeError, ValueError), match=message):
        misuse(gpio)


def test_history_is_bounded(gpio):
    pulse(gpio, PINS.buzzer, HISTORY)
    assert len(gpio.buzzer_history) == HISTORY
