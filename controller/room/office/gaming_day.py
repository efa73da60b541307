"""A gaming day: from a stated hour to the same hour of the next day, by this machine's zone."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple, Self

from controller.reports.times import Span

DAY, HOUR = timedelta(days=1), timedelta(hours=1)


class GamingDay(NamedTuple):
    """A day, named by the date on which it starts. It has 23 or 25 hours if the clocks change."""

    date: date
    starts: time

    @classmethod
    def at(cls, moment: datetime, starts: time) -> Self:
        today = cls(moment.astimezone().date(), starts)
        return today if today.since <= moment else today.later(-1)

    def later(self, days: int) -> Self:
        return self._replace(date=self.date + days * DAY)

    @property
    def since(self) -> datetime:
        """The day's start, as `journal report --since` would read that date and time."""
        return datetime.fromtimestamp(datetime.combine(self.date, self.starts).timestamp(), UTC)

    @property
    def until(self) -> datetime:
        return self.later(1).since

    @property
    def span(self) -> Span:
        return Span(round(self.since.timestamp() * 1000), round(self.until.timestamp() * 1000))
