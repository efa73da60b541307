"""Each driver on its simulated chip, with cards that a test puts in the field."""

from types import SimpleNamespace

from firmware_bridge.clock import RealClock
from firmware_bridge.readers.kinds import make_driver
from firmware_bridge.readers.line import SerialLine
from firmware_bridge.readers.pipe import UsbPipe
from hw_sim.clock import SimClock
from hw_sim.devices.acr122u import SimAcr122u, SimUsb
from hw_sim.devices.shoe import SimCard
from hw_sim.devices.wire import MemoryLine, PortServer
from hw_sim.twins import serial_twin

READERS = ("pn532", "cr95hf", "acr122u")
SHOES = (*READERS, "camera")


def rig(kind, link=None):
    """In simulated time or, given a name for its port, in real time."""
    clock = RealClock() if link else SimClock()
    field, server = [], None
    if kind == "acr122u":
        chip = SimAcr122u(lambda at: tuple(field))
        chip.cold = not link
        transport = UsbPipe(backend=SimUsb(clock, chip))
    else:
        chip = serial_twin(kind, lambda at: tuple(field))
        server = link and PortServer(chip, link=link)
        transport = SerialLine(str(link)) if link else MemoryLine(chip, clock)
    maker = "e004" if kind == "cr95hf" else "04"
    return SimpleNamespace(
        kind=kind,
        clock=clock,
        field=field,
        chip=chip,
        server=server,
        transport=transport,
        reader=make_driver(kind, transport, clock),
        cards=[SimCard(None, f"{maker}a1b2c3d4e5{last}") for last in ("80", "84", "91")],
    )
