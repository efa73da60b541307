"""Asks for the date and time while the table's clock is in doubt, and journals every jump."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from math import inf

from controller.journal.audit import moment
from controller.journal.errors import Damaged, DiskTrouble
from controller.rules.words import Refusal, Words, say
from controller.runtime.keys import Task
from controller.runtime.recorder import Recorder
from controller.runtime.wall_clock import STEP, Stepped, WallClock
from controller.table import facts
from controller.table.commands.base import Stamp
from controller.table.commands.shift import Record, chips_to_move
from controller.table.dealer_view import Ask
from controller.table.view import Step

YEARS = range(2025, 2100)
LONG_OFF = 14 * 86_400  # seconds; a table is seldom off for longer, so the date may be mis-keyed

# No default is offered, since a dealer would agree to it without looking.
_ASKS = (
    Ask("day", "number", say("Day of the month")),
    Ask("month", "number", say("Month, 1 to 12")),
    Ask("year", "number", say("Year")),
    Ask("time", "time", say("Time, from 00:00 to 23:59")),
)
_BEFORE_A_HAND = ("verify_deck", "seat_players", "time_charge", "load")


class TimeKeying:
    def __init__(self, recorder: Recorder, clock: WallClock) -> None:
        self._recorder, self._clock = recorder, clock
        self._questioned = -inf  # an unlikely time, which stands if it is keyed again
        self._keyed: tuple[int, Words] | None = None  # the last hand when keyed, and the notice
        with suppress(Damaged, DiskTrouble), recorder.journal.reading() as reader:
            if not recorder.damage and (last := reader.unchecked(reader.length())):
                clock.start_after(last.at / 1000)

    def follow(self) -> None:
        if not self._recorder.halted and (stepped := self._clock.look()):
            self._recorder.record(Record((_noted(stepped, None),)))

    def step(self, step: Step) -> Step:
        """The table's step, or a request for the time if a hand would begin on a doubtful clock."""
        shift = self._recorder.table.shift
        if step.kind not in _BEFORE_A_HAND:
            return step
        if self._clock.in_doubt:
            return Step("set_time", say("Key the date and time"), chips_to_move(shift))
        if self._keyed and self._keyed[0] == shift.hands:
            return step._replace(details=(*step.details, self._keyed[1]))
        return step

    def tasks(self, step: Step) -> Iterator[Task]:
        label = say("Date and time")
        if step.kind == "set_time":
            yield Task("set_time", "next", label, self._key, _ASKS)
        elif self._clock.was_keyed and step.kind in _BEFORE_A_HAND:
            yield Task("set_time", "floor", label, self._key, _ASKS, needs="floor")

    def _key(self, day: int, month: int, year: int, time: str, stamp: Stamp | None = None) -> None:
        at = _instant(day, month, year, time)
        unlikely = not -2 * STEP < at - self._clock.now() < LONG_OFF
        if unlikely and abs(at - self._questioned) > 5 * STEP:
            self._questioned = at
            words = say("Is it really {when}? Check it, and enter it again", when=_spelt(at))
            raise Refusal(words, about="day")
        shift = self._recorder.table.shift
        stepped = self._clock.key(at)
        self._keyed = shift.hands, say("The clock was set to {when}", when=_spelt(stepped.after))
        self._recorder.record(Record((_noted(stepped, stamp.by if stamp else shift.dealer),)))


def _instant(day: int, month: int, year: int, time: str) -> float:
    """The middle of the keyed minute, in this machine's time zone."""
    year += 2000 * (year < 100)
    if year not in YEARS:
        raise Refusal(say("That cannot be the year"), about="year")
    try:
        hour, minute = map(int, time.split(":"))
        return datetime(year, month, day, hour, minute, 30).timestamp()
    except (ValueError, OverflowError):
        about = "day" if 1 <= month <= 12 else "month"
        raise Refusal(say("There is no such date"), about=about) from None


def _spelt(at: float) -> str:
    return f"{moment(int(1000 * at)):%Y-%m-%d %H:%M}"


def _noted(stepped: Stepped, by: str | None) -> facts.Noted:
    return facts.Noted("clock", by, f"From {_spelt(stepped.before)} to {_spelt(stepped.after)}")
