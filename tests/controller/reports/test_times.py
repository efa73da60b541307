"""A time of day as people write it."""

from datetime import datetime

import pytest

from controller.reports.times import iso, spans_at
from firmware_bridge.errors import BadInput
from tests.controller.room.office.offices import in_rome  # noqa: F401

pytestmark = pytest.mark.usefixtures("in_rome")


def found(written, now="2024-03-15 00:10"):
    spans = spans_at(written, int(1000 * datetime.fromisoformat(now).timestamp()))
    return [(iso(span.since), (span.until - span.since) // 1000) for span in spans]


def test_every_way_to_write_a_time():
    for clock, ways in {
        "23:40:00": "2340|23:40|23.40|23 40|23h40|11:40 pm|1140p|11:40\u202fp.m.|２３：４０",
        "09:40:00": "940|0940|9:40| 9:40 AM |٩:٤٠",
        "18:00:00": "6pm|6.00PM|6 P.M.|18|18h|1800",
        "12:00:00": "12pm|noon|12",
        "00:30:00": "12:30am|030|0:30",
        "23:40:15": "23:40:15|234015|11:40:15 pm|23.40.15",
    }.items():
        expected = [(f"2024-03-14T{clock}+01:00", 1 if clock.endswith("15") else 60)]
        for written in ways.split("|"):
            assert found(written) == found(f"2024-03-14 {written}") == expected, written


def test_what_is_no_time():
    for written in "24:00", "2460", "13pm", "0am", "9:4", "9:40:60", "pm", "1234567", "6 pm sharp":
        with pytest.raises(BadInput, match="is not a time"):
            found(written)


def test_a_time_with_no_date_is_the_last_that_the_clock_showed():
    assert found("0:05") == [("2024-03-15T00:05:00+01:00", 60)]
    assert found("0:15") == [("2024-03-14T00:15:00+01:00", 60)]
    for now in "2024-03-31 03:10", "2024-03-31 09:00", "2024-04-01 01:00":  # it skipped 02:30
        assert found("2:30", now) == [("2024-03-30T02:30:00+01:00", 60)]
    twice = [at for at, _ in found("2:30", "2024-10-27 09:00")]
    assert twice == ["2024-10-27T02:30:00+02:00", "2024-10-27T02:30:00+01:00"]
