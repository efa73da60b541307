"""The whole state of a table, and the shape of a key.

An event is applied to a copy, so a Table that has been handed out never changes again.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from controller.rules.words import Words, say
from controller.table.deal import Deal
from controller.table.events import Pressed
from controller.table.records import Cash, Incident, Player, Record, Shift
from controller.table.view import Ask, Menu, Option, Role
from firmware_bridge.signals import Button

Where = Button | Menu | Literal["choice"]
_LEDGER = {
    "buy_in": "buy_ins",
    "cash_out": "cash_outs",
    "correction": "corrections",
    "time_charge": "time_charges",
}


class Undo(NamedTuple):
    """How things stood before a press."""

    label: Words
    shift: Shift
    deal: Deal | None
    cash: tuple[Cash, ...]
    draws: int | None  # if the press moved cards: it can be undone only until the next draw
    floor: bool


@dataclass(slots=True)
class Table:
    shift: Shift
    deal: Deal | None = None
    frozen: bool = False
    undo: tuple[Undo, ...] = ()
    last_key: Where | None = None
    verifying: tuple[str | None, ...] = ()  # cards passed so far; None is one of another deck
    records: tuple[Record, ...] = ()  # to be journalled with the event that led here

    def copy(self) -> "Table":
        return replace(self, deal=self.deal and self.deal.copy(), records=())

    @property
    def playing(self) -> Deal:
        assert self.deal
        return self.deal

    def change(self, **changes: Any) -> None:
        self.shift = replace(self.shift, **changes)

    def seat(self, number: int, player: Player | None) -> None:
        players = {**self.shift.players, number: player}
        self.change(players={seat: p for seat, p in sorted(players.items()) if p})

    def book(self, cash: Cash) -> None:
        books, line = self.shift.books, _LEDGER[cash.kind]
        self.change(books=replace(books, **{line: getattr(books, line) + cash.amount}))
        self.records += (cash,)

    def cash(
        self,
        kind: Literal["buy_in", "cash_out", "correction", "time_charge"],
        seat: int,
        amount: int,
    ) -> None:
        if amount:
            name = self.shift.players[seat].name
            self.book(Cash(kind, seat, name, amount, self.shift.dealer or ""))

    def incident(
        self,
        kind: Literal["mistake", "shoe", "floor", "undo"],
        name: str,
        label: str,
        by: str | None = None,
        reason: str = "",
    ) -> None:
        shift = self.shift
        self.records += (Incident(kind, name, label, shift.hands, shift.dealer or "", by, reason),)


Do = Callable[[Table, Pressed], None]


class Key(NamedTuple):
    """Something that can be pressed now. The view shows it, and only such a press is accepted."""

    name: str
    where: Where
    label: Words
    do: Do
    asks: tuple[Ask, ...] = ()
    needs: Role | None = None
    refusal: Words | None = None
    mistake: bool = False  # it reports one, which goes on the dealer's record
    # chips: undo leaves the cards as they lie; cards: it moves them back; final: nothing before
    # this press can be undone; none: undo passes over it
    undo: Literal["chips", "cards", "floor", "final", "none"] = "chips"


def number(press: Pressed, name: str) -> int:
    return int(press.answers[name])


def ask_seat(seats: Iterable[int], name: str = "seat", label: Words | None = None) -> Ask:
    options = tuple(_SEATS[seat] for seat in seats)
    return Ask(name, "choice", label or say("Which seat?"), options)


def ask_whether(name: str, label: Words) -> Ask:
    return Ask(name, "choice", label, (Option(0, say("No")), Option(1, say("Yes"))))


_SEATS = {seat: Option(seat, say("Seat {seat}", seat=seat)) for seat in range(1, 9)}
