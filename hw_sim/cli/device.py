"""`doorcard-sim device`: one simulated reader, for other software to talk to."""

import re
import signal
from contextlib import ExitStack, suppress
from enum import StrEnum
from typing import Annotated

import typer

from firmware_bridge.errors import BadInput


class Chip(StrEnum):
    pn532 = "pn532"
    cr95hf = "cr95hf"


_IDS = {
    Chip.pn532: (r".{8}|.{14}|.{20}", "4, 7 or 10 bytes of hex, such as 04a1b2c3d4e580"),
    Chip.cr95hf: (r"e0.{14}", "8 bytes of hex that start with e0, such as e004015012345678"),
}


def _tag_id(chip: Chip, typed: str) -> str:
    tag = re.sub(r"^0x|[\s:-]", "", typed.lower())
    shape, advice = _IDS[chip]
    if not (re.fullmatch(shape, tag) and re.fullmatch("[0-9a-f]+", tag)):
        raise BadInput(f"For the {chip}, --tag takes {advice}.")
    return tag


def device(
    chip: Annotated[Chip, typer.Argument(case_sensitive=False, help="The reader to simulate.")],
    tag: Annotated[
        list[str] | None,
        typer.Option(metavar="HEX", help="The id of a tag in its field. Repeat it for more."),
    ] = None,
    port: Annotated[
        str | None,
        typer.Option(metavar="SERIAL", help="Serve on this serial port, not a pseudo-terminal."),
    ] = None,
) -> None:
    """Serve one simulated reader until stopped. The first line printed is its serial port."""
    import serial

    from hw_sim.devices.shoe import SimCard
    from hw_sim.devices.wire import PortServer
    from hw_sim.hardware import SERIAL_CHIPS

    tags = dict.fromkeys(_tag_id(chip, typed) for typed in tag or ())
    cards = [SimCard(None, tag_id) for tag_id in tags]
    reader = SERIAL_CHIPS[chip](lambda at: cards)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        fd = None
        if port is not None:
            try:
                line = serial.Serial(port, reader.BAUD, stopbits=reader.STOP_BITS, exclusive=True)
            except serial.SerialException:
                advice = "Check its name, its permissions, and that no other program holds it."
                raise BadInput(f"Cannot open {port} as a serial port. {advice}") from None
            fd = stack.enter_context(line).fileno()
        server = PortServer(reader, fd=fd)
        stack.callback(server.close)
        print(port or server.port, flush=True)
        server.wait()
        raise BadInput(f"{port or server.port} has gone away. Check its cable.")
