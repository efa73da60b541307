"""Protects the table from a driver that raises an unexpected error or hangs.

Each call runs on the driver's own thread. A call that does not return in time is abandoned together
with its driver, and the next call makes a new driver.
"""

import ctypes
import logging
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Generic, Protocol, TypeVar, get_args

from firmware_bridge.errors import Device, DeviceFault, Trouble
from firmware_bridge.plugins import Plugin

log = logging.getLogger("doorcard")

# Time limits, in seconds. A repair is two closes and an open, and must end before the table decides
# that the reader's thread has hung.
TO_OPEN, TO_WORK, TO_CLOSE = 5.0, 2.0, 1.0
MOST_STUCK = 3  # with this many abandoned drivers still running, no more are made


class Closable(Protocol):
    def close(self) -> None: ...


T = TypeVar("T")
DriverT = TypeVar("DriverT", bound=Closable)


class Hung(BaseException):
    """Raised inside a call that has been abandoned. `except Exception` does not catch it."""


class BrokenContract(Exception):
    """A driver broke its interface. The text is ours, and quotes nothing of the driver's."""


class Worker:
    """A thread that makes one call after another."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self.thread = threading.Thread(target=self._serve, name="driver", daemon=True)
        self.thread.start()

    def run(self, call: Callable[[], T], seconds: float) -> T:
        """Return the result of `call`. Raises Raised if it raises, and Hung if it is too slow."""
        outcome: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()

        def attempt() -> None:
            try:
                outcome.put((call(), None))
            except BaseException as error:
                outcome.put((None, error))

        self._calls.put(attempt)
        try:
            result, error = outcome.get(timeout=seconds)
        except Empty:
            self._interrupt()
            raise Hung from None
        if error is not None:
            raise Raised(error)
        return result  # type: ignore[no-any-return]

    def end(self) -> None:
        self._calls.put(None)

    def _interrupt(self) -> None:
        # An endless loop would compete for the interpreter for ever, and slow the beam's thread.
        # Raising Hung ends a loop in Python at once, and a call blocked in C when it returns.
        thread = ctypes.c_ulong(self.thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Hung))

    def _serve(self) -> None:
        with suppress(Hung):
            while call := self._calls.get():
                call()


class Raised(Exception):
    """Carries what a driver raised, so that its KeyboardInterrupt is not taken for a person's."""

    def __init__(self, error: BaseException) -> None:
        self.error = error


class Guard(Generic[DriverT]):
    """Runs a driver so that `call` raises only DeviceFault, and `close` raises nothing."""

    def __init__(
        self,
        device: Device,
        plugin: Plugin[Any],
        make: Callable[[], DriverT],
        worker: Callable[[], Worker] = Worker,
    ) -> None:
        self._device, self._plugin, self._make, self._new_worker = device, plugin, make, worker
        self._driver: DriverT | None = None
        self._worker: Worker | None = None
        self._stuck: list[threading.Thread] = []
        self._logged: set[str] = set()

    def call(self, use: Callable[[DriverT], T], seconds: float) -> T:
        if self._driver is None:
            self._stuck = [thread for thread in self._stuck if thread.is_alive()]
            if len(self._stuck) >= MOST_STUCK:
                raise self._failure("hangs again and again")
            self._driver = self._run(self._make, TO_OPEN)
        driver = self._driver
        return self._run(lambda: use(driver), seconds)

    def close(self) -> None:
        if self._driver is not None:
            with suppress(DeviceFault):
                self.call(lambda driver: driver.close(), TO_CLOSE)
        if self._worker:
            self._worker.end()
            self._worker = None

    def _run(self, call: Callable[[], T], seconds: float) -> T:
        worker = self._worker = self._worker or self._new_worker()
        try:
            return worker.run(call, seconds)
        except Raised as raised:
            fault = self._fault_for(raised.error, seconds)
        except Hung as hung:
            self._give_up(worker)
            fault = self._fault_for(hung, seconds)
        raise fault  # outside `except`, so that the driver's exception is not its context

    def _give_up(self, worker: Worker) -> None:
        driver, self._driver, self._worker = self._driver, None, None
        worker.end()
        self._stuck.append(worker.thread)
        if driver is not None:  # closing frees the port, and may end the driver's wait
            closer = self._new_worker()
            with suppress(Raised, Hung):
                closer.run(lambda: driver.close(), TO_CLOSE)
            closer.end()

    def _fault_for(self, error: BaseException, seconds: float) -> DeviceFault:
        if isinstance(error, DeviceFault) and getattr(error, "trouble", 0) in get_args(Trouble):
            remedy = " ".join(text for text in error.args if type(text) is str)
            return DeviceFault(self._device, error.trouble, remedy)
        if isinstance(error, Hung):
            return self._failure(f"did not return within {seconds:g} s")
        if isinstance(error, BrokenContract):
            return self._failure(str(error))
        # The error's text could quote a tag, so only its type and place are reported.
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{place.filename}, line {place.lineno}"
        return self._failure(f"raised {type(error).__name__} in {where}")

    def _failure(self, what: str) -> DeviceFault:
        text = f"The driver of {self._plugin} {what}. Report this to its makers."
        if text not in self._logged:
            self._logged.add(text)
            log.warning("%s", text)
        return DeviceFault(self._device, "driver", text)
