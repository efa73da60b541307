"""The keys that are on the screen: the table's own, and those that the runtime adds."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from controller.rules.words import Words
from controller.table.commands.base import Key
from controller.table.dealer_view import Ask, DealerView, Menu, Offer, Role, Where
from firmware_bridge.signals import Button

MAX_CHOICES = 5  # beside the step, and on the keypad; reports of mistakes come last


class Task(NamedTuple):
    """A key for work outside the game, such as turning a page of a recall."""

    name: str
    where: Where
    label: Words
    run: Callable[..., None]  # called with the answers, each by its ask's name
    asks: tuple[Ask, ...] = ()
    needs: Role | None = None  # if set, `run` is given the `stamp` too
    refusal: Words | None = None


class Showing(NamedTuple):
    """A view, and what each of its keys does."""

    view: DealerView
    keys: dict[str, Key | Task]


def with_keys(view: DealerView, keys: Iterable[Key | Task]) -> Showing:
    by_name: dict[str, Key | Task] = {}
    buttons: dict[Button, Offer] = {}
    menus: defaultdict[Menu, list[Offer]] = defaultdict(list)
    choices, amounts = [], []
    for key in keys:
        by_name.setdefault(key.name, key)
        if isinstance(key, Key) and (key.detail or key.seat):
            offer = Offer(key.name, key.label, seat=key.seat, folds=key.folds, detail=key.detail)
        else:
            offer = Offer(key.name, key.label, key.asks, key.needs, key.refusal)
        match key.where:
            case "wrong" | "seats" | "floor" | "table" | "ahead" as menu:
                menus[menu].append(offer)
            case "choice":
                choices.append(offer)
                if isinstance(key, Key) and key.incident == "mistake":
                    menus["wrong"].append(offer)  # a dealer looks for it there as well
            case "amount":
                amounts.append(offer._replace(small=True))
            case button:
                buttons[button] = offer
    keyed = replace(
        view,
        keys=buttons,
        choices=(*choices[:MAX_CHOICES], *amounts),
        menus={name: tuple(offers) for name, offers in menus.items()},
    )
    return Showing(keyed, by_name)
