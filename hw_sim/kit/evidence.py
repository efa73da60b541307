"""One test's trace, and what pytest says of that test. Only `--table-trace` loads this."""

import re
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from hw_sim.trace import page
from hw_sim.trace.trace import Trace

_LONGEST_NAME = 150  # bytes
_FILLER = re.compile(r"\n *(\? .*)?$", re.MULTILINE)  # blank lines, and a diff's pointers
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


class TraceWriter:
    def __init__(self, item: pytest.Item, traces: Path, facts: dict[str, str]) -> None:
        self.trace = Trace()
        self.heading = page.Heading(item.nodeid, facts | {"run": time.strftime("%F %T")})
        self.folder = new_folder(traces, item.nodeid)
        self._test_file = item.path

    @property
    def page(self) -> Path:
        return self.folder / page.PAGE

    def note_report(self, report: pytest.TestReport, call: pytest.CallInfo[None]) -> None:
        """Note a report of set-up, call or teardown. The first that did not pass is the outcome."""
        heading = self.heading
        if report.passed:
            if report.when == "call":
                heading.outcome = "passed"
            return
        if report.failed:
            outcome = "failed" if report.when == "call" else f"error in {report.when}"
        else:
            outcome = "xfailed" if hasattr(report, "wasxfail") else "skipped"
        text = _COLOURS.sub("", report.longreprtext)
        if isinstance(report.longrepr, tuple):
            why = report.longrepr[2]
        else:
            why = _COLOURS.sub("", call.excinfo.exconly(tryshort=True)) if call.excinfo else text
            heading.reports[f"pytest's report of the {report.when}"] = text
        if not heading.why:
            heading.outcome, heading.why = outcome, _FILLER.sub("", why)
        frames = call.excinfo.traceback if call.excinfo else []
        lines = [frame.lineno + 1 for frame in frames if frame.path == self._test_file]
        self.trace.fail(why.partition("\n")[0], self._test_file, lines[-1] if lines else 0)

    def write(self) -> None:
        self.trace.stop()
        page.write(self.folder, self.trace, self.heading)


def new_folder(traces: Path, test: str) -> Path:
    """Make a folder named after the test, numbered if need be so that no trace is replaced."""
    words = re.sub(r"\W+", "-", test.replace(".py::", "::"))
    name = words.encode()[-_LONGEST_NAME:].decode(errors="ignore").strip("-") or "test"
    for number in count(1):
        folder = traces / (name if number == 1 else f"{name}.{number}")
        with suppress(FileExistsError):
            folder.mkdir(0o700, parents=True)  # fails if another worker has just made it
            break
    return folder
