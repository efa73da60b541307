"""The judge's own account of who owes a time charge that is taken in advance."""

from collections.abc import Callable, Iterable


class Periods:
    """Who has paid for time. It counts half periods, as newcomers pay only in the first half."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.lapse()

    def lapse(self) -> None:
        """End the period, so that everyone pays before the next hand."""
        self._settled: set[int] = set()  # the seats that have paid or been excused
        self._half_began: float | None = None
        self._half_lasts = 0.0
        self._second_half = False
        self._stopped = False

    @property
    def running(self) -> bool:
        return self._half_began is not None

    def near_a_change(self, margin: float) -> bool:
        """Whether a half has just begun by itself, or is about to end."""
        self._catch_up()
        if self._half_began is None or self._stopped:
            return False
        return not margin < self._now() - self._half_began < self._half_lasts - margin

    def _catch_up(self) -> None:
        while self._half_began is not None and not self._stopped:
            if self._now() < self._half_began + self._half_lasts:
                return
            self._half_began += self._half_lasts
            self._second_half = not self._second_half
            if not self._second_half:
                self._settled.clear()

    def owing(self, seats: Iterable[int]) -> list[int]:
        self._catch_up()
        return sorted(set(seats) - self._settled)

    def settle(self, seats: Iterable[int]) -> None:
        self._settled.update(seats)

    def collected(self, minutes: int) -> None:
        if not self.running:
            self._half_began, self._half_lasts = self._now(), minutes * 30

    def sat(self, seat: int) -> None:
        self._catch_up()
        self._settled.discard(seat)
        if self._second_half:
            self._settled.add(seat)

    def moved(self, seat: int, to: int) -> None:
        self._settled = {to if each == seat else each for each in self._settled - {to}}

    def stop(self) -> None:
        """Stop the period's clock, because the power is off or no dealer is signed in."""
        self._catch_up()
        self._stopped = True

    def resume(self) -> None:
        """Restart the clock, from the beginning of the half that was running."""
        if self._stopped and self.running:
            self._half_began = self._now()
        self._stopped = False
