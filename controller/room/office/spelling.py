"""Formats times, money and games for the office page, in English and this machine's zone."""

import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from controller.display.wire import language
from controller.journal.audit import END_OF_TIME
from controller.reports.english import NOT_KEPT
from controller.table.terms import CHIPS

_EPOCH = datetime.fromtimestamp(0, UTC)
_MILLISECOND = timedelta(milliseconds=1)


def money(amount: Decimal | None, currency: str) -> str:
    """`amount` is in the currency's units, as the room's views give it."""
    return NOT_KEPT if amount is None else language("en", currency).money(int(amount * 100))


def stakes(small_bet: Decimal, big_bet: Decimal, currency: str, spread_limit: bool) -> str:
    """Stakes such as $4/$8. Long ones show the currency only once."""
    small, between = money(small_bet, currency), "-" if spread_limit else "/"
    return f"{small}{between}{money(big_bet, currency if len(small) < 7 else CHIPS)}"


def lasting(time: timedelta) -> str:
    seconds = max(0, int(time.total_seconds()))
    hours, minutes = divmod(seconds // 60, 60)
    if hours >= 48:
        return f"{hours // 24} days"
    if hours:
        return f"{hours} h {minutes:02}"
    return f"{minutes} min" if minutes else f"{seconds} s"


def stopwatch(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(max(0, int(seconds)), 60))


def clock(at: datetime, form: str = "%H:%M:%S") -> str:
    """A local time, with the zone's name if the clocks go back and show that time twice."""
    local = datetime.fromtimestamp(at.timestamp())
    twice = local.replace(fold=0).timestamp() < local.replace(fold=1).timestamp()
    return at.astimezone().strftime(f"{form} %Z" if twice else form)


def day(at: datetime) -> str:
    return f"{at.astimezone():%-d %b %Y}"


def in_full(at: datetime) -> str:
    return f"{day(at)}, {clock(at)}"


def moment(milliseconds: int) -> datetime:
    return _EPOCH + min(max(milliseconds, 0), END_OF_TIME) * _MILLISECOND


def milliseconds(at: datetime) -> int:
    return round((at - _EPOCH) / _MILLISECOND)


def by_number(name: str) -> list[str | int]:
    """Sorts Table 2 before Table 10."""
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]
