"""Everything that can happen to a table. Its state is a fold of these, and the journal keeps them.

They are a stored format: a change to a field needs a journal migration.
"""

from dataclasses import dataclass, field
from typing import Literal

from controller.table.terms import Terms
from firmware_bridge.errors import Device, Trouble
from firmware_bridge.signals import Doubt

Timer = Literal["still", "clock", "time_charge"]


@dataclass(frozen=True, slots=True)
class Started:
    """The controller has started."""

    version: str
    terms: Terms
    decks: tuple[str, ...]
    language: str = "en"
    devices: str = ""  # the device settings in force, for the record


@dataclass(frozen=True, slots=True)
class Drawn:
    """A card left the shoe. Without a face it is an unknown card, and `doubt` says why."""

    face: str | None = field(repr=False)
    deck: str | None = None  # a camera cannot tell
    doubt: Doubt | Literal["foreign"] | None = None


@dataclass(frozen=True, slots=True)
class Strayed:
    """A card was read with no draw."""


@dataclass(frozen=True, slots=True)
class Pressed:
    """A press that the table accepted. Amounts are cents, and `by` has given their PIN."""

    key: str
    answers: dict[str, int | str] = field(default_factory=dict)
    by: str | None = None
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Elapsed:
    timer: Timer


@dataclass(frozen=True, slots=True)
class DeviceChanged:
    device: Device
    trouble: Trouble | None


@dataclass(frozen=True, slots=True)
class DecksChanged:
    """A deck was enrolled or mended, and must be verified anew."""

    deck: str
    decks: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class HiddenOpened:
    """The floor is shown a finished hand's hidden cards. No payout can be undone after that."""

    hand: int
    by: str
    reason: str


Event = Started | Drawn | Strayed | Pressed | Elapsed | DeviceChanged | DecksChanged | HiddenOpened
