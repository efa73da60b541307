"""Simulated time."""

import heapq
from collections.abc import Callable
from itertools import count
from math import inf


class SimClock:
    """A clock that moves only when someone sleeps, and runs the calls that fall due on the way."""

    def __init__(self) -> None:
        self._now = 0.0
        self._calls: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()

    def now(self) -> float:
        return self._now

    def sleep(self, seconds: float) -> None:
        self.sleep_until(self._now + seconds)

    def sleep_until(self, moment: float) -> None:
        calls = self._calls
        while calls and calls[0][0] <= moment:
            at, _, call = heapq.heappop(calls)
            if at > self._now:
                self._now = at
            call()
        if moment > self._now:
            self._now = moment

    def call_at(self, moment: float, call: Callable[[], None]) -> None:
        heapq.heappush(self._calls, (moment, next(self._order), call))

    def call_later(self, seconds: float, call: Callable[[], None]) -> None:
        self.call_at(self._now + seconds, call)

    @property
    def next_call(self) -> float:
        return self._calls[0][0] if self._calls else inf
