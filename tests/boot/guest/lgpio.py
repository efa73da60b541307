"""Stands in for lgpio, under the real rpi-lgpio. The pins are at the far end of a serial port.

Debian's kernel has no simulated GPIO chip. So that the sandbox is still put to the test, this does
what lgpio does to the system: it makes a FIFO where it is imported, and opens /dev/gpiochip0.
"""

import os
import tty

from firmware_bridge.gpio.pins import Pins
from hw_sim.kit.pin_link import LinkedPins

SET_PULL_NONE, SET_PULL_DOWN, SET_PULL_UP = 128, 64, 32
_INPUT, _OUTPUT = 0x100, 0x200

os.environ["RPI_LGPIO_REVISION"] = "c03114"  # a Pi 4
os.mkfifo(".lgd-nfy0")
_chips, _modes = [], {}


class error(Exception):
    pass


def gpiochip_open(number):
    try:
        os.open(f"/dev/gpiochip{number}", os.O_RDWR)
    except OSError:
        raise error("can not open gpiochip") from None
    link = os.open("/dev/ttyS0", os.O_RDWR | os.O_NOCTTY)
    tty.setraw(link)
    _chips.append(LinkedPins(link, Pins()))
    return len(_chips) - 1


def gpio_claim_output(chip, pin, level, flags):
    _chips[chip].setup(pin, LinkedPins.OUT, initial=level)
    _modes[pin] = _OUTPUT
    return 0


def gpio_claim_input(chip, pin, flags):
    if flags == SET_PULL_UP:
        _chips[chip].setup(pin, LinkedPins.IN, LinkedPins.PUD_UP)
    else:
        _chips[chip].cleanup([pin])
    _modes[pin] = _INPUT
    return 0


def gpio_free(chip, pin):
    _modes.pop(pin, None)
    return 0


def gpio_get_mode(chip, pin):
    return _modes.get(pin, 0)


def gpio_read(chip, pin):
    return int(_chips[chip].input(pin))


def gpio_write(chip, pin, level):
    _chips[chip].output(pin, level)
    return 0
