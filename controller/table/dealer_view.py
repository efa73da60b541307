"""What the dealer may press, and the dealer's whole screen.

A tool may put anything here in place of the table, even a recalled hand's hidden cards. So nothing
that the players see is made from it.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from controller.rules.words import Words
from controller.table.view import TableView
from firmware_bridge.signals import Button

Role = Literal["dealer", "floor"]
Menu = Literal["wrong", "seats", "floor", "table", "ahead"]
# A key's place on the screen. A choice is by the step, and so is a row of amounts to bet.
Where = Button | Menu | Literal["choice", "amount"]
BackupTrouble = Literal["failed", "overdue"]


class Option(NamedTuple):
    value: str | int
    label: Words
    refusal: Words | None = None  # with one, it is shown as not allowed


class Ask(NamedTuple):
    """One thing to enter before a press is sent.

    The answer to a choice is its option's value; to an amount, decimal text in currency units with
    a point ("12.5"); to a card, a face; to a number or a PIN, its digits; to a time, "HH:MM". A
    text may be left empty.
    """

    name: str
    kind: Literal["choice", "amount", "card", "number", "time", "text", "pin"]
    label: Words
    options: tuple[Option, ...] = ()
    default: int | None = None  # cents
    always: bool = False  # a choice is put even if it has only one option


class Offer(NamedTuple):
    """Something that a person can do. With a refusal it is shown as not allowed."""

    key: str
    label: Words
    asks: tuple[Ask, ...] = ()
    needs: Role | None = None  # a name and a PIN; from the floor, a reason too
    refusal: Words | None = None
    seat: int | None = None  # the seat that it is drawn on
    folds: tuple[int, ...] = ()  # the seats that it folds on the way
    detail: Words | None = None  # all that it does on the way
    small: bool = False  # one of a row of amounts


@dataclass(frozen=True)
class DealerView(TableView):
    keys: dict[Button, Offer] = field(default_factory=dict)  # an absent one does nothing now
    choices: tuple[Offer, ...] = ()  # answers to the step, shown beside it
    menus: dict[Menu, tuple[Offer, ...]] = field(default_factory=dict)
    prompt: int = 0  # a press names the prompt that it answers
    staff: tuple[tuple[str, Role], ...] = ()
    banner: Words | None = None  # that hidden cards are open
    picture: bool = False  # the camera's set-up picture is being served
    simulated: bool = False
    backup: BackupTrouble | None = None
    clock_set_by: int = 0  # seconds that a keyed time is ahead of the system's

    @classmethod
    def of(cls, view: TableView, **changes: Any) -> Self:
        return cls(**vars(view) | changes)
