"""Writes a report to a terminal, as CSV or as JSON. What people typed stays text in each."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from controller.reports.english import NOT_KEPT, Plain
from controller.reports.export import printable
from controller.reports.phh_actions import units
from controller.reports.sections import ONLY_WITH_ROWS, Cell, Money, Named, Section, Shown

LATEST = 12  # rows of a log that a terminal shows
LONGEST_WORD = 16  # letters; a longer one may be broken to fit a terminal
CSV_ENCODING = "utf-8-sig"  # without the byte-order mark, Excel garbles names that are not ASCII
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def spelt(cell: Cell) -> str:
    if isinstance(cell, Money):
        return Plain(cell.currency).money(cell.cents)
    if isinstance(cell, Named | Shown):
        return printable(cell.words)
    if isinstance(cell, int | float):
        return f"{cell:,}"
    return printable(cell or "")


def numeric(section: Section) -> list[bool]:
    """Which columns hold numbers, and so are aligned right."""
    columns = zip(*section.rows, strict=True)
    return [any(isinstance(cell, int | float | Money) for cell in column) for column in columns]


def print_terminal(sections: Sequence[Section], console: Console) -> None:
    for section in sections:
        if not section.rows and section.key in ONLY_WITH_ROWS:
            continue
        if not section.rows:
            console.print(Text.assemble((section.title, "bold"), ": none\n"))
            continue
        rows = section.rows[-LATEST:] if section.log else section.rows
        more = f" (the latest {len(rows)} of {len(section.rows):,}; --csv has all)"
        console.print(Text.assemble((section.title, "bold"), more * (rows != section.rows)))
        # These are too wide for columns, and a journal's head must not wrap.
        if section.key in ("summary", "shifts", "bad_beats"):
            for row in rows:
                table = Table("", "", box=None, show_header=False)
                for name, cell in zip(section.columns, row, strict=True):
                    table.add_row(name, Text(spelt(cell)))
                console.print(table, "")
            continue
        _print_columns(section, rows, console)


def _print_columns(section: Section, rows: Sequence[Sequence[Cell]], console: Console) -> None:
    """A line may run past the console's edge, rather than break a word, a date or a sum in two."""
    texts = [[spelt(cell) for cell in row] for row in rows]
    words = (" ".join(column).split() for column in zip(section.columns, *texts, strict=True))
    widths = [min(max(map(len, each)), LONGEST_WORD) for each in words]
    least = sum(widths) + 2 * len(widths) - 1  # with the spaces between them
    crowded = least > console.width
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, 0, 0, 1),
        width=least if crowded else None,
    )
    for name, right, width in zip(section.columns, numeric(section), widths, strict=True):
        table.add_column(
            name.replace(" ", "\n", 1),
            justify="right" if right else "left",
            overflow="fold",
            min_width=width,
            width=width if crowded else None,
        )
    for row in texts:
        table.add_row(*map(Text, row))
    console.print(table, "", crop=False)


def json_lines(sections: Sequence[Section]) -> Iterator[str]:
    for section in sections:
        keys, rows = _raw_rows(section, not_kept=None)
        for row in rows:
            fields = {"section": section.key, **dict(zip(keys, row, strict=True))}
            yield json.dumps(fields, default=float)


def write_csv(sections: Sequence[Section], file: TextIO) -> None:
    """The tables one under another. The first cell of each line names its table."""
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    for section in sections:
        keys, rows = _raw_rows(section, not_kept=NOT_KEPT)  # an empty cell would pass for 0
        writer.writerow(["section", *keys])
        writer.writerows([section.key, *map(_escape_formula, row)] for row in rows)
        writer.writerow([])


def _escape_formula(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return "'" * bool(FORMULA.match(text := printable(cell))) + text


def _raw_rows(section: Section, not_kept: str | None) -> tuple[list[str], list[list[object]]]:
    """A section's keys and raw values, with extra columns for the currency and for codes' words."""
    keys = [re.sub("[ -]", "_", name.lower()) for name in section.columns]
    rows: list[list[object]] = []
    added: list[str] = []
    for row in section.rows:
        currency = [cell.currency for cell in row if isinstance(cell, Money)][:1]
        words = [cell.words for cell in row if isinstance(cell, Named)]
        rows.append([*(_value(cell, not_kept) for cell in row), *currency, *words])
        added = ["currency"] * len(currency) + ["words"] * len(words)
    return keys + added, rows


def _value(cell: Cell, not_kept: str | None) -> object:
    if isinstance(cell, Money):
        return not_kept if cell.cents is None else units(cell.cents)
    if isinstance(cell, Shown):
        return cell.words
    return cell.code if isinstance(cell, Named) else cell
