"""The pytest plugin. Every run of pytest loads it, so the kit is imported only when it is used."""

import re
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from hw_sim.kit.bench import Operator, Request
    from hw_sim.kit.bench_file import BenchFile
    from hw_sim.kit.evidence import TraceWriter
    from hw_sim.kit.station import Station
    from hw_sim.kit.table import Table
    from hw_sim.trace.trace import Trace

pytest.register_assert_rewrite("hw_sim.kit.contracts", "hw_sim.kit.seat_reader_contract")

_BENCH: "pytest.StashKey[BenchFile]" = pytest.StashKey()
_TABLE: "pytest.StashKey[Table]" = pytest.StashKey()
_TRACES: "pytest.StashKey[Path]" = pytest.StashKey()
_EVIDENCE: "pytest.StashKey[TraceWriter]" = pytest.StashKey()
_CANNOT = "This bench cannot run it: "
_UNWRITTEN = "A trace could not be written"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("doorcard", "Doorcard's table fixture").addoption
    add("--bench", type=Path, metavar="FILE", help="Run on the bench that this file describes.")
    add(
        "--bench-record",
        type=Path,
        metavar="DIR",
        help="Record the bench reader's wire traffic there. It names cards.",
    )
    add(
        "--table-shoe",
        type=str.lower,
        metavar="KIND",
        help="The simulated shoe, where a test names none: camera, or any installed reader.",
    )
    add(
        "--table-lamps",
        type=str.lower,
        metavar="KIND",
        help="The simulated lamps, where a test or a bench file names none.",
    )
    add("--table-seed", type=int, default=0, metavar="N", help="Seeds shuffles and device noise.")
    add(
        "--table-trace",
        type=Path,
        metavar="DIR",
        help="Write each test's page, reader traffic and waveforms there. They name cards.",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "table(**sections): settings for the table fixture, as in table.toml"
    )
    _check_kinds(config)
    if path := config.getoption("bench"):
        from firmware_bridge.errors import BadInput
        from hw_sim.kit.bench_file import load_bench

        if config.getoption("table_shoe"):
            raise pytest.UsageError("The bench file names the shoe. Leave out --table-shoe.")
        try:
            config.stash[_BENCH] = bench = load_bench(path)
        except BadInput as error:
            raise pytest.UsageError(str(error)) from None
        shared = bench.real or bench.reader.port or bench.link.port or bench.screen
        if shared and config.getoption("numprocesses", None):
            raise pytest.UsageError("This bench can run only one test at a time. Leave out -n.")
    elif config.getoption("bench_record"):
        raise pytest.UsageError("--bench-record records a bench. Name one with --bench.")
    if traces := config.getoption("table_trace"):
        config.stash[_TRACES] = _usable(config.invocation_params.dir / traces.expanduser())


def _usable(traces: Path) -> Path:
    if not find_spec("vcd"):
        raise pytest.UsageError("--table-trace needs pyvcd. Install Doorcard with the extra [kit].")
    try:
        traces.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=traces).close()
    except OSError as error:
        why = "It is a file" if isinstance(error, FileExistsError) else error.strerror
        advice = "Give --table-trace a folder that you can write in."
        raise pytest.UsageError(f"Cannot write traces in {traces}: {why}. {advice}") from None
    return traces


def _kinds(config: pytest.Config) -> dict[str, str]:
    return {name: kind for name in ("shoe", "lamps") if (kind := config.getoption(f"table_{name}"))}


def _check_kinds(config: pytest.Config) -> None:
    for name, kind in _kinds(config).items():
        from firmware_bridge.errors import BadInput
        from firmware_bridge.lamps.kinds import LAMP_KINDS
        from firmware_bridge.readers.kinds import READER_KINDS

        try:
            if name == "lamps":
                LAMP_KINDS.load(kind)
            elif kind != "camera":
                READER_KINDS.load(kind, also=("camera",))
        except BadInput as error:
            raise pytest.UsageError(f"--table-{name}: {error}") from None


def pytest_report_header(config: pytest.Config) -> list[str]:
    if bench := config.stash.get(_BENCH, None):
        real = ", ".join(sorted(bench.real)) or "nothing"
        return [f"bench: {config.getoption('bench')} ({bench.kind}; real: {real})"]
    return []


@pytest.fixture
def bench_operator(pytestconfig: pytest.Config) -> "Operator":
    """Asks the person at the terminal to work a real device. Override it to drive a robot."""

    def ask(request: "Request") -> None:
        from hw_sim.kit.station import CannotRun

        capture: Any = pytestconfig.pluginmanager.getplugin("capturemanager")
        with capture.global_and_fixture_disabled():
            capture.suspend_global_capture(in_=True)
            if not sys.stdin.isatty():
                raise CannotRun("it needs an operator, and there is no terminal")
            input(f"\n{request.text}, then press Enter. ")

    return ask


