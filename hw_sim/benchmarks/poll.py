"""One poll of a PN532 with a tag before it, in real time on a pseudo-terminal."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from firmware_bridge.clock import RealClock
from firmware_bridge.hardware import switch_threads_promptly
from firmware_bridge.reader import Reader
from firmware_bridge.readers.kinds import at_port, guarded_reader
from hw_sim.benchmarks.measure import Measure, milliseconds
from hw_sim.devices import pn532

BAUD = pn532.SimPn532.BAUD
TAG = "04a1b2c3d4e580"
FIELD_OFF_BYTES, LISTING_BYTES = 11, 22  # whole frames; the listing is of one 7-byte id
_SIMULATOR = "from hw_sim.cli import main; main()"


def floor() -> float:
    """The fewest milliseconds in which any driver could reset a tag, and list it and no other.

    The bytes sent while the field is off, the command to list among them, fit within the tag's
    reset and add nothing. Neither does the second ACK, which is sent while the radio works.
    """
    wire = (FIELD_OFF_BYTES + LISTING_BYTES) * 10 / BAUD
    chip = pn532.ACK_DELAY + pn532.THINK
    radio = pn532.TAG_RESET + pn532.FIELD_ON + pn532.SELECT + pn532.EMPTY_TRY
    return 1000 * (wire + chip + radio)


def one_poll(times: int) -> float:
    with _our_reader() as reader:
        return milliseconds(reader.look, times)


def measures(times: int) -> list[Measure]:
    with _our_reader() as reader:
        ours = milliseconds(reader.look, times)
        with _busy_thread():
            crowded = milliseconds(reader.look, times)
    with _served_reader() as port:  # a new reader, as nfcpy would not reset our halted tag
        its_baud, at_its_baud, at_ours = _nfcpy(port, times)
    poll = partial(Measure, "one PN532 poll", ours)
    return [
        poll(floor(), "ms", "its floor on the wire and radio", 1.1),
        poll(at_ours, "ms", f"nfcpy at the same {BAUD:,} baud", 1),
        poll(at_its_baud, "ms", f"nfcpy at its own {its_baud:,} baud", None),
        Measure("one PN532 poll, beside a busy thread", crowded, ours, "ms", "alone", 1.3),
    ]


def _nfcpy(port: str, times: int) -> tuple[int, float, float]:
    """Time nfcpy at the higher baud rate that it chooses, and then at our driver's rate."""
    import nfc.clf.pn532
    import nfc.clf.transport

    with closing(nfc.ContactlessFrontend()) as frontend:
        line = nfc.clf.transport.TTY(port)
        frontend.device = nfc.clf.pn532.init(line)
        sense = partial(frontend.sense, nfc.clf.RemoteTarget("106A"))
        its_baud, at_its_baud = line.baudrate, milliseconds(sense, times)
        frontend.device.chipset.set_serial_baudrate(BAUD)
        line.baudrate = BAUD
        return its_baud, at_its_baud, milliseconds(sense, times)


@contextmanager
def _our_reader() -> Iterator[Reader]:
    with (
        _served_reader() as port,
        closing(guarded_reader(at_port("pn532", port), RealClock())) as reader,
    ):
        reader.open()
        yield reader


@contextmanager
def _served_reader() -> Iterator[str]:
    command = [sys.executable, "-c", _SIMULATOR, "device", "pn532", "--tag", TAG]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@contextmanager
def _busy_thread() -> Iterator[None]:
    """Keep a thread busy, as when the table's own thread reads a long journal for a recall."""
    done = threading.Event()

    def work() -> None:
        while not done.is_set():
            pass

    switch_threads_promptly()
    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
