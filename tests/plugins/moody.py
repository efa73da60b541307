"""A plug-in that is our PN532 and our lamps, but for what is written in its two files."""

import sys
import threading
from pathlib import Path

from firmware_bridge.errors import DeviceFault
from firmware_bridge.lamps.kinds import LampKind
from firmware_bridge.lamps.shift_registers import ShiftRegisters
from firmware_bridge.readers.kinds import ReaderKind
from firmware_bridge.readers.pn532 import Pn532

SECRET = "04c0ffeec0ffee"
FREED = threading.Event()


class Unprintable(Exception):
    def __str__(self):
        raise ValueError(SECRET)


class UnprintableFault(Unprintable, DeviceFault):
    pass


def fail(error):
    raise error


def spin():
    while True:
        pass


def wait_for_ever(clock):
    while True:
        try:
            clock.sleep(0.01)
        except Exception:
            continue


FAILURES = {
    "raises": lambda clock: fail(KeyError(SECRET)),
    "exits": lambda clock: sys.exit(SECRET),
    "interrupts": lambda clock: fail(KeyboardInterrupt(SECRET)),
    "times out": lambda clock: fail(TimeoutError(SECRET)),
    "unprintable": lambda clock: fail(Unprintable()),
    "unprintable fault": lambda clock: fail(UnprintableFault("reader", "driver", SECRET)),
    "odd trouble": lambda clock: fail(DeviceFault("sensor", SECRET, SECRET)),
    "blocks": lambda clock: FREED.wait(),
    "spins": lambda clock: spin(),
    "waits": wait_for_ever,
}
NONSENSE = {
    "none": lambda clock: None,
    "one text": lambda clock: SECRET,
    "capitals": lambda clock: [SECRET.upper()],
    "bytes": lambda clock: [bytes.fromhex(SECRET)],
    "a face": lambda clock: ["As"],
    "endless": lambda clock: iter(lambda: SECRET, None),
}


def tell(call, mood):
    """`call` is such as "reader.look". With no mood it works again."""
    path = Path(__file__).with_name(call)
    if mood:
        path.with_name("draft").write_text(mood)
        path.with_name("draft").replace(path)
    else:
        path.unlink()


class Moody:
    def __init__(self, device, driver, clock):
        self.device, self.driver, self.clock = device, driver, clock
        self.make()

    def __getattr__(self, name):
        def call(*arguments):
            try:
                mood = Path(__file__).with_name(f"{self.device}.{name}").read_text()
            except FileNotFoundError:
                return None if name == "make" else getattr(self.driver, name)(*arguments)
            return (FAILURES | NONSENSE)[mood](self.clock)

        return call


READER = ReaderKind(
    driver=lambda line, clock, settings: Moody("reader", Pn532(line, clock), clock),
    twin="hw_sim.devices.pn532:SimPn532",
)
LAMPS = LampKind(
    driver=lambda header, clock, settings: Moody("lamps", ShiftRegisters(header), clock),
    twin="hw_sim.devices.shift_registers:SimShiftRegisters",
)
