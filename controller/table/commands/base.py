"""The shape of a command, and of the key that offers one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, dataclass_transform

from controller.rules.words import Words, say
from controller.table import facts
from controller.table.dealer_view import Ask, Option, Role, Where
from controller.table.facts import Fact
from controller.table.records import Shift
from controller.table.state import Table
from controller.table.view import FIRST_DAY


@dataclass_transform()
class Command:
    def __init_subclass__(cls) -> None:
        dataclass(eq=False, repr=False)(cls)  # no repr, since a field may be a hole card

    def decide(self, table: Table) -> Iterator[Fact]:
        """Yield what happens, or raise Refusal. Each fact is applied to `table` when yielded."""
        raise NotImplementedError


class Stamp(NamedTuple):
    """When a key was pressed and, if it needs a PIN, by whom and why."""

    at: int = 0  # milliseconds since 1970
    by: str | None = None
    reason: str = ""
    level_left_ms: int | None = None  # time left in a tournament's level, if its clock is running
    day: tuple[int, int] = FIRST_DAY  # the local midnights before and after `at`


class Key(NamedTuple):
    """Something that can be pressed now. The table accepts only the keys that it offers."""

    name: str
    where: Where
    label: Words
    command: Callable[..., Command]  # called with the answers, each by its ask's name
    asks: tuple[Ask, ...] = ()
    needs: Role | None = None
    refusal: Words | None = None
    if_refused: Command | None = None  # run when the press is refused, so that the table notes it
    signed: bool = False  # the command takes the `stamp` too
    incident: Literal["mistake", "floor"] | None = None  # how the report counts it
    undo: facts.UndoScope | None = "chips"  # None makes no undo point, so undo skips the press
    floor_undoes: bool = False
    mucks: bool = False
    in_chips: bool = True  # whether its amounts must be whole numbers of the table's chips
    # Called with the table and the answers; returns an amount that the dealer must confirm.
    query: Callable[..., facts.AmountQueried | None] | None = None
    seat: int | None = None  # the seat that it is drawn on, such as a later one to skip ahead to
    folds: tuple[int, ...] = ()  # the seats that it folds on the way
    detail: Words | None = None


def mistake_key(
    name: str,
    label: Words,
    command: Callable[..., Command],
    *asks: Ask,
    urgent: bool = False,
    undo: facts.UndoScope = "cards",
) -> Key:
    """A key in the "Something went wrong" menu. If urgent, it is beside the step as well."""
    where: Where = "choice" if urgent else "wrong"
    return Key(name, where, label, command, asks, incident="mistake", undo=undo)


def floor_key(
    name: str,
    label: Words,
    command: Callable[..., Command],
    *asks: Ask,
    undo: facts.UndoScope | None = None,
) -> Key:
    return Key(name, "floor", label, command, asks, needs="floor", incident="floor", undo=undo)


def incident(
    table: Table,
    kind: Literal["mistake", "shoe", "floor", "undo"],
    what: Words,
    stamp: Stamp | None = None,
) -> facts.Incident:
    shift, stamp = table.shift, stamp or Stamp()
    dealer = shift.dealer or ""
    return facts.Incident(kind, what.template, shift.hands, dealer, stamp.by, stamp.reason)


def cash(table: Table, kind: facts.CashKind, seat: int, amount: int) -> Iterator[Fact]:
    if amount:
        player = table.shift.players[seat]
        yield facts.Cash(kind, seat, player.number, player.name, amount, table.shift.dealer or "")


def query_if_far(table: Table, query: facts.AmountQueried) -> facts.AmountQueried | None:
    """The query, if its amount is far from the recorded stack, and otherwise None.

    Tips and miscounts make a stack drift, but seldom to under half or over double.
    """
    less, more = sorted([query.amount, query.recorded])
    big_bet = table.terms.stakes.big_bet
    nothing_left = query.what == "all_in" and not query.amount
    return query if more > 2 * less and (more - less > 2 * big_bet or nothing_left) else None


_WHICH_SEAT = say("Which seat?")


def ask_seat(seats: Iterable[int], name: str = "seat", label: Words = _WHICH_SEAT) -> Ask:
    return Ask(name, "choice", label, _seat_options(tuple(seats)))


@lru_cache(maxsize=1024)
def _seat_options(seats: tuple[int, ...]) -> tuple[Option, ...]:
    return tuple(Option(seat, say("Seat {seat}", seat=seat)) for seat in seats)


def name_player(seat: int, name: str) -> Words:
    return (
        say("Seat {seat}: {name}", seat=seat, name=name) if name else say("Seat {seat}", seat=seat)
    )


def ask_player(
    shift: Shift, seats: Iterable[int], name: str = "seat", label: Words = _WHICH_SEAT
) -> Ask:
    """Ask for a seat by its player's name, even if there is only one, since chips will move."""
    options = tuple(Option(seat, name_player(seat, shift.players[seat].name)) for seat in seats)
    return Ask(name, "choice", label, options, always=True)


def ask_whether(name: str, label: Words) -> Ask:
    return Ask(name, "choice", label, (Option(0, say("No")), Option(1, say("Yes"))))


def ask_number(name: str, label: Words, numbers: range) -> Ask:
    return Ask(name, "choice", label, _number_options(numbers))


@lru_cache(maxsize=64)
def _number_options(numbers: range) -> tuple[Option, ...]:
    return tuple(Option(n, say("{n}", n=n)) for n in numbers)
