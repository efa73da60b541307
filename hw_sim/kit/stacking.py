"""Stacking a deck, so that the cards come out as a test wants them."""

import re
from collections.abc import Iterable, Mapping
from random import Random

from firmware_bridge.errors import BadInput
from firmware_bridge.faces import parse_face

Cards = str | Iterable[str]
Stack = Cards | Mapping[int, Cards]
ANY = "??"
_THIRD_STREET = 3


def faces_of(cards: Cards) -> list[str]:
    """Faces from "As 10h ??" or from a list."""
    typed = re.findall(r"[^\s,]+", cards) if isinstance(cards, str) else list(cards)
    for card in typed:
        if card != ANY and not parse_face(card):
            raise BadInput(f"{card!r} is not a card. Write rank and suit, such as Th, or {ANY}.")
    return [parse_face(card) or ANY for card in typed]


def dealing_order(hands: Mapping[int, Cards]) -> list[str]:
    """The cards in the order of dealing, with burns. A seat that is given fewer cards folds."""
    rows = [faces_of(hands[seat]) for seat in sorted(hands)]
    order: list[str] = []
    for nth in range(max(map(len, rows), default=0)):
        if nth >= _THIRD_STREET:
            order.append(ANY)  # the burn
        order += [row[nth] for row in rows if nth < len(row)]
    return order


def stacked(top: Stack, pack: Iterable[str], chance: Random) -> list[str]:
    """The whole pack: `top` first, with the rest shuffled into its gaps and under it."""
    order = dealing_order(top) if isinstance(top, Mapping) else faces_of(top)
    rest = sorted(pack)
    for face in order:
        if face != ANY:
            if face not in rest:
                raise BadInput(f"{face} is stacked twice, or is not among these cards.")
            rest.remove(face)
    if order.count(ANY) > len(rest):
        raise BadInput(f"That stack takes {len(order)} cards, and there are not so many.")
    chance.shuffle(rest)
    return [rest.pop() if face == ANY else face for face in order] + rest
