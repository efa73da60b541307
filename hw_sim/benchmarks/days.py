"""Whether the questions about one day cost more as a table's journal grows."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from controller.journal.audit import snapshot
from controller.reports.export import export
from controller.reports.hands import hands
from controller.reports.report import report
from controller.reports.times import Span
from hw_sim.benchmarks.measure import Measure


def measures(short: Path, long: Path, day: int, scale: float) -> Iterator[Measure]:
    """Time each question on both journals in turn, over `day` milliseconds from their middles."""
    (few, early), (many, late) = (_middle(data, day) for data in (short, long))
    for name, question in _QUESTIONS.items():
        rounds = range(5 if scale == 1 else 1)
        pairs = [(_cost(question, short, early), _cost(question, long, late)) for _ in rounds]
        young, old = map(median, zip(*pairs, strict=True))
        yield Measure(f"{name} of one day, at {many:,} hands", old, young, "ms", f"at {few:,}", 1.5)


def _middle(data: Path, day: int) -> tuple[int, Span]:
    """A journal's count of hands, and a span of `day` that begins at its middle hand."""
    with snapshot(data) as reader:
        count = reader.checkpoint().hand or 0
        record = reader.hand(count // 2 + 1)
    assert record
    return count, Span(record.began, record.began + day)


def _cost(question: Callable[[Path, Span], object], data: Path, span: Span) -> float:
    """The processor time that a question takes, in milliseconds."""
    began = time.process_time()
    if not question(data, span):
        raise RuntimeError("the day that was timed has no hand")
    return 1000 * (time.process_time() - began)


def _report(data: Path, span: Span) -> object:
    summary, *_ = report(data, span)
    return summary.rows[0][summary.columns.index("Hands")]


def _hands(data: Path, span: Span) -> object:
    with snapshot(data) as reader:
        return list(hands(reader, span))


def _export(data: Path, span: Span) -> object:
    played, _ = export(data, data / "day.phhs", span)
    return played


_QUESTIONS = {"a report": _report, "`hands`": _hands, "`export`": _export}
