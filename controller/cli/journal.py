"""`doorcard journal`: verify, back up, export, report on and recall the table's record."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from controller.cli.common import DEFAULT_DATA, Config, Data, Json, check_output_path, group
from controller.cli.staff import check_owner, read_pin, refusals
from firmware_bridge.errors import BadInput

if TYPE_CHECKING:
    from controller.journal.audit import Audit
    from controller.reports.sections import Section

HANDS_NAMED = 30  # in one line of a summary

app = group("Work with the table's record. It can be read while the table runs.")

Since = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="From 2027-03-14, '2027-03-14 06:00', or the last 06:00."),
]
Until = Annotated[
    str | None, typer.Option(metavar="TIME", help="Up to this time, or to the end of this day.")
]
Csv = Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write a sheet.")]
Html = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a page with charts.")]
At = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="In play at '2027-03-14 21:40', or at the last 21:40."),
]


@contextmanager
def reading() -> Iterator[Callable[[int, int], None]]:
    """Yield a progress callback, which draws a bar on a terminal. Damage exits with status 1."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    quiet = not console.is_terminal
    with _exit_if_damaged(), Progress(console=console, transient=True, disable=quiet) as bar:
        task = bar.add_task("Reading the journal", total=None)
        yield lambda done, of: bar.update(task, completed=done, total=of)


@contextmanager
def _exit_if_damaged() -> Iterator[None]:
    """Exit with status 1, a failed check, if the journal turns out to be damaged."""
    from controller.journal.errors import Damaged

    try:
        yield
    except Damaged as damage:
        typer.echo(damage, err=True)
        raise typer.Exit(1) from None


def _now(data: Path) -> int:
    from controller.journal.audit import snapshot
    from controller.reports.hands import now

    with snapshot(data) as reader:
        return now(reader, time.time())


def _conclude(verdict: "Audit", as_json: bool, success: str, **more: object) -> None:
    if as_json:
        print(json.dumps({"ok": not verdict.fault, **verdict._asdict(), **more}, default=str))
    elif verdict.fault:
        print(verdict.fault)
    else:
        print(f"{success}: {verdict.entries:,} entries, up to hand {verdict.hand}.")
        print(f"Head: {verdict.head or 'none yet'}")
        if verdict.public:
            print("It is a public copy, with no hidden cards.")
        if verdict.anchor:
            print(
                f"What version 1 recorded, up to {verdict.anchor}, is retold here without them."
                " A head proves that part only in the table's own journal, or a whole backup."
            )
    raise typer.Exit(1 if verdict.fault else 0)


def output_report(
    sections: "list[Section]",
    for_page: "list[Section]",
    csv: Path | None,
    html: Path | None,
    as_json: bool,
) -> None:
    from rich.console import Console

    from controller.reports import sheets
    from controller.reports.page import table_page
    from firmware_bridge.files import replacing

    if csv:
        with (
            replacing(csv) as draft,
            draft.open("w", encoding=sheets.CSV_ENCODING, newline="") as file,
        ):
            sheets.write_csv(sections, file)
    if html:
        with replacing(html) as draft:
            draft.write_text(table_page(for_page), encoding="utf-8")
    if as_json:
        print(*sheets.json_lines(sections), sep="\n")
    elif csv or html:
        print(f"Wrote {' and '.join(str(path) for path in (csv, html) if path)}.")
    else:
        sheets.print_terminal(sections, Console(highlight=False))


@app.command()
def status(data: Data = DEFAULT_DATA, as_json: Json = False) -> None:
    """Show where the table would come back. It changes no file."""
    from controller.display.wire import view_bytes
    from controller.reports.export import printable
    from controller.reports.terminal_recall import status_lines
    from controller.runtime.status import status

    with _exit_if_damaged():
        view = status(data)
    if as_json:
        print(view_bytes(view).decode())
    else:
        print(*map(printable, status_lines(view)), sep="\n")


@app.command()
def verify(
    head: Annotated[
        list[str] | None,
        typer.Option(help="A head from an earlier report. Several narrow down a rewritten part."),
    ] = None,
    data: Data = DEFAULT_DATA,
    as_json: Json = False,
) -> None:
    """Find any entry that was edited, deleted or moved."""
    from controller.journal import audit
    from controller.journal.head import Head

    heads = [Head.parse(written) for written in head or ()]
    with reading() as progress:
        verdict = audit.verify(data, heads, progress)
    _conclude(verdict, as_json, "The chain holds" + ", and has the head given" * bool(heads))


@app.command()
def backup(
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="A new folder, or that of an earlier backup.")
    ],
    public: Annotated[
        bool,
        typer.Option("--public", help="Copy the journal alone, with no hidden card."),
    ] = False,
    config: Config = None,
    data: Data = DEFAULT_DATA,
    as_json: Json = False,
) -> None:
    """Copy the whole table, up to its last finished hand. Guard the copy, unless it is --public."""
    from controller.journal.backup import backup

    with reading() as progress:
        verdict, files, earlier = backup(data, out, progress, public=public, config=config)
    if earlier:
        typer.echo(f"The old copy is no part of this journal. It is kept in {earlier}.", err=True)
    success = f"Copied to {out}, and verified"
    if files:
        success = f"Copied to {out} with {', '.join(map(str, files))}, and verified"
    _conclude(verdict, as_json, success, files=files, earlier=earlier)


