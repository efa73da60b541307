"""The table as a pure fold: a state and an event give the next state."""

from controller.rules.words import Refusal, say
from controller.table import shoe_trouble
from controller.table.between import drawn_between
from controller.table.events import (
    DecksChanged,
    DeviceChanged,
    Drawn,
    Elapsed,
    Event,
    HiddenOpened,
    Pressed,
    Started,
    Strayed,
    Timer,
)
from controller.table.procedure import keys, next_step
from controller.table.state import Key, Table
from controller.table.undo import remember


def apply(table: Table, event: Event) -> Table:
    """Raises Refusal for a press that is not allowed. Nothing else is ever refused."""
    after = table.copy()
    match event:
        case Pressed():
            key = find_key(table, event.key)
            _press(after, key, event)
            remember(table, after, key)
        case Drawn():
            (shoe_trouble.drawn if after.deal else drawn_between)(after, event)
        case Strayed() if after.deal:
            shoe_trouble.strayed(after)
        case Elapsed():
            _elapsed(after, event.timer)
        case DeviceChanged(device, trouble):
            faults = {**after.shift.faults, device: trouble}
            after.change(faults={name: fault for name, fault in faults.items() if fault})
            if after.deal and device == "sensor":
                after.deal.felt.troubled = True  # a card may have passed it unseen
        case Started():
            _started(after, event)
        case DecksChanged(deck, decks):
            after.change(decks=decks, verified=tuple(d for d in after.shift.verified if d != deck))
            after.verifying = ()
        case HiddenOpened(hand, by, reason):
            after.incident("floor", "hidden_cards", "Hidden cards opened", by, f"#{hand}: {reason}")
            after.undo = ()
    if after.deal:
        after.deal.lay_held()
    return after


def find_key(table: Table, name: str) -> Key:
    step = next_step(table)
    key = next((key for key in keys(table, step) if key.name == name), None)
    if key is None:
        raise Refusal(say("Not now. {step}", step=step.words))
    if key.refusal:
        raise Refusal(key.refusal)
    return key


def _press(table: Table, key: Key, press: Pressed) -> None:
    if key.needs and not press.by:
        raise Refusal(say("That needs a PIN"))
    if key.needs == "floor" and key.name != "undo":
        table.incident("floor", key.name, key.label.template, press.by, press.reason)
    elif key.mistake:
        table.incident("mistake", key.name, key.label.template)
    if deal := table.deal:
        deal.felt.strayed = False  # the dealer has seen the alarm; the street is still checked
        deal.ruling = None if key.mistake else deal.ruling
    key.do(table, press)
    table.last_key = key.where


def _elapsed(table: Table, timer: Timer) -> None:
    deal = table.deal
    if timer == "time_charge":
        table.change(time_due=True)
    elif deal and timer == "clock":
        deal.time_up = deal.clock is not None
    elif deal and next_step(table).kind == "still":
        deal.settle_street()


def _started(table: Table, started: Started) -> None:
    shift = table.shift
    kept = [deck for deck in shift.decks if deck in started.decks]
    table.change(
        terms=started.terms,  # a hand in play keeps its own
        decks=(*kept, *(deck for deck in started.decks if deck not in kept)),
        language=shift.language if shift.dealer else started.language,
        time_due=shift.time_due and started.terms.time_charge > 0,
    )
    if deal := table.deal:
        deal.counting = deal.betting.street < 7 and len(deal.hand.live) > 1
    else:
        table.undo = ()  # a restart folds only what follows the last hand
