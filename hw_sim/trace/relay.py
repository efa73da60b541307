"""Carries a bench controller's trace events to the test, as lines on its standard output."""

import io
import json
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from math import inf
from typing import Any, TextIO

from firmware_bridge.clock import Clock
from hw_sim.trace.trace import Trace
from hw_sim.trace.traffic import Event

_MARK = "trace "
_EVERY = 0.05  # seconds


class Sender(io.TextIOBase):
    """Stands in for standard output, so that nothing printed lands inside a line of the trace.

    It writes from a thread of its own, so that a slow link never holds up a device.
    """

    def __init__(self, clock: Clock, out: TextIO) -> None:
        self._clock, self._out = clock, out
        self._unsent: deque[Event] = deque()
        self._printed = ""
        self._lock = threading.Lock()
        threading.Thread(target=self._keep_sending, name="trace", daemon=True).start()

    def note(self, what: str, value: Any) -> None:
        self._unsent.append((self._clock.now(), what, value))

    def write(self, text: str) -> int:
        with self._lock:
            self._printed += text
        return len(text)

    def flush(self) -> None:
        with self._lock, suppress(BrokenPipeError):
            lines, ended, self._printed = self._printed.rpartition("\n")
            self._out.write(lines + ended)
            if events := [self._unsent.popleft() for _ in range(len(self._unsent))]:
                batch = json.dumps(events)
                self._out.write(f"{_MARK}{self._clock.now()} {batch}\n")
            self._out.flush()

    def _keep_sending(self) -> None:
        while True:
            self._clock.sleep(_EVERY)
            self.flush()


def heard(lines: Iterable[str], clock: Clock, trace: Trace | None) -> Iterator[str]:
    """Yield the controller's ordinary output. When that ends, add its events to the trace."""
    batches = []  # parsed at the end, so as not to hold up the simulated devices
    behind = inf  # how far the controller's clock is behind ours, by the quickest line
    for line in lines:
        if not line.startswith(_MARK):
            yield line
        elif line.endswith("\n"):
            sent, _, batch = line.removeprefix(_MARK).partition(" ")
            behind = min(behind, clock.now() - float(sent))
            batches.append(batch)
    if trace:
        for at, what, value in chain.from_iterable(map(json.loads, batches)):
            trace.add(at + behind, what, value)
