"""Record a reader's wire traffic, and play it back through the driver.

A recording names every card that was read, so this belongs to the test kit and never to a table.
The file is JSON lines: a header, then `[seconds, what, value]` for each thing that happened.
"""

import json
import os
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from controller.settings.tomlfile import faults_in
from firmware_bridge.clock import Clock
from firmware_bridge.errors import BadInput, DeviceFault, DoorcardError, Trouble
from firmware_bridge.readers.kinds import READER_KINDS, ReaderSettings, make_driver, reader_settings
from firmware_bridge.readers.line import Line
from firmware_bridge.readers.pipe import Pipe
from hw_sim.clock import SimClock
from hw_sim.trace import traffic
from hw_sim.trace.taps import TappedReader, TappedTransport
from hw_sim.twins import chip_class

VERSION = 1
Outcome = list[str] | Trouble | None  # the tags seen, a fault, or None for a good `open`


class Recorder(TappedReader):
    """A reader's usual driver, with everything that passes its transport written to a new file."""

    def __init__(
        self, reader: str | ReaderSettings, transport: Line | Pipe, clock: Clock, path: Path
    ) -> None:
        settings = reader_settings(reader)
        self._clock = clock
        self._start = clock.now()
        self._path = path
        self._lines = [json.dumps(_header(settings))]
        driver = make_driver(settings, TappedTransport(transport, self._keep), clock)
        super().__init__(driver, self._keep)
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))

    def _keep(self, what: str, value: object) -> None:
        at = round(self._clock.now() - self._start, 6)
        self._lines.append(json.dumps([at, what, None if what == "opened" else value]))
        if what == "outcome":  # write between calls, so the disk cannot delay the wire
            with self._path.open("a", encoding="utf-8") as file:
                file.writelines(line + "\n" for line in self._lines)
            self._lines.clear()


def _header(settings: ReaderSettings) -> dict[str, Any]:
    """The file's first line, with any plug-in settings, which may change what the driver sends."""
    keys = READER_KINDS.load(settings.kind).kind.settings.model_fields
    own = settings.model_dump(mode="json", include=keys.keys() - ReaderSettings.model_fields.keys())
    return {"version": VERSION, "reader": settings.kind} | ({"settings": own} if own else {})


class Diverged(DoorcardError):
    """The driver no longer sends what it sent then, so the recorded replies do not apply."""


@dataclass(frozen=True, slots=True)
class Call:
    at: float
    name: str  # "open" or "look"
    then: Outcome = field(repr=False)
    now: Outcome = field(repr=False)


def play_back(path: Path) -> list[Call]:
    """Make the recorded calls on today's driver, giving it the recorded replies."""
    settings, events = _load(path)
    clock = SimClock()
    wire = _Playback(clock)
    driver = make_driver(settings, wire, clock)
    calls, name, began = [], "", 0.0
    for at, what, value in events:
        if what in ("open", "look"):
            name, began = what, at
        elif what != "outcome":
            wire.events.append((at, what, value))
        else:
            clock.sleep_until(began)
            try:
                now: Outcome = getattr(driver, name)()
            except DeviceFault as fault:
                now = fault.trouble
            calls.append(Call(began, name, value, now))
    return calls


def decoded(path: Path) -> list[traffic.Call]:
    """The recorded calls, each with its frames."""
    settings, events = _load(path)
    return traffic.calls_in(events, chip_class(settings.kind).DECODER())


class _Playback:
    def __init__(self, clock: SimClock) -> None:
        self.events: deque[tuple[float, str, Any]] = deque()
        self._clock = clock
        self._unread = b""

    def open(self, *settings: int) -> None:
        self._expect("opened", None)

    def write(self, data: bytes) -> None:
        self._expect("sent", data.hex())

    def read(self, timeout: float) -> bytes:
        if self._unread:
            data, self._unread = self._unread, b""
            return data
        if self.events and self.events[0][1] in ("received", "failed"):
            return self._next()[1]
        self._clock.sleep(timeout)
        return b""

    def close(self) -> None:
        self._unread = b""

    def _expect(self, what: str, value: str | None) -> None:
        while self.events and self.events[0][1] == "received":
            self._unread += self._next()[1]
        if not self.events or self._next() != (what, bytes.fromhex(value or "")):
            at = self._clock.now()
            raise Diverged(f"At {at:.3f} s the driver departs from the recording. Record it again.")

    def _next(self) -> tuple[str, bytes]:
        at, what, value = self.events.popleft()
        self._clock.sleep_until(at)
        if what == "failed":
            raise DeviceFault("reader", value, "The port failed here when it was recorded.")
        return what, bytes.fromhex(value or "")


def _load(path: Path) -> tuple[ReaderSettings, list[tuple[float, str, Any]]]:
    try:
        header, *rows = map(json.loads, path.read_text(encoding="utf-8-sig").strip().splitlines())
        if header["version"] != VERSION:
            raise BadInput(f"{path} was recorded by another version of Doorcard.")
        events = [(float(at), what, value) for at, what, value in rows]
        for _, what, value in events:
            if what == "failed":
                get_args(Trouble).index(value)
            elif what == "outcome":
                traffic.spell(value).encode()
            elif what in ("sent", "received"):
                bytes.fromhex(value)
            elif value is not None:
                raise ValueError
        with faults_in(f"{path}: "):
            return reader_settings(header["reader"], **header.get("settings", {})), events
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    raise BadInput(f"{path} is not a whole recording of a reader.")
