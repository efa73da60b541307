"""The seat lamps and the buzzer, made from the public view.

A seat's three lamps are its turn, its hand and its chips. Place and rhythm tell each state, never
colour alone.
"""

from controller.table.view import SeatView, Step, View
from firmware_bridge.gpio.panel import Lamp, Sound

_ASKED = ("act", "all_in_or_more", "exposed_seventh", "show", "key_card", "query")
_ALARMS = ("floor", "frozen", "halted")


def lamps(view: View) -> list[Lamp]:
    alarm = alarmed(view)
    return [lamp for seat in view.seats for lamp in _seat(seat, view.step, alarm)]


def sound(old: View, new: View) -> Sound | None:
    if alarmed(new) and (not alarmed(old) or len(new.alarms) > len(old.alarms)):
        return "alarm"
    reshuffle = new.step.kind == "reshuffle" and old.step.kind != "reshuffle"
    return "notice" if reshuffle or set(new.faults) - set(old.faults) else None


def alarmed(view: View) -> bool:
    return bool(view.alarms) or view.step.kind in _ALARMS


def _seat(seat: SeatView, step: Step, alarm: bool) -> tuple[Lamp, Lamp, Lamp]:
    turn = hand = chips = Lamp.OFF
    if step.seat == seat.number:
        turn = Lamp.SLOW if step.kind in _ASKED else Lamp.ON  # to act, or next card here
    if seat.high or seat.low:
        hand = Lamp.SLOW if seat.high else Lamp.OFF
        chips = Lamp.SLOW if seat.low else Lamp.OFF
    elif seat.state in ("live", "all_in"):
        hand = Lamp.ON
        chips = Lamp.ON if seat.state == "all_in" else Lamp.OFF
    return turn, hand, Lamp.FAST if alarm else chips
