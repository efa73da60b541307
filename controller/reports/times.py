"""Parses and formats times. A time without an offset is in this machine's zone."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from controller.journal.audit import moment
from firmware_bridge.errors import BadInput

_CLOCK = r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?"
# As in 2340, 9.40, 23h40, 23:40:15, 6pm and 11:40 p.m.
_AS_PEOPLE_WRITE = re.compile(
    r"(?P<hour>\d\d??) ?(?:[:.H]? ?(?P<minute>\d\d)(?:[:.]?(?P<second>\d\d))?|H)?"
    r" ?(?:(?P<half>[AP])\.? ?(?:M\.?)?)?"
)
_DAY = timedelta(days=1)
_FOR_EVER = 10**15


class Span(NamedTuple):
    """A period in milliseconds since 1970. It includes `since` and excludes `until`."""

    since: int = -_FOR_EVER
    until: int = _FOR_EVER

    def holds(self, at: int) -> bool:
        return self.since <= at < self.until


ALWAYS = Span()


def iso(at: int) -> str:
    return moment(at).astimezone().isoformat()


def when(at: int) -> str:
    return str(moment(at))


def clock(at: int) -> str:
    return f"{moment(at):%H:%M:%S}"


def span(since: str | None, until: str | None, now: int) -> Span:
    """The span that --since and --until name. A date includes its whole day.

    A bare time of day means its latest occurrence or, for `until`, the next after `since`. When the
    clocks go back and show a time twice, the first is meant, so that days never overlap.
    """
    first, last = ALWAYS
    if since is not None:
        first = _instant(_on_its_day(_parse(since), now))
    if until is not None:
        given = _parse(until)
        if isinstance(given, time) and since is not None:
            end = _next_after(given, first)
        else:
            end = _on_its_day(given, now)
        last = _instant(end, _DAY if type(given) is date else timedelta())
    if first >= last:
        raise BadInput("--since must be earlier than --until.")
    return Span(first, last)


def spans_at(written: str, now: int) -> list[Span]:
    """The day, minute or second that was written: two spans if the clocks showed it twice."""
    written = _tidied(written)
    given = _parse(written)
    start = _on_its_day(given, now)
    if type(given) is date:
        return [Span(_instant(start), _instant(start, _DAY))]
    length = 1000 if re.search(r"\d:\d\d:\d\d", written) else 60_000
    first, second = _instant(start), _instant(start.replace(fold=1))
    return [Span(at, at + length) for at in ([first, second] if second > first else [first])]


def _tidied(written: str) -> str:
    """Rewrite a time of day as 23:40 or 23:40:15, after any date. Other text is left as it is."""
    text = " ".join(unicodedata.normalize("NFKC", written).upper().split())
    text = text.replace("NOON", "12:00").replace("MIDNIGHT", "0:00")
    day, rest = (text[:11], text[11:]) if re.match(r"\d{4}-\d\d-\d\d ", text) else ("", text)
    if not (found := _AS_PEOPLE_WRITE.fullmatch(rest)):
        return written
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"]:
        if not 1 <= hour <= 12:
            return written
        hour = hour % 12 + 12 * (found["half"] == "P")
    if hour > 23 or max(minute, second) > 59:
        return written
    return f"{day}{hour:02}:{minute:02}" + (f":{second:02}" if found["second"] else "")


def _parse(written: str) -> datetime | date | time:
    text = written.strip().upper()
    if found := re.fullmatch(_CLOCK, text):
        return time(int(found[1]), int(found[2]), int(found[3] or 0))
    with suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d").date()
    with suppress(ValueError):
        if re.match(r"\d{4}-\d\d-\d\d[ T]", text):
            return datetime.fromisoformat(re.sub(r"[ T](\d:)", r"T0\1", text))
    raise BadInput(
        f"{written[:60]!r} is not a time. Write 21:40, 2027-03-14, or '2027-03-14 21:40',"
        " with seconds or an offset such as +01:00 if need be."
    )


def _on_its_day(given: datetime | date | time, now: int) -> datetime:
    if isinstance(given, datetime):
        return given
    if isinstance(given, date):
        return datetime.combine(given, time())
    today = datetime.combine(moment(now), given).replace(fold=0)
    last = today if _instant(today) <= now else today - _DAY
    skipped = _instant(last.replace(fold=1)) < _instant(last)  # as the clocks went forward
    return last - _DAY if skipped else last


def _next_after(given: time, at: int) -> datetime:
    same_day = datetime.combine(moment(at), given)
    return same_day if _instant(same_day) > at else same_day + _DAY


def _instant(when: datetime, later: timedelta = timedelta()) -> int:
    """Milliseconds since 1970. `later` is added by the calendar: a day may be 23 or 25 hours."""
    if not 1969 <= when.year < 9999:  # west of Greenwich, a clock that was never set shows 1969
        return -_FOR_EVER if when.year < 1969 else _FOR_EVER
    return round((when + later if later else when).timestamp() * 1000)