@pytest.fixture
def table(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator["Table"]:
    """A fresh table of Seven Card Stud Hi-Lo: simulated or, with --bench, on a bench."""
    from firmware_bridge.errors import BadInput
    from hw_sim.kit.table import Table

    item, seed = request.node, request.config.getoption("table_seed")
    _add_property(item, "table_seed", seed)
    evidence = _evidence(item)
    trace = evidence.trace if evidence else None
    try:
        station = _station(request, tmp_path_factory.mktemp("table"), seed, trace)
    except BadInput as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    with closing(station):
        item.stash[_TABLE] = table = Table(station, seed)
        yield table
        if request.config.getoption("xmlpath", None):
            _add_property(item, "table_timeline", "\n".join(table.timeline))
        if evidence:
            evidence.trace.stop()
            evidence.heading.facts |= {"shoe": station.kind}
            evidence.heading.reports["The timeline as text"] = table.account()
    del item.stash[_TABLE]


def _add_property(item: pytest.Item, name: str, value: object) -> None:
    """JUnit's xunit2 schema, which is pytest's default, allows a test case no properties."""
    config = item.config
    if not config.getoption("xmlpath", None) or config.getini("junit_family") != "xunit2":
        item.user_properties.append((name, value))


def _evidence(item: pytest.Item) -> "TraceWriter | None":
    config = item.config
    if _TRACES in config.stash and _EVIDENCE not in item.stash:
        from hw_sim.kit.evidence import TraceWriter

        facts = {"seed": str(config.getoption("table_seed")), "time": "simulated"}
        if bench := config.stash.get(_BENCH, None):
            real = ", ".join(sorted(bench.real)) or "nothing"
            facts = {"seed": facts["seed"], "bench": str(config.getoption("bench")), "real": real}
        item.stash[_EVIDENCE] = evidence = TraceWriter(item, config.stash[_TRACES], facts)
        _add_property(item, "table_trace", str(evidence.page))
    return item.stash.get(_EVIDENCE, None)


def _station(
    request: pytest.FixtureRequest, folder: Path, seed: int, trace: "Trace | None"
) -> "Station":
    from hw_sim.kit.settings import checked, merged
    from hw_sim.kit.station import Simulation

    config = request.config
    marks = [mark.kwargs for mark in request.node.iter_markers("table")]
    sections = merged(_kinds(config), *reversed(marks))
    settings = checked(sections, "pytest.mark.table")
    if _BENCH not in config.stash:
        return Simulation(settings, folder, seed, trace)

    from hw_sim.kit.bench import Bench

    if record := config.getoption("bench_record"):
        name = re.sub(r"\W+", "-", request.node.nodeid, flags=re.ASCII)[-150:]
        here = Path() if config.stash[_BENCH].command else config.invocation_params.dir
        record = here / record / f"{time.strftime('%Y%m%d-%H%M%S')}-{name}"
    operator = request.getfixturevalue("bench_operator")
    return Bench(config.stash[_BENCH], sections, folder, seed, operator, record, trace)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if call.excinfo and _BENCH in item.config.stash:
        from hw_sim.kit.station import CannotRun

        if isinstance(call.excinfo.value, CannotRun):
            report.outcome = "skipped"
            path, line, _ = item.location
            report.longrepr = path, (line or 0) + 1, f"{_CANNOT}{call.excinfo.value}"
    if report.failed and "table" in getattr(item, "fixturenames", ()):
        with suppress(OSError):  # the table's own set-up reports a folder that cannot be made
            _evidence(item)  # the error may have come before the table fixture ran
    if evidence := item.stash.get(_EVIDENCE, None):
        evidence.note_report(report, call)
    if report.failed and (table := item.stash.get(_TABLE, None)):
        _append(report, f"Timeline, with --table-seed={table.seed}", table.account())
    if report.failed and evidence:
        _append(report, "Trace", str(evidence.page))
    if report.when == "teardown" and (trouble := _write_evidence(item)):
        report.sections.append((_UNWRITTEN, trouble))
    return report


def _append(report: pytest.TestReport, title: str, text: str) -> None:
    """Add a section to the failure's own text if possible, since JUnit's file keeps only that."""
    if add := getattr(report.longrepr, "addsection", None):
        add(title, text)
    else:
        report.sections.append((title, text))


def _write_evidence(item: pytest.Item) -> str | None:
    """Write the trace. An error is returned as text, since a full disk must not fail a test."""
    if evidence := item.stash.get(_EVIDENCE, None):
        del item.stash[_EVIDENCE]
        try:
            evidence.write()
        except OSError as error:
            return f"{evidence.folder}: {error.strerror}"
    return None


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish(session: pytest.Session) -> None:
    """Write the trace of a test that Ctrl-C ended, which has made no teardown report."""
    for item in session.items if _TRACES in session.config.stash else ():
        _write_evidence(item)


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    """Say where the traces are, and name each test that the bench could not run, even with -q."""
    if _TRACES in config.stash:
        terminalreporter.write_sep("-", f"table traces: {config.stash[_TRACES]}")
        for report in chain.from_iterable(terminalreporter.stats.values()):
            if trouble := dict(getattr(report, "sections", ())).get(_UNWRITTEN):
                terminalreporter.line(f"{_UNWRITTEN}: {trouble}", red=True)
    left_out = [
        f"{report.nodeid}: {report.longrepr[2].removeprefix(_CANNOT)}"
        for report in terminalreporter.stats.get("skipped", ())
        if isinstance(report.longrepr, tuple) and report.longrepr[2].startswith(_CANNOT)
    ]
    if left_out:
        terminalreporter.section(f"{len(left_out)} not run on this bench", yellow=True)
        terminalreporter.line("\n".join(left_out))
