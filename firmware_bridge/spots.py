"""The seat readers: one under each seat's upcards, and one at the muck.

All are polled on the same beat, and what they heard is judged only on a later beat. A poll takes
longer with more tags, or with some ids than others, and down cards rest on the spots too. The beat
keeps that from showing in when a sighting comes, unless a poll overruns its beat.
"""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from math import floor
from typing import NamedTuple

from firmware_bridge.clock import Clock
from firmware_bridge.errors import spot_device
from firmware_bridge.reader import Reader
from firmware_bridge.readers import CLASH
from firmware_bridge.repair import ReaderSupervisor
from firmware_bridge.signals import MUCK, Health, Sighting, Signal

BEAT = 0.1  # seconds
RESTING = 2  # beats from the first poll that hears a tag to the one that makes it a sighting
FORGET = 50  # beats; a tag that is back sooner was only hidden in a stack
RETRY = 1.0  # seconds between tries to open a reader; each lists the ports, which is slow


def spot_name(spot: int) -> str:
    return "the muck" if spot == MUCK else f"seat {spot}"


def in_order(spots: Iterable[int]) -> list[int]:
    """The seats, and then the muck."""
    return sorted(spots, key=lambda spot: (spot == MUCK, spot))


def beat_at(time: float) -> int:
    return floor(time / BEAT + 1e-6)


class Poll(NamedTuple):
    spot: int
    beat: int  # on which it began
    ended: float
    tags: Collection[str]


class Spots:
    """Turns the readers' polls into sightings. It does no I/O."""

    def __init__(self) -> None:
        self._polls: list[Poll] = []  # not yet judged
        self._heard: dict[str, dict[int, int]] = {}  # by tag and spot, the beat of its first poll
        self._latest: dict[int, int] = {}  # by spot, the beat of its latest poll
        self._sighted: dict[str, frozenset[int]] = {}
        self._left: dict[str, int] = {}  # the beat on which the last reader lost a tag

    def add(self, poll: Poll) -> None:
        self._polls.append(poll)

    def clear(self) -> None:
        """Forget what has been reported, so that a tag is reported again wherever it rests."""
        self._sighted.clear()

    def sightings(self, beat: int) -> list[Sighting]:
        """Judge the polls that ended before this beat."""
        now = beat * BEAT
        polls, self._polls = self._polls, [poll for poll in self._polls if poll.ended > now]
        for poll in polls:
            if poll.ended <= now:
                self._take(poll)
        found = []
        for tag, since in self._heard.items():
            # A neighbour that has only just heard the tag is waited for, so both are reported.
            rests = all(self._latest[spot] - first >= RESTING for spot, first in since.items())
            # Absence proves nothing, so it is no news that a reader has lost a tag.
            if rests and since.keys() - self._sighted.get(tag, ()):
                self._sighted[tag] = frozenset(since)
                found.append(Sighting(now, tag, frozenset(since)))
        return found

    def _take(self, poll: Poll) -> None:
        self._latest[poll.spot] = poll.beat
        for tag in [tag for tag, left in self._left.items() if poll.beat - left > FORGET]:
            del self._left[tag]
            self._sighted.pop(tag, None)
        for tag, since in list(self._heard.items()):
            if poll.spot in since and tag not in poll.tags:
                del since[poll.spot]
                if not since:
                    del self._heard[tag]
                    self._left[tag] = poll.beat
        for tag in poll.tags:
            self._left.pop(tag, None)
            self._heard.setdefault(tag, {}).setdefault(poll.spot, poll.beat)


class SeatReaders:
    """The readers, by spot. `poll` and `judge` each return the seconds until the next beat.

    Each reader is polled on a thread of its own, so one that is slow or dead holds up no other.
    """

    def __init__(
        self,
        readers: Mapping[int, Reader],
        clock: Clock,
        emit: Callable[[Signal], None],
        clocks: Mapping[int, Clock] | None = None,
    ) -> None:
        """`clocks` are the readers' own, in simulated time."""
        self._clock, self._emit = clock, emit
        self._clocks = clocks or dict.fromkeys(readers, clock)
        # Only the shoe's reader has a switch for its power.
        self.supervisors = {
            spot: ReaderSupervisor(reader, lambda on: None, self._clocks[spot])
            for spot, reader in readers.items()
        }
        self._spots = Spots()
        self._health: dict[int, Health] = {}
        self._retry_at = dict.fromkeys(readers, 0.0)
        self._lock = threading.Lock()

    def poll(self, spot: int) -> float:
        supervisor, clock = self.supervisors[spot], self._clocks[spot]
        beat, tags = beat_at(clock.now()), None
        if supervisor.ready:
            tags = supervisor.look()
        elif clock.now() >= self._retry_at[spot] and supervisor.mend():
            self._retry_at[spot] = clock.now() + RETRY
        health = Health(spot_device(spot), supervisor.trouble)
        with self._lock:
            self._spots.add(Poll(spot, beat, clock.now(), set(tags or ()) - {CLASH}))
            if self._health.get(spot) != health:
                self._health[spot] = health
                self._emit(health)
        return _to_next_beat(clock)

    def judge(self) -> float:
        with self._lock:
            for sighting in self._spots.sightings(beat_at(self._clock.now())):
                self._emit(sighting)
        return _to_next_beat(self._clock)

    def clear(self) -> None:
        with self._lock:
            self._spots.clear()

    def close(self) -> None:
        for supervisor in self.supervisors.values():
            supervisor.close()


# Makes a table's seat readers, given the function that takes their signals.
MakeSeatReaders = Callable[[Callable[[Signal], None]], SeatReaders]


def _to_next_beat(clock: Clock) -> float:
    now = clock.now()
    return (beat_at(now) + 1) * BEAT - now
