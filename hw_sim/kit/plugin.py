"""The pytest plugin. Every run of pytest loads it, so the kit is imported only when it is used."""

import re
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from hw_sim.kit.bench import Operator, Request
    from hw_sim.kit.bench_file import BenchFile
    from hw_sim.kit.station import Station
    from hw_sim.kit.table import Table

pytest.register_assert_rewrite("hw_sim.kit.contracts")

_BENCH: "pytest.StashKey[BenchFile]" = pytest.StashKey()
_TABLE: "pytest.StashKey[Table]" = pytest.StashKey()
_CANNOT = "This bench cannot run it: "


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

    seed = request.config.getoption("table_seed")
    try:
        station = _station(request, tmp_path_factory.mktemp("table"), seed)
    except BadInput as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    with closing(station):
        request.node.stash[_TABLE] = Table(station, seed)
        yield request.node.stash[_TABLE]
    del request.node.stash[_TABLE]


def _station(request: pytest.FixtureRequest, folder: Path, seed: int) -> "Station":
    from hw_sim.kit.settings import checked, merged
    from hw_sim.kit.station import Simulation

    config = request.config
    marks = [mark.kwargs for mark in request.node.iter_markers("table")]
    sections = merged(_kinds(config), *reversed(marks))
    settings = checked(sections, "pytest.mark.table")
    if _BENCH not in config.stash:
        return Simulation(settings, folder, seed)

    from hw_sim.kit.bench import Bench

    if record := config.getoption("bench_record"):
        name = re.sub(r"\W+", "-", request.node.nodeid, flags=re.ASCII)[-150:]
        here = Path() if config.stash[_BENCH].command else config.invocation_params.dir
        record = here / record / f"{time.strftime('%Y%m%d-%H%M%S')}-{name}"
    operator = request.getfixturevalue("bench_operator")
    return Bench(config.stash[_BENCH], sections, folder, seed, operator, record)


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
    if report.failed and (failed := item.stash.get(_TABLE, None)):
        report.sections.append((f"Timeline, with --table-seed={failed.seed}", failed.account()))
    return report


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """However quiet the run, name each test that the bench left out."""
    left_out = [
        f"{report.nodeid}: {report.longrepr[2].removeprefix(_CANNOT)}"
        for report in terminalreporter.stats.get("skipped", ())
        if isinstance(report.longrepr, tuple) and report.longrepr[2].startswith(_CANNOT)
    ]
    if left_out:
        terminalreporter.section(f"{len(left_out)} not run on this bench", yellow=True)
        terminalreporter.line("\n".join(left_out))
