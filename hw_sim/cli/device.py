"""Commands at a reader's wire: serve a simulated one, record a real one, play that back."""

import re
import signal
import sys
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from firmware_bridge.errors import BadInput

Kind = Annotated[
    str, typer.Argument(parser=str.lower, help="A reader that `doorcard plugins` lists.")
]


def _tag_id(chip: str, typed: str, shape: str, advice: str) -> str:
    tag = re.sub(r"^0x|[\s:-]", "", typed.lower())
    if not (re.fullmatch(shape, tag) and re.fullmatch("[0-9a-f]+", tag)):
        raise BadInput(f"For the {chip}, --tag takes {advice}.")
    return tag


def device(
    chip: Kind,
    tag: Annotated[
        list[str] | None,
        typer.Option(metavar="HEX", help="The id of a tag in its field. Repeat it for more."),
    ] = None,
    port: Annotated[
        str | None,
        typer.Option(metavar="SERIAL", help="Serve on this serial port, not a pseudo-terminal."),
    ] = None,
    seat_readers: Annotated[
        bool,
        typer.Option(
            "--seat-readers",
            help="Serve nine, and print their section of table.toml. Lay a tag with --tag 3=HEX, "
            "or later with such a line on standard input. =HEX takes it away.",
        ),
    ] = False,
) -> None:
    """Serve one simulated reader until stopped. The first line printed is its serial port."""
    from hw_sim.devices.shoe import SimCard
    from hw_sim.devices.wire import PortServer, open_port
    from hw_sim.twins import serial_twin

    if seat_readers and port:
        raise BadInput("Seat readers are served on pseudo-terminals. Leave out --port.")
    if seat_readers:
        _serve_seat_readers(chip, tag or [])
        return
    cards: list[SimCard] = []
    reader = serial_twin(chip, lambda at: cards)
    tags = dict.fromkeys(_tag_id(chip, typed, *reader.TAG_IDS) for typed in tag or ())
    cards += [SimCard(None, tag_id) for tag_id in tags]
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        fd = None
        if port is not None:
            fd = stack.enter_context(open_port(port, reader.baud, reader.STOP_BITS)).fileno()
        server = PortServer(reader, fd=fd)
        stack.callback(server.close)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        print(port or server.port, flush=True)
        server.wait()
        raise BadInput(f"{port or server.port} has gone away. Check its cable.")


def _serve_seat_readers(chip: str, tags: list[str]) -> None:
    from controller.settings.seat_readers import SPOTS
    from firmware_bridge.clock import RealClock
    from hw_sim.devices.shoe import SimCard
    from hw_sim.devices.spots import SimSpots
    from hw_sim.devices.wire import PortServer
    from hw_sim.twins import serial_twin

    felt = SimSpots(RealClock())
    readers = {key: serial_twin(chip, partial(felt.in_field, spot)) for key, spot in SPOTS.items()}

    def lay(typed: str) -> None:
        spot, equals, tag = (part.strip() for part in typed.lower().partition("="))
        if not equals or (spot and spot not in SPOTS):
            raise BadInput("Write a seat from 1 to 8, or muck, and a tag's id, as in 3=HEX.")
        card = SimCard(None, _tag_id(chip, tag, *readers["muck"].TAG_IDS))
        felt.lay(card, SPOTS[spot]) if spot else felt.take(card)

    for typed in tags:
        lay(typed)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        servers = {key: stack.enter_context(closing(PortServer(r))) for key, r in readers.items()}
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        lines = [f'{key} = "{server.port}"' for key, server in servers.items()]
        print("[seat_readers]", f'kind = "{chip}"', *lines, sep="\n", flush=True)
        for line in filter(str.strip, sys.stdin):
            try:
                lay(line)
            except BadInput as error:
                typer.echo(error, err=True)
        servers["muck"].wait()


def record(
    reader: Kind,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file. It will name cards.")],
    port: Annotated[str, typer.Option(help="Its serial port, or its USB path.")] = "",
    seconds: Annotated[float, typer.Option(min=0, help="How long, unless stopped.")] = 60,
) -> None:
    """Poll a reader on a bench, and record its wire traffic."""
    from firmware_bridge.clock import RealClock
    from firmware_bridge.hardware import REST
    from firmware_bridge.readers.kinds import READER_KINDS, at_port, make_transport
    from firmware_bridge.repair import ReaderSupervisor
    from hw_sim.recording import Recorder

    if not port and READER_KINDS.load(reader).kind.serial:
        raise BadInput("Name the reader's serial port, such as --port /dev/ttyAMA0.")
    clock = RealClock()
    settings = at_port(reader, port)
    recorder = Recorder(settings, make_transport(settings), clock, out)
    supervisor = ReaderSupervisor(recorder, lambda on: None, clock)
    supervisor.mend()
    if supervisor.fault and supervisor.trouble in ("missing", "denied", "busy"):
        supervisor.close()
        out.unlink()  # nothing was recorded, and the file would block the next try
        raise supervisor.fault
    typer.echo(f"Recording to {out} for {seconds:g} s. Ctrl-C stops it.", err=True)
    end, reported = clock.now() + seconds, None
    with suppress(KeyboardInterrupt):
        while clock.now() < end:
            supervisor.look() if supervisor.ready else clock.sleep(supervisor.mend())
            if supervisor.trouble != reported:
                reported = supervisor.trouble
                typer.echo(supervisor.fault or "The reader works again.", err=True)
            clock.sleep(REST)
    supervisor.close()


def playback(
    file: Annotated[Path, typer.Argument(help="A file from `doorcard-sim record`.")],
) -> None:
    """Play recorded wire traffic through the driver, and print its frames and what it reads."""
    from hw_sim.recording import decoded, play_back
    from hw_sim.trace.traffic import folded, listing, spell

    recorded, differs = decoded(file), False
    try:
        for call, again in zip(recorded, play_back(file), strict=False):
            if again.now != again.then:
                call.outcome, differs = f"{spell(again.now)} (was {call.result})", True
    finally:  # print the recording even if the driver departs from it
        for line in listing(folded(recorded), {}):
            print(line)
    raise typer.Exit(differs)
