"""`doorcard deck`: enrol decks of RFID cards."""

from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from controller.cli.common import DEFAULT_DATA, Config, Data, enter_pressed, group
from firmware_bridge.errors import BadInput, DeviceFault
from firmware_bridge.faces import parse_face

if TYPE_CHECKING:
    from controller.settings.table import Settings
    from firmware_bridge.deck import Deck, Enrolment
    from firmware_bridge.gpio.panel import Panel

app = group("Learn decks of RFID cards.")

Name = Annotated[str | None, typer.Argument(help="The deck's name, such as blue.")]
Replace = Annotated[
    str | None,
    typer.Option(metavar="CARD", help="Learn only the new card for a damaged one, such as 10h."),
]

_RANKS = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}


@app.command()
def enrol(
    name: Name = None, replace: Replace = None, config: Config = None, data: Data = DEFAULT_DATA
) -> None:
    """Learn which tag is in which card. Stop the table first, or use its screen instead."""
    from controller.journal.store import Journal
    from controller.runtime.recorder import restored
    from controller.settings.table import table_settings
    from controller.table.facts import DeckEnrolled
    from firmware_bridge.deck import load_decks

    settings = table_settings(config, data)
    if settings.shoe.kind == "camera":
        raise BadInput("A camera shoe reads faces, not tags: use `doorcard camera enrol`.")
    with Journal(data) as journal:
        if restored(journal.path, journal.resume(), settings.terms).deal:
            raise BadInput("A hand is unfinished. Start the table, and finish or void it first.")
        decks = load_decks(data / "decks")
        enrolment = _enrolment(name, replace, decks)
        _show_cards(enrolment, settings, data)
        deck = enrolment.deck()
        # Journal before saving, so that a changed deck can never still count as verified.
        journal.append(DeckEnrolled(deck.name, replaced_card=replace is not None))
        deck.save(data / "decks")
    typer.echo(f"Saved the deck {deck.name}.")


def _enrolment(name: str | None, replace: str | None, decks: dict[str, "Deck"]) -> "Enrolment":
    from firmware_bridge.deck import Enrolment

    taken = {known.casefold() for known in decks}
    if replace is not None:
        if name is None and len(decks) != 1:
            raise BadInput(f"Name the deck. Enrolled: {', '.join(decks) or 'none'}.")
        return Enrolment(name or next(iter(decks)), decks.values(), parse_face(replace) or "")
    if name is None:
        name = next(f"deck-{n}" for n in count(1) if f"deck-{n}" not in taken)
    enrolment = Enrolment(name, decks.values())
    if name.casefold() in taken:
        typer.confirm(f"There is already a deck {name}. Learn all of it anew?", abort=True)
    typer.echo("Sort the deck: 2 up to ace, in clubs, then diamonds, hearts and spades.")
    return enrolment


def _show_cards(enrolment: "Enrolment", settings: "Settings", data: Path) -> None:
    from controller.setup import devices
    from controller.setup.enrolment import learn

    with ExitStack() as opened:
        panel = None
        with suppress(DeviceFault):  # a USB reader needs no pins, nor even a Pi
            panel = devices.new_panel(settings)
            opened.callback(panel.close)
        supervisor = devices.first_look(devices.new_reader(settings, data), panel)
        opened.callback(supervisor.close)
        typer.echo("Empty the shoe, and hold each card alone at its mouth.")
        typer.echo("Enter or Undo goes back one card. Ctrl-C stops, and saves nothing.\n")
        _ask_for(enrolment)
        for complaint in learn(
            enrolment, supervisor, devices.CLOCK, lambda: _undo(panel) or enter_pressed()
        ):
            if panel:
                panel.sound("refused" if complaint else "notice")
            if complaint:
                typer.echo(complaint)
            _ask_for(enrolment)


def _ask_for(enrolment: "Enrolment") -> None:
    if enrolment.wanted:
        rank, suit = tuple(enrolment.wanted)
        done, total = enrolment.progress
        typer.echo(f"[{done + 1:2}/{total}] Show the {_RANKS.get(rank, rank)} of {_SUITS[suit]}.")


def _undo(panel: "Panel | None") -> bool:
    from firmware_bridge.signals import Push

    signals = panel.tick() if panel else []
    return any(isinstance(signal, Push) and signal.button == "undo" for signal in signals)
