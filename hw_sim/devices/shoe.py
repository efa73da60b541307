"""The physical shoe: where its cards are at each moment, as the beam, antenna and camera see it.

A move changes `cards` and returns at once. It plays out on the clock, after any earlier move.
"""

import random
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import inf
from operator import itemgetter
from typing import Literal, NamedTuple

from firmware_bridge.clock import Clock

TagKind = Literal["card", "bank", "phone"]


@dataclass(frozen=True, slots=True)
class SimCard:
    face: str | None = field(repr=False)  # None for a joker, a phone or a bank card
    tag: str | None = field(repr=False)  # None if it has none, or a dead one
    deck: str = ""
    kind: TagKind = "card"


Cards = tuple[SimCard, ...]


class AtMouth(NamedTuple):
    """What a camera at the mouth has before it."""

    waiting: SimCard | None  # at rest, behind any that move
    moving: Cards
    progress: float  # how far out the moving cards are, from 0 to 1


class _Move(NamedTuple):
    start: float
    end: float
    cards: Cards
    behind: SimCard | None
    path: tuple[float, float, float]  # how far out at the start, half-way and the end


class _Moment(NamedTuple):
    since: float
    broken: bool
    in_field: Cards
    waiting: SimCard | None
    move: _Move | None


_since = itemgetter(0)
_FADE = 0.02  # a weak tag fades in and out in slices of this many seconds
_CHATTERS = 0.03  # seconds: a quicker pull has no room for the bounces at its ends
_OUT, _IN, _OUT_AND_IN = (0.0, 0.5, 1.0), (1.0, 0.5, 0.0), (0.0, 0.5, 0.0)


