"""Decides which card one passage of the beam took out of the shoe, if that is certain.

In both layouts a card is drawn only if it was in view at the right time *and is gone afterwards*,
so that the card waiting at the mouth is not mistaken for it. layout.py guards against a wrong
setting.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from firmware_bridge.readers import CLASH
from firmware_bridge.shoe.beam import Passage
from firmware_bridge.signals import Doubt

Layout = Literal[
    "pull",  # a card is in view only while it is pulled
    "mouth",  # a card is in view already while it waits
]

LEAD = 0.08  # how far a card's coming or going may be ahead of the beam
LINGER = 0.12  # how long after the beam clears a drawn card may still be in view
GONE = 0.2  # a card unseen for less than this may only be flickering
UNSEEN = ""  # stands for a card that may have left without being read


@dataclass(slots=True)
class Visit:
    """One card's stay in view."""

    identity: str = field(repr=False)
    arrived: float  # when the first look that showed it ended
    left: float | None = None  # when the first look that missed it began
    looks: int = 0
    patience: float = GONE  # how long unseen means gone; grows if the card flickers
    strayed: bool = False


@dataclass(frozen=True, slots=True)
class Verdict:
    identity: str | None = field(default=None, repr=False)
    doubt: Doubt | None = None
    out: tuple[str, ...] | None = field(default=(UNSEEN,), repr=False)  # None if no card left
    again: bool = False


@dataclass(slots=True)
class Evidence:
    passage: Passage
    looked: float  # when the latest poll began, which was after the beam cleared
    here: list[Visit]  # cards in view in that poll
    gone: list[Visit]  # cards that were in view around the passage, and are no longer
    out: Sequence[tuple[str, ...]] = field(repr=False)  # the last few draws' cards, oldest first
    calm: float  # after this time, no card in view can belong to the previous passage
    agree: int

    def came_back(self, visits: list[Visit]) -> Verdict | None:
        for visit in visits:
            for earlier in self.out:
                if visit.identity in earlier and visit.identity != CLASH:
                    last = visit.identity in self.out[-1]
                    return Verdict(doubt="returned" if last else "unread", out=None, again=True)
        return None

    def unsure(self) -> Verdict:
        went = tuple(visit.identity for visit in self.gone)
        several = len(went) > 1 or CLASH in went
        return Verdict(doubt="several" if several else "unread", out=(*went, UNSEEN))

    def sole(self) -> Visit | None:
        """The one card that went, if enough looks agree on it."""
        if len(self.gone) != 1:
            return None
        card = self.gone[0]
        return card if card.looks >= self.agree and card.identity != CLASH else None


def judge_pull(seen: Evidence) -> Verdict | None:
    """The drawn card appears with the break and leaves with the clear. None means undecided."""
    broke, cleared = seen.passage
    if seen.here or not seen.gone:
        return seen.unsure() if seen.looked >= cleared + LINGER else None
    if back := seen.came_back(seen.gone):
        return back
    card = seen.sole()
    if card is None or card.arrived < max(broke - LEAD, seen.calm):
        return seen.unsure()
    if card.left is not None and cleared - card.left > max(LEAD, (cleared - broke) / 4):
        # The card left the antenna with the beam still broken, so it may have gone back in.
        return Verdict(doubt="unread", out=None)
    return Verdict(card.identity, out=(card.identity,))


def judge_mouth(seen: Evidence) -> Verdict | None:
    """The drawn card waited before the break, and another replaces it. None means undecided."""
    broke, cleared = seen.passage
    if back := seen.came_back(seen.here):
        return back
    stayed = any(visit.arrived <= broke for visit in seen.here)
    if stayed or len(seen.here) > 1 or any(visit.identity == CLASH for visit in seen.here):
        if seen.looked < cleared + LINGER:
            return None
        return Verdict(doubt="unread", out=None) if stayed else seen.unsure()
    if not any(visit.looks >= seen.agree for visit in seen.here):
        # With no card behind it, only time tells a card that has gone from one that flickers.
        if any(seen.looked < max(v.left or 0, cleared) + v.patience for v in seen.gone):
            return None
        if any((visit.left or 0) > cleared + LEAD / 2 for visit in seen.gone):
            return seen.unsure()  # it was still there with the beam clear
        if seen.out and UNSEEN in seen.out[-1]:
            # The last card out was unreadable, and may now be back in front of this one.
            return Verdict(doubt="unread")
    card = seen.sole()
    if card is None or card.arrived > broke or seen.came_back(seen.gone):
        return seen.unsure()
    if not seen.here and card.arrived > broke - LEAD:
        return seen.unsure()  # nothing waited before or after, as in a half-pull from a `pull` shoe
    if card.left is not None and card.left < broke - LEAD:
        return seen.unsure()
    return Verdict(card.identity, out=(card.identity,))
