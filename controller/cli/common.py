"""What all commands share: common options, error messages and exit statuses."""

import io
import logging
import os
import select
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from typer.core import TyperCommand, TyperOption

from firmware_bridge.errors import BadInput, DoorcardError

F = TypeVar("F", bound=Callable[..., Any])

DEFAULT_DATA = Path.home() / ".local/share/doorcard"
SOAK_MARK = "soak.txt"  # marks a simulation's data folder, whose staff PINs are public

Data = Annotated[
    Path,
    typer.Option(
        "--data",
        envvar="DOORCARD_DATA",
        show_default="~/.local/share/doorcard",
        help="The table's data folder.",
    ),
]
Config = Annotated[
    Path | None,
    typer.Option("--config", help="The settings file, if not table.toml in the data folder."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse an option that is given twice. Typer would silently take the last value."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option in given:
            single = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
            if single and given.count(option) > 1:
                ctx.fail(f"{option.opts[0]} was given more than once, and takes one value.")
        return super().parse_args(ctx, args)


class _Group(typer.Typer):
    def command(self, *args: Any, **options: Any) -> Callable[[F], F]:
        return super().command(*args, cls=_Command, **options)


def group(summary: str) -> typer.Typer:
    # Pretty tracebacks print local variables, which here are cards.
    return _Group(
        help=summary, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"Doorcard {version('doorcard')}")
        raise typer.Exit


def root(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass  # this callback exists only to carry --version


def check_output_path(path: Path | None, suffix: str) -> None:
    """Require the suffix, so that a typing error cannot overwrite the journal or the settings."""
    if path and (path.suffix.lower() != suffix or path.is_dir()):
        raise BadInput(f"{path} will not do: name a file that ends in {suffix}.")
    if path and not path.parent.is_dir():
        raise BadInput(f"There is no folder {path.parent}.")


def start_logging(verbose: bool = False) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("doorcard").setLevel(logging.DEBUG if verbose else logging.INFO)


def enter_pressed() -> bool:
    """Whether Enter has been pressed at the terminal. It does not wait."""
    waiting = sys.stdin.isatty() and select.select([sys.stdin], [], [], 0)[0]
    return bool(waiting and sys.stdin.readline())


def launch(app: typer.Typer) -> None:
    """Run a command line. Exit status: 0 all well, 1 a check failed, 2 unusable input."""
    os.umask(0o077)
    if isinstance(sys.stdout, io.TextIOWrapper):  # the terminal may lack a letter of someone's name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run(app)
    except BrokenPipeError:
        # The pipe has closed, as with `| head`. Exit quietly, with nothing left to flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except DoorcardError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"{error.filename}: {error.strerror}" if error.filename else error, file=sys.stderr)
        sys.exit(2)


def _run(app: typer.Typer) -> None:
    try:
        app()
    except SystemExit as end:
        # Typer and Rich answer a closed pipe with status 1, which here means a failed check.
        if isinstance(end.__context__, BrokenPipeError):
            raise end.__context__ from None
        sys.stdout.flush()
        raise
