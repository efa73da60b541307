"""What can stop a table from starting, and the messages for each cause."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from controller.rules.words import Words, say
from firmware_bridge.errors import DoorcardError

Part = Literal["settings", "folder", "staff", "decks", "design", "journal", "devices", "program"]

# The fault and its remedy, for a dealer. The error's own text has the rest, for a technician.
FOR_THE_DEALER: dict[Part, tuple[Words, Words]] = {
    "settings": (say("The settings are wrong"), say("Have the technician correct them.")),
    "folder": (
        say("The table's data is in use or out of reach"),
        say("Have the technician close the other program, or check the disk."),
    ),
    "staff": (
        say("The staff list cannot be used"),
        say("Have the technician restore it, or add the staff."),
    ),
    "decks": (
        say("A deck's file cannot be used"),
        say("Have the technician restore or remove it."),
    ),
    "design": (
        say("The card design cannot be used"),
        say("Have the technician restore or remove it."),
    ),
    "journal": (
        say("The game cannot go on from the journal"),
        say("Leave the cards and chips where they lie, and call the technician."),
    ),
    "devices": (
        say("The table's devices cannot be opened"),
        say("Have the technician check their wiring and settings."),
    ),
    "program": (say("The program has failed"), say("Call the technician.")),
}


class CannotStart(DoorcardError):
    def __init__(self, part: Part, text: str) -> None:
        super().__init__(text)
        self.part = part


@contextmanager
def opening(part: Part) -> Iterator[None]:
    """Whatever goes wrong in this block is raised as CannotStart."""
    try:
        yield
    except CannotStart:
        raise
    except DoorcardError as error:
        raise CannotStart(part, str(error)) from None
    except OSError as error:
        text = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        raise CannotStart(part, text) from None
    except Exception as bug:
        raise CannotStart("program", about_bug(bug)) from None


def about_bug(bug: Exception) -> str:
    """Describe a crash by type and place only, since its message could quote a hidden card."""
    where = "".join(traceback.format_tb(bug.__traceback__))
    return f"Doorcard stopped on a {type(bug).__name__}. Nothing is lost: start it again.\n{where}"
