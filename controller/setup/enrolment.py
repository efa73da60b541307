"""Learning a deck at a terminal: the cards are shown to the reader one at a time."""

from collections.abc import Callable, Iterator

from firmware_bridge.clock import Clock
from firmware_bridge.deck import Enrolment
from firmware_bridge.errors import BadInput
from firmware_bridge.hardware import REST
from firmware_bridge.readers import CLASH
from firmware_bridge.repair import Keeper

AGREE = 3  # looks in a row: a wrong id here would spoil every hand with that card
GONE = 0.3  # seconds; a tag unseen for less may only be flickering


def learn(
    enrolment: Enrolment, keeper: Keeper, clock: Clock, back: Callable[[], bool]
) -> Iterator[str]:
    """Fill the enrolment. Yields after each change: a complaint, or "" if there is none."""
    handled: set[str] | None = None  # in view and dealt with; None until the field has been empty
    last: list[str] = []
    since, looks, told = clock.now(), 0, ""
    while enrolment.wanted:
        if back():
            enrolment.back()
            yield (told := "")
        seen = keeper.look() if keeper.ready else None
        clock.sleep(REST if keeper.ready else keeper.mend())
        if seen is None or list(seen) != last:
            last, since, looks = list(seen or ()), clock.now(), 0
        looks += seen is not None
        complaint = str(keeper.fault or "")
        if not last:
            if clock.now() - since >= GONE:
                handled, told = set(), told if complaint else ""
        elif handled is None:
            complaint = "Take every card away from the reader first."
        elif len(last) > 1 or CLASH in last:
            complaint = "There is more than one card at the reader."
        elif last[0] in handled:
            continue
        elif looks >= AGREE:
            handled = {last[0]}
            try:
                enrolment.take(last[0])
                yield (told := "")
            except BadInput as refusal:
                yield (told := str(refusal))
            continue
        if complaint and complaint != told:
            yield (told := complaint)
