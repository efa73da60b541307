"""A report in a terminal of 80 columns."""

from io import StringIO

from rich.console import Console

from controller.reports.sections import Money, Section
from controller.reports.sheets import print_terminal


def test_no_word_date_or_sum_is_broken_however_many_columns_there_are():
    row = ("2027-01-01 09:00", "Straight flush", Money(123_456_78, "USD")) * 4
    section = Section("wide", "Wide", ("Mistakes", "Jackpot", "Amount") * 4, [row])
    print_terminal([section], Console(file=(out := StringIO()), width=80))
    words = out.getvalue().split()
    for whole in "Mistakes", "Jackpot", "2027-01-01", "Straight", "$123,456.78":
        assert words.count(whole) == 4