@app.command()
def export(
    out: Annotated[Path, typer.Option(metavar="FILE.phhs", help="The file to write.")],
    since: Since = None,
    until: Until = None,
    data: Data = DEFAULT_DATA,
    as_json: Json = False,
) -> None:
    """Write the finished hands as PHH, with ?? for every card that was never shown."""
    from collections import Counter

    from controller.reports import times
    from controller.reports.export import export

    check_output_path(out, ".phhs")
    unpaid: dict[int, str] = {}
    with reading() as progress:
        played, others = export(
            data, out, times.span(since, until, _now(data)), progress, unpaid.__setitem__
        )
    if as_json:
        commented = [{"hand": number, "why": why} for number, why in others]
        beyond = [{"hand": number, "why": why} for number, why in unpaid.items()]
        summary = {"hands": played, "commented": commented, "pokerkit_cannot_pay": beyond}
        print(json.dumps({"file": str(out), **summary}))
        return
    print(f"Hands written to {out}: {played:,}.")
    for why, count in Counter(why for _, why in others).most_common():
        print(f"And {count:,} as a comment, since {why}.")
    for why, count in Counter(unpaid.values()).most_common():
        numbers = [str(number) for number, reason in unpaid.items() if reason == why]
        more = " and more, which --json lists" if count > HANDS_NAMED else ""
        named = ", ".join(numbers[:HANDS_NAMED])
        print(f"PokerKit cannot pay {count:,} of them, since {why}: hand {named}{more}.")


@app.command()
def report(
    csv: Csv = None,
    html: Html = None,
    since: Since = None,
    until: Until = None,
    data: Data = DEFAULT_DATA,
    as_json: Json = False,
) -> None:
    """Hands an hour, rake, mistakes, rulings, misread cards, and each closed shift's books."""
    from controller.reports import times
    from controller.reports.report import report

    check_output_path(csv, ".csv")
    check_output_path(html, ".html")
    with reading() as progress:
        span = times.span(since, until, _now(data))
        sections = report(data, span, progress)
    output_report(sections, sections, csv, html, as_json)


@app.command()
def hands(
    at: At = None,
    since: Since = None,
    until: Until = None,
    data: Data = DEFAULT_DATA,
    as_json: Json = False,
) -> None:
    """List the finished hands, each with its times, pot, winners and rulings."""
    from controller.journal.audit import snapshot
    from controller.reports import times
    from controller.reports.export import printable
    from controller.reports.hands import fields, hands, line, now

    hand = None
    with _exit_if_damaged(), snapshot(data) as reader:
        latest = now(reader, time.time())
        during = [] if at is None else times.spans_at(at, latest)
        for hand in hands(reader, times.span(since, until, latest), during):
            print(json.dumps(fields(hand)) if as_json else printable(line(hand)))
    if hand is None:
        typer.echo("No finished hand fits.", err=True)


@app.command()
def recall(
    hand: Annotated[
        int | None, typer.Argument(metavar="[HAND]", help="The number of a finished hand.")
    ] = None,
    at: At = None,
    hidden: Annotated[
        bool, typer.Option("--hidden", help="Show its hidden cards too. This is recorded.")
    ] = False,
    floor: Annotated[
        str, typer.Option(metavar="NAME", help="Who asks for them. The PIN is asked for.")
    ] = "",
    reason: Annotated[str, typer.Option(help="Why they are needed.")] = "",
    data: Data = DEFAULT_DATA,
    as_json: Json = False,
) -> None:
    """Tell a finished hand move by move, and then as it happened, with its times."""
    from controller.reports import terminal_recall
    from controller.reports.export import printable
    from controller.reports.recall import frames

    if hidden != bool(floor) or (reason and not hidden):
        raise BadInput("Hidden cards need all of --hidden, --floor NAME and --reason TEXT.")
    if (hand is None) == (at is None):
        raise BadInput("Give a hand's number, or --at with a time.")
    with _exit_if_damaged():
        number = terminal_recall.number_at(data, at or "") if hand is None else hand
        played, lines = terminal_recall.finished(data, number)
    record, cards = played.record, None
    if hidden:
        check_owner(data)
        terminal_recall.check_openable(data, number, reason)
        with refusals(), _exit_if_damaged():
            cards = terminal_recall.open_hidden_cards(
                data, number, floor, read_pin("Floor PIN"), reason
            )
    views = frames(record, cards)
    if as_json:
        print(*map(json.dumps, terminal_recall.json_steps(played, views, lines)), sep="\n")
    else:
        print(*map(printable, terminal_recall.hand_lines(played, views, lines)), sep="\n")
