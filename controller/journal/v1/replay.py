"""Replays the entries of a version 1 journal to find its table's last state."""

from collections.abc import Iterable
from dataclasses import fields

from controller.journal.v1.betting import Json
from controller.journal.v1.draws import drawn
from controller.journal.v1.keys import press
from controller.journal.v1.state import (
    Books,
    Hand,
    Player,
    PublicCard,
    PublicFelt,
    Shift,
    TableState,
)
from controller.journal.v1.table import Deal, Table, not_none

# Kinds of entry that do not change the table's state.
PASSED_OVER = (
    "HandRecord", "Reopened", "Cash", "Incident", "ShiftClosed", "Note", "Strayed", "HiddenOpened",
)  # fmt: skip


class CannotFollow(Exception):
    """No table of version 1 can have written these entries."""


def last_state(entries: Iterable[tuple[str, Json]]) -> TableState:
    """The table's state after these entries, each a row's kind and body.

    The entries begin at the latest valid checkpoint, if there is one. If they end between a press
    and the checkpoint that it should have written, that press does not count.
    """
    table = Table()
    for number, (kind, body) in enumerate(entries, 1):
        try:
            follow(table, kind, body)
        except (LookupError, ValueError, TypeError, AttributeError):
            # The original errors' messages could quote a hidden card.
            raise CannotFollow(f"entry {number} of those given cannot be followed") from None
    hand = felt = None
    if deal := table.deal:
        hand = Hand(**{field.name: getattr(deal, field.name) for field in fields(Hand)})
        felt = _public_felt(deal)
    return TableState(table.shift, table.frozen, table.verifying, hand, felt)


def follow(table: Table, kind: str, body: Json) -> None:
    if kind == "Shift":
        table.shift, table.deal, table.verifying = _checkpoint(body), None, ()
        table.frozen = table.ending = False
    elif kind not in PASSED_OVER:
        if table.ending:
            raise ValueError("a checkpoint is missing")
        _event(table, kind, body)
        if table.deal:
            table.deal.lay_held()


def _checkpoint(body: Json) -> Shift:
    shift = Shift(**body)
    shift.players = {int(seat): Player(**player) for seat, player in body["players"].items()}
    shift.decks, shift.verified = tuple(body["decks"]), tuple(body["verified"])
    shift.books = Books(**body["books"])
    return shift


def _event(table: Table, kind: str, body: Json) -> None:
    shift, deal = table.shift, table.deal
    match kind, body.get("timer"):
        case "Pressed", None:
            press(table, body["key"], body.get("answers", {}), body.get("by"))
        case "Drawn", None:
            drawn(table, body)
        case "Elapsed", "still":  # this timer ran only while a street was out and beyond doubt
            not_none(deal).settle_street()
        case "Elapsed", "clock":
            if deal:
                deal.time_up = deal.clock is not None
        case "Elapsed", "time_charge":
            shift.time_due = True
        case "DeviceChanged", None:
            faults = shift.faults | {body["device"]: body["trouble"]}
            shift.faults = {device: trouble for device, trouble in faults.items() if trouble}
        case "DecksChanged", None:
            shift.verified = tuple(deck for deck in shift.verified if deck != body["deck"])
            shift.decks, table.verifying = tuple(body["decks"]), ()
        case "Started", None:
            _started(shift, body)
            if deal:
                deal.counting = deal.betting.street < 7 and len(deal.betting.in_hand) > 1
        case _:
            raise ValueError("version 1 had no such entry")


def _started(shift: Shift, body: Json) -> None:
    kept = [deck for deck in shift.decks if deck in body["decks"]]
    shift.decks = (*kept, *(deck for deck in body["decks"] if deck not in kept))
    shift.terms = body["terms"]  # a hand in play keeps its own
    if not shift.dealer:
        shift.language = body["language"]
    if not shift.terms["time_charge"]:
        shift.time_due = False


def _public_felt(deal: Deal) -> PublicFelt:
    felt, public = deal.felt, deal.public()
    cards = {
        place: PublicCard(public.get(place), place in public and bool(card.keyed), card.settled)
        for place, card in felt.cards.items()
    }
    unseen: Json = {"cards": cards, "held": len(felt.held), "aside": len(felt.aside)}
    return PublicFelt(**vars(felt) | unseen)
