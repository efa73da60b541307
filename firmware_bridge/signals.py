"""The signals that the devices send to the controller. Times come from the Clock."""

from dataclasses import dataclass, field
from typing import Literal

from firmware_bridge.errors import Device, Trouble

MUCK = 0  # a spot is a seat's number, or this

Button = Literal["fold", "call", "bet", "undo", "next"]
Doubt = Literal[
    "unread",  # no identity in the window, or none that is sure: a dead tag, or only a finger
    "several",  # more than one identity: two cards at once
    "returned",  # the card drawn last is back at the mouth
]


@dataclass(frozen=True, slots=True)
class Draw:
    """One break and clear of the beam, with either an identity or a doubt."""

    at: float
    identity: str | None = field(repr=False)
    doubt: Doubt | None = None
    again: bool = field(default=False, compare=False)  # a recently drawn card was seen


@dataclass(frozen=True, slots=True)
class Stray:
    """A card came and went with no draw. The driver does not say which card."""

    at: float


@dataclass(frozen=True, slots=True)
class Sighting:
    """A tag has come to rest on a seat reader. It has two spots if a neighbour hears it too."""

    at: float
    identity: str = field(repr=False)
    spots: frozenset[int]


@dataclass(frozen=True, slots=True)
class Push:
    at: float
    button: Button


@dataclass(frozen=True, slots=True)
class Health:
    """A device has failed or, with no trouble, works again. Sent on each change, and at start."""

    device: Device
    trouble: Trouble | None


Signal = Draw | Stray | Sighting | Push | Health
