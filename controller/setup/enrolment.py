"""Learning a deck at a terminal: the cards are shown to the reader one at a time."""

from collections.abc import Callable, Iterator

from firmware_bridge.clock import Clock
from firmware_bridge.deck import Enrolment
from firmware_bridge.errors import BadInput
from firmware_bridge.hardware import REST
from firmware_bridge.readers import CLASH
from firmware_bridge.repair import ReaderSupervisor

AGREE = 3  # looks in a row: a wrong id here would spoil every hand with that card
GONE = 0.3  # seconds; a tag unseen for less may only be flickering


def learn(
    enrolment: Enrolment, supervisor: ReaderSupervisor, clock: Clock, back: Callable[[], bool]
) -> Iterator[str]:
    """Fill the enrolment. Yields after each change: a complaint, or "" if there is none."""
    # The tags in view that were dealt with. None until the reader has once been seen empty.
    handled: set[str] | None = None
    in_view: list[str] = []
    since, looks = clock.now(), 0  # since when, and for how many polls, `in_view` has held
    last_complaint = ""  # kept so that it is not repeated
    while enrolment.wanted:
        if back():
            enrolment.back()
            last_complaint = ""
            yield last_complaint
        seen = supervisor.look() if supervisor.ready else None  # None if the reader did not answer
        clock.sleep(REST if supervisor.ready else supervisor.mend())
        if seen is None or list(seen) != in_view:
            in_view, since, looks = list(seen or ()), clock.now(), 0
        if seen is not None:
            looks += 1
        complaint = str(supervisor.fault or "")
        if not in_view:
            if clock.now() - since >= GONE:
                handled = set()
                if not complaint:
                    last_complaint = ""
        elif handled is None:
            complaint = "Take every card away from the reader first."
        elif len(in_view) > 1 or CLASH in in_view:
            complaint = "There is more than one card at the reader."
        elif in_view[0] in handled:
            continue
        elif looks >= AGREE:
            handled = {in_view[0]}
            last_complaint = _take(enrolment, in_view[0])
            yield last_complaint
            continue
        if complaint and complaint != last_complaint:
            last_complaint = complaint
            yield last_complaint


def _take(enrolment: Enrolment, tag: str) -> str:
    """Why the tag is refused, or "" if it is learned."""
    try:
        enrolment.take(tag)
    except BadInput as refusal:
        return str(refusal)
    return ""