class SimShoe:
    def __init__(self, clock: Clock, layout: Literal["pull", "mouth"], seed: int = 0) -> None:
        self.cards: list[SimCard] = []  # the next one out is first
        self.layout = layout
        self.pull_seconds = 0.08  # how long the beam is broken; a tag passes in 3/4 of that
        self.gap = 0.25  # the least time between moves
        self.weakness = 0.0  # the share of the time for which a tag in the field does not answer
        self.faults: set[str] = set()
        self.busy_until = -inf  # when the last move ends
        # Called with the time at which the beam will change, and whether that begins a move.
        self.on_edge: Callable[[float, bool], None] = lambda at, begins: None
        # Called ahead of time with what is in the beam and in the field from each moment on.
        self.on_moment: Callable[[float, bool, Cards], None] | None = None
        self._clock = clock
        self._random = random.Random(seed)
        self._seed = seed
        self._moments = [_Moment(-inf, False, (), None, None)]

    # What the devices see.

    def beam_broken(self) -> bool:
        return beam_seems_broken(self._at(self._clock.now()).broken, self.faults)

    def in_field(self, at: float) -> Cards:
        """The tags that would answer the antenna at a moment."""
        moment = self._at(at)
        if self.weakness and random.Random(f"{self._seed} {at // _FADE}").random() < self.weakness:
            return ()
        if self.faults and "flickering-tag" in self.faults and moment.move is None:
            # In each 0.3 s, a resting tag is silent for up to half of the time.
            period, phase = divmod(at, 0.3)
            if phase < random.Random(int(period) * 7919 + self._seed).uniform(0.02, 0.15):
                return ()
        return moment.in_field

    def view(self, at: float) -> AtMouth:
        moment = self._at(at)
        if (move := moment.move) is None:
            return AtMouth(moment.waiting, (), 0.0)
        half, part = divmod(min(2 * (at - move.start) / (move.end - move.start), 1.999), 1)
        before, after = move.path[int(half) : int(half) + 2]
        return AtMouth(move.behind, move.cards, before + (after - before) * part)

    def next_change(self, after: float) -> float:
        moments = self._moments
        place = bisect_right(moments, after, key=_since)
        return moments[place].since if place < len(moments) else inf

    def _at(self, at: float) -> _Moment:
        moments = self._moments
        return moments[bisect_right(moments, at, key=_since) - 1]

    # What the dealer does.

    def load(self, cards: Iterable[SimCard], *, through_beam: bool = False) -> None:
        """Take out what is left, and put these in. It takes a third of a second."""
        self.cards = list(cards)
        self._play(0.3, (), _IN, [(0, ())], beam=through_beam)

    def pull(self, seconds: float | None = None, *, linger: float = 0.0) -> SimCard:
        """A clean draw. Its tag stays in the field for `linger` after the beam clears."""
        return self._pull(1, seconds=seconds, linger=linger)[0]

    def pull_unread(self) -> SimCard:
        """The card's tag does not answer, this once."""
        if self.layout == "mouth":
            start = self._start()
            self._add([_Moment(start, False, (), self._front(), None)])
            self.busy_until = start + 0.14 - self.gap
        return self._pull(1, heard=())[0]

    def pull_two(self) -> Cards:
        """Two cards at once, both read."""
        return self._pull(2)

    def pull_stuck(self, heard: int | None = None) -> Cards:
        """Two cards stuck together: one draw, and one read. A waiting card is the one read."""
        which = self._random.randrange(2) if heard is None else heard
        which = which if self.layout == "pull" else 0
        return self._pull(2, heard=self.cards[which : which + 1])

    def pull_missed(self) -> SimCard:
        """The card leaves without breaking the beam."""
        return self._pull(1, beam=False)[0]

    def half_pull(self) -> None:
        """The card comes far enough to be read, and slides back without clearing the beam."""
        front = self.cards[:1]
        at_rest = self._resting()
        middle = self.cards[:2] if self.layout == "mouth" else front
        self._play(0.6, tuple(front), _OUT_AND_IN, [(0, at_rest), (0.35, middle), (0.6, at_rest)])

    def finger(self, seconds: float = 0.15) -> None:
        start = self._start()
        resting = _tagged(self._resting())
        self._add([_Moment(start, True, resting, self._front(), None)])
        self.on_edge(start, True)
        self._rest(start + seconds)
        self.on_edge(start + seconds, False)

    def push_back(self, card: SimCard) -> None:
        """A card that was drawn goes back in through the beam, in front of the rest."""
        before = self._resting()
        self.cards.insert(0, card)
        self._play(0.3, (card,), _IN, [(0, (card, *before)), (0.5, self._resting())])

    def wave(self, card: SimCard, seconds: float = 0.15) -> None:
        """A card, a phone or a bank card passes the antenna, clear of the beam."""
        self._play(seconds, (card,), _OUT, [(0, (card, *self._resting()))], beam=False)

    def _pull(
        self,
        count: int,
        *,
        heard: Sequence[SimCard] | None = None,
        seconds: float | None = None,
        linger: float = 0.0,
        beam: bool = True,
    ) -> Cards:
        if len(self.cards) < count:
            raise IndexError("The simulated shoe has run out of cards.")
        cards = tuple(self.cards[:count])
        del self.cards[:count]
        heard = cards if heard is None else heard
        fields: list[tuple[float, Sequence[SimCard]]]
        if self.layout == "pull":
            fields = [(0, ()), (0.25, heard)]
        else:
            fields = [(0, heard), (0.75, (*(heard if linger else ()), *self._resting()))]
        self._play(seconds or self.pull_seconds, cards, _OUT, fields, beam=beam, linger=linger)
        return cards

    def _play(
        self,
        seconds: float,
        cards: Cards,
        path: tuple[float, float, float],
        fields: Sequence[tuple[float, Sequence[SimCard]]],
        *,
        beam: bool = True,
        linger: float = 0.0,
    ) -> None:
        """Schedule a move. `fields` says what is in the field from each fraction of it on."""
        start = self._start()
        end = start + seconds
        behind = next((card for card in self.cards[:2] if cards and card is not cards[0]), None)
        move = _Move(start, end, cards, behind, path)
        moments = [
            _Moment(start + part * seconds, beam, _tagged(c), None, move) for part, c in fields
        ]
        if beam and "beam-chatter" in self.faults and seconds >= _CHATTERS:
            first, last = moments[0], moments[-1]
            moments[1:1] = [
                first._replace(since=start + 0.002, broken=False),
                first._replace(since=start + 0.005),
            ]
            moments += [last._replace(since=end - 0.007, broken=False)]
            moments += [last._replace(since=end - 0.002)]
            for moment in moments:
                self.on_edge(moment.since, moment is first)
        if linger:
            moments.append(_Moment(end, False, moments[-1].in_field, self._front(), None))
        self._add(moments)
        self._rest(end + linger)
        if beam:
            self.on_edge(start, True)
            self.on_edge(end, False)

    def _start(self) -> float:
        return max(self._clock.now(), self.busy_until + self.gap)

    def _front(self) -> SimCard | None:
        return self.cards[0] if self.cards else None

    def _resting(self) -> Sequence[SimCard]:
        return self.cards[:1] if self.layout == "mouth" else ()

    def _rest(self, since: float) -> None:
        self._moments.append(_Moment(since, False, _tagged(self._resting()), self._front(), None))
        self.busy_until = since
        if self.on_moment:
            self.on_moment(since, False, self._moments[-1].in_field)

    def _add(self, moments: list[_Moment]) -> None:
        # A new list, so that a device's thread never sees one that is half trimmed.
        old = self._moments
        keep = max(bisect_right(old, self._clock.now() - 1, key=_since), 1)
        self._moments = [old[keep - 1]._replace(since=-inf), *old[keep:], *moments]
        if self.on_moment:
            for moment in moments:
                self.on_moment(moment.since, moment.broken, moment.in_field)


def beam_seems_broken(broken: bool, faults: set[str]) -> bool:
    return "beam-stuck" in faults or (broken and "beam-dead" not in faults)


def _tagged(cards: Sequence[SimCard]) -> Cards:
    return tuple([card for card in cards if card.tag])
