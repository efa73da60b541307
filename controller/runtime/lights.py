"""The seat lamps and the buzzer, made from the public view.

A seat's three lamps are its turn, its hand and its chips. Position and rhythm show each state,
never colour alone.
"""

from functools import cache

from controller.table.dealer_view import DealerView
from controller.table.view import SeatState
from firmware_bridge.gpio.panel import Sound
from firmware_bridge.lamps.seats import Lamp

_ASKED = (
    "act",
    "all_in_or_more",
    "exposed_seventh",
    "show",
    "key_card",
    "query",
    "race",
    "count_stack",
)
_ALARMS = ("floor", "frozen", "halted")
_NOTICES = ("reshuffle", "new_game", "race", "break", "won")


def lamps(view: DealerView) -> list[Lamp]:
    alarm, step = alarmed(view), view.step
    lit: list[Lamp] = []
    for seat in view.seats:
        its_step = step.kind if step.seat == seat.number else None
        lit += _seat(seat.state, seat.high, seat.low, its_step, alarm)
    return lit


def sound(old: DealerView, new: DealerView) -> Sound | None:
    if alarmed(new) and (not alarmed(old) or len(new.alarms) > len(old.alarms)):
        return "alarm"
    noticed = new.step.kind in _NOTICES and old.step.kind != new.step.kind
    return "notice" if noticed or set(new.faults) - set(old.faults) else None


def alarmed(view: DealerView) -> bool:
    return bool(view.alarms) or view.step.kind in _ALARMS


@cache
def _seat(
    state: SeatState, high: bool, low: bool, its_step: str | None, alarm: bool
) -> tuple[Lamp, Lamp, Lamp]:
    turn = hand = chips = Lamp.OFF
    if its_step:
        turn = Lamp.SLOW if its_step in _ASKED else Lamp.ON  # steady: the next card goes here
    if high or low:
        hand = Lamp.SLOW if high else Lamp.OFF
        chips = Lamp.SLOW if low else Lamp.OFF
    elif state in ("live", "all_in"):
        hand = Lamp.ON
        chips = Lamp.ON if state == "all_in" else Lamp.OFF
    return turn, hand, Lamp.FAST if alarm else chips
