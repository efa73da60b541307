"""Turns the logs of a run into figures. Times are in milliseconds."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from controller.setup.measure.check import RARE
from controller.setup.measure.probe import DeckLog, Shot
from controller.setup.measure.session import DECK, Run
from firmware_bridge.shoe.beam import Passage
from firmware_bridge.shoe.verdict import LEAD, LINGER, Layout
from firmware_bridge.signals import Doubt

_SAME_CARD = 0.05  # seconds; no hand draws the next card so soon, so a shorter clear is chatter


class Pull(NamedTuple):
    length: float
    wait: float  # since the pull before
    doubt: Doubt | None  # None if it was read
    gaps: tuple[float, ...]  # each time that the beam cleared while the card passed, or just before


class Sighting(NamedTuple):
    """One card's time before the reader, from the first look that showed it to the last."""

    length: float
    looks: int
    missed: int  # looks in that time that did not show it
    layout: Layout | None  # the layout that it fits; None if it left with no draw


@dataclass(slots=True)
class Figures:
    decks: list[list[Pull]] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    empty_polls: list[float] = field(default_factory=list)
    card_polls: list[float] = field(default_factory=list)
    flickers: list[float] = field(default_factory=list)  # breaks too short to count as a draw
    shots: list[Shot] = field(default_factory=list)
    failed_polls: int = 0
    strays: int = 0
    too_few: int = 0  # cards that the beam did not count
    too_many: int = 0
    doubles: int = 0  # reads of a card that was already out
    never_seen: int = 0  # cards of the deck that showed in none of its passes

    @property
    def pulls(self) -> list[Pull]:
        return [pull for deck in self.decks for pull in deck]

    @property
    def unread(self) -> list[Pull]:
        return [pull for pull in self.pulls if pull.doubt]

    @property
    def waited(self) -> int:
        """How many cards were seen with the beam at rest."""
        return sum(sighting.layout == "mouth" for sighting in self.sightings)

    @property
    def losing(self) -> bool:
        """Whether the shoe loses more than the odd card, so that more draws would not help."""
        return len(self.unread) + self.strays > max(1, RARE * len(self.pulls))


def figures_of(run: Run, *, camera: bool) -> Figures:
    figures = Figures()
    for log in run.decks:
        pulls, flickers = _beam(log)
        figures.decks.append(pulls)
        figures.flickers += flickers
        figures.sightings += _sightings(log)
        figures.shots += log.shots
        figures.failed_polls += log.failed_looks
        figures.strays += log.strays
        figures.doubles += _doubles(log)
        figures.too_many += max(0, len(pulls) - DECK)
        if log.finished:
            figures.too_few += max(0, DECK - len(pulls))
        for before, look in pairwise(log.looks):
            # A camera's look is mostly a wait for the next frame, so its pace is what counts.
            took = look.ended - (before.ended if camera else look.began)
            (figures.card_polls if look.cards else figures.empty_polls).append(1000 * took)
    if sum(log.finished for log in run.decks) > 1:
        seen = {card for log in run.decks for look in log.looks for card in look.cards}
        figures.never_seen = max(0, DECK - len(seen))
    return figures


def _beam(log: DeckLog) -> tuple[list[Pull], list[float]]:
    """The draws, and the flickers. The clearing of a stuck beam is neither."""
    breaks = [Passage(*pair) for pair in zip(log.edges[::2], log.edges[1::2], strict=False)]
    gaps: dict[Passage, list[float]] = defaultdict(list)
    flickers = []
    cleared = log.began - _SAME_CARD
    for each in breaks:
        if passage := _passage_at(log.passages, each.broke):
            if each.broke - cleared < _SAME_CARD:
                gaps[passage].append(1000 * (each.broke - cleared))
        else:
            flickers.append(1000 * (each.cleared - each.broke))
        cleared = each.cleared
    pulls = []
    cleared = log.began
    for passage in log.passages:
        if outcome := log.outcomes.get(passage.cleared):
            length, wait = passage.cleared - passage.broke, passage.broke - cleared
            doubt = None if outcome.card is not None else outcome.doubt or "unread"
            pulls.append(Pull(1000 * length, 1000 * wait, doubt, tuple(gaps[passage])))
        cleared = passage.cleared
    return pulls, flickers


def _passage_at(
    passages: list[Passage], at: float, lead: float = 0, linger: float = 0
) -> Passage | None:
    place = bisect_right(passages, at + lead, key=lambda passage: passage.broke)
    return passages[place - 1] if place and at <= passages[place - 1].cleared + linger else None


def _sightings(log: DeckLog) -> list[Sighting]:
    places: dict[int, list[int]] = defaultdict(list)
    for place, look in enumerate(log.looks):
        for card in look.cards:
            places[card].append(place)
    sightings = []
    for shown in places.values():
        looks = [log.looks[place] for place in shown]
        near = [_passage_at(log.passages, look.ended, LEAD, LINGER) for look in looks]
        layout: Layout | None = "pull" if all(near) else "mouth" if any(near) else None
        length = 1000 * (looks[-1].ended - looks[0].began)
        missed = shown[-1] - shown[0] + 1 - len(shown)
        sightings.append(Sighting(length, len(shown), missed, layout))
    return sightings


def _doubles(log: DeckLog) -> int:
    """Count the reads of a card that was already out, except after it was pushed back."""
    outcomes = log.outcomes.values()
    reads = Counter(each.card for each in outcomes if each.card is not None)
    return max(0, reads.total() - len(reads) - sum(each.again for each in outcomes))
