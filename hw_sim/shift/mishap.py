"""The types that describe a dealer's named mistake: when it can happen, and how it is reported."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from hw_sim.devices.shoe import SimCard
from hw_sim.shift.dealer import Dealer
from hw_sim.shift.rules import Place


class Report(NamedTuple):
    """A press that tells the table of a mistake, or puts one right."""

    key: str
    answers: Mapping[str, int | str] = {}


class Incident(NamedTuple):
    """A mistake that has just been made, as someone at the table would see it."""

    text: str
    reports: tuple[Report, ...] = ()
    cards: tuple[SimCard, ...] = ()  # the cards that the mistake concerns
    seats: tuple[int, ...] = ()
    lost: SimCard | None = None  # a hand's card that is off the table
    later: Callable[[], None] | None = None  # a report made at the payout, in place of `reports`

    def report_or_defer(self, dealer: Dealer) -> None:
        if self.later:
            dealer.late_reports.append(self.later)
            return
        for key, answers in self.reports:
            dealer.report(key, **answers)


Script = Callable[[Dealer], Incident]  # makes the mistake, and does not report it
When = Callable[[Dealer], object]


class Mishap(NamedTuple):
    name: str
    summary: str
    when: When  # whether it can happen now
    script: Script
    odds: float  # of happening at each such moment, in a hand for which it was drawn


class Mishaps(dict[str, Mishap]):
    def add(self, when: When, odds: float = 0.25) -> Callable[[Script], Script]:
        def register(script: Script) -> Script:
            self[script.__name__] = Mishap(
                script.__name__, script.__doc__ or "", when, script, odds
            )
            return script

        return register


def name_face(face: str | None) -> str:
    if face is None:
        return "joker"
    return face[0].replace("T", "10") + "♣♦♥♠"["cdhs".index(face[1])]


def name_place(place: Place) -> str:
    if not place.seat:
        return "the burn" if place.facing == "burn" else "the common card"
    names = {0: "first down card", 1: "second down card", 2: "door card", 6: "seventh card"}
    street = {4: "fourth", 5: "fifth", 6: "sixth"}.get(place.street)
    return f"seat {place.seat}'s {names.get(place.slot, f'{street}-street card')}"
