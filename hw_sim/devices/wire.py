"""The two ways to reach a simulated serial chip: in memory, and through a real port."""

import os
import select
import termios
import threading
import time
import tty
from contextlib import suppress
from pathlib import Path

import serial

from firmware_bridge.errors import BadInput, DeviceFault
from hw_sim.clock import SimClock
from hw_sim.devices.chip import TICK, SerialChip

SERVER_THREAD = "simulated reader"


class MemoryLine:
    """A serial line in simulated time."""

    def __init__(self, chip: SerialChip, clock: SimClock) -> None:
        self._chip = chip
        self._clock = clock
        self._settings: tuple[int, int] | None = None
        self._unasked = chip.speaks_unasked
        self._tick = 0.0  # when a chip that speaks unasked next has its turn

    def open(self, baud: int, stop_bits: int) -> None:
        if self._settings is None:
            self._tick = self._clock.now()
        self._settings = baud, stop_bits
        self._check()
        if "second-process" in self._chip.faults:
            self.close()
            raise DeviceFault("reader", "busy", "Another program holds the simulated port.")

    def write(self, data: bytes) -> None:
        chip = self._chip
        if chip.faults or self._settings is None:
            self._check()
        if self._settings == (chip.baud, chip.STOP_BITS):
            chip.receive(data, self._clock.now())

    def read(self, timeout: float) -> bytes:
        chip, clock = self._chip, self._clock
        if chip.faults or self._settings is None:
            self._check()
        deadline = clock.now() + timeout
        if self._unasked:
            return self._listen(deadline)
        if not chip.output:
            chip.advance(clock.now())
        if chip.output and chip.output[0][0] <= deadline:
            at, data = chip.output.popleft()
            clock.sleep_until(at)
            return data
        clock.sleep_until(deadline)
        return b""

    def _listen(self, deadline: float) -> bytes:
        """Read from a chip that speaks unasked. The port keeps what it said between reads."""
        chip, clock, output = self._chip, self._clock, self._chip.output
        while True:
            while self._tick <= clock.now():
                if not chip.deaf and not (output and output[-1][0] > self._tick):
                    chip.advance(self._tick)
                self._tick += TICK
            data = b""
            while output and output[0][0] <= clock.now():
                data += output.popleft()[1]
            if data or clock.now() >= deadline:
                return data
            clock.sleep_until(min(self._tick, deadline, output[0][0] if output else deadline))

    def close(self) -> None:
        self._settings = None

    def _check(self) -> None:
        if "unplugged" in self._chip.faults:
            self._chip.reset()
            self.close()
        if self._settings is None:
            raise DeviceFault("reader", "missing", "The simulated reader is unplugged.")


def open_port(port: str, baud: int, stop_bits: int = 1) -> serial.Serial:
    try:
        return serial.Serial(port, baud, stopbits=stop_bits, exclusive=True)
    except serial.SerialException:
        advice = "Check its name, its permissions, and that no other program holds it."
        raise BadInput(f"Cannot open {port} as a serial port. {advice}") from None


class PortServer:
    """Serves a chip in real time, on a new pseudo-terminal or on an open serial port.

    `link` is kept pointing at the pseudo-terminal, as udev would, when that changes its name.
    """

    def __init__(self, chip: SerialChip, *, link: Path | None = None, fd: int | None = None):
        self.port = ""
        self.plugged = True
        self._chip = chip
        self._link = link
        self._real = fd is not None
        self._fds = [] if fd is None else [fd]
        self._stopping = False
        if fd is None:
            self._plug()
        self._thread = threading.Thread(target=self._serve, name=SERVER_THREAD, daemon=True)
        self._thread.start()

    def wait(self) -> None:
        """Block until the port fails."""
        self._thread.join()

    def close(self) -> None:
        self._stopping = True
        self._thread.join()
        if not self._real:
            self._unplug()

    def _plug(self) -> None:
        # The far end stays open here too, or reads would fail between clients.
        old, taken = self.port, []
        while self.port == old:
            taken += self._fds
            self._fds = list(os.openpty())
            self.port = os.ttyname(self._fds[1])
        for fd in taken:
            os.close(fd)
        tty.setraw(self._fds[1])
        os.set_blocking(self._fds[0], False)
        if self._link:
            self._link.symlink_to(self.port)

    def _unplug(self) -> None:
        if self._link:
            self._link.unlink(missing_ok=True)
        while self._fds:
            os.close(self._fds.pop())
        self._chip.reset()

    def _serve(self) -> None:
        chip = self._chip
        while not self._stopping:
            if not self._real and ("unplugged" in chip.faults) == self.plugged:
                self._unplug() if self.plugged else self._plug()
                self.plugged = not self.plugged
            try:
                self._exchange() if self._fds else time.sleep(0.02)
            except (IndexError, BlockingIOError):
                continue  # the power was cut in mid-reply, or nobody reads
            except OSError:
                return

    def _exchange(self) -> None:
        chip, fd = self._chip, self._fds[0]
        idle = TICK if chip.speaks_unasked else 0.02
        wait = chip.output[0][0] - time.monotonic() if chip.output else idle
        if select.select([fd], [], [], max(wait, 0))[0]:
            data = os.read(fd, 4096)
            if not data:
                raise OSError
            if self._real or self._settings_match():
                # On a real port the bytes have already taken their time.
                chip.receive(data, time.monotonic() - self._real * len(data) * chip.byte_time)
        elif not chip.output and not chip.deaf:
            chip.advance(time.monotonic())
        while chip.output and chip.output[0][0] <= time.monotonic():
            os.write(fd, chip.output.popleft()[1])

    def _settings_match(self) -> bool:
        """Whether the host's baud rate and stop bits are ones that the chip can understand."""
        with suppress(termios.error):
            _, _, control, _, _, speed, _ = termios.tcgetattr(self._fds[1])
            speeds = {getattr(termios, f"B{b}", None) for b in self._chip.bauds}
            return speed in speeds and (self._chip.STOP_BITS == 1 or bool(control & termios.CSTOPB))
        return False
