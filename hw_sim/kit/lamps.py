"""Reads the lamps as a player does: from their blinking to what it means."""

from collections.abc import Sequence
from itertools import pairwise

from firmware_bridge.lamps.seats import BAR, BEAT

GLANCE = BEAT / 4  # seconds between samples
GLANCES = 4 * BAR + 1  # enough samples for one whole bar

# A seat's turn, hand and chips lamps, by rhythm.
_MEANINGS = (
    {"on": "next card", "slow": "to act"},
    {"on": "live", "slow": "high"},
    {"on": "all-in", "slow": "low", "fast": "alarm"},
)


def rhythm(levels: Sequence[bool]) -> str:
    """A lamp's rhythm over one bar, where a slow blink changes twice and a fast one six times."""
    changes = sum(before != after for before, after in pairwise(levels))
    if changes < 2:
        return "on" if levels[-1] else "off"
    return "fast" if changes > 3 else "slow"


def decode(samples: Sequence[Sequence[bool]]) -> dict[int, set[str]]:
    """The states of every seat that is not dark. A rhythm with no meaning is named as such."""
    seats: dict[int, set[str]] = {}
    for lamp, levels in enumerate(zip(*samples, strict=True)):
        seat, place = divmod(lamp, len(_MEANINGS))
        if (seen := rhythm(levels)) != "off":
            state = _MEANINGS[place].get(seen, f"lamp {place + 1} {seen}")
            seats.setdefault(seat + 1, set()).add(state)
    return seats
