"""How much of the time between a journal's entries was play."""

from controller.journal.entries import CLOCK_RAN, Row

BREAK = 600_000  # milliseconds; a longer silence is a break or a clock's jump, and is not play


class Stopwatch:
    def __init__(self, previous: int = 0) -> None:
        self.previous = previous  # the time of the last entry that was timed

    def play_before(self, row: Row, restarted: bool) -> int:
        """The milliseconds of play between the previous row and this one. Call it on each row."""
        if row.kind == CLOCK_RAN:  # a tournament's clock runs through a break as well
            return 0
        gap, self.previous = row.at - self.previous, row.at
        return gap if 0 < gap <= BREAK and not restarted else 0
