"""How single cards compare. A card is its face, such as "As"."""

from firmware_bridge.faces import FACES, RANKS, SUITS

RANK = {face: RANKS.index(face[0]) + 2 for face in FACES}
LOW_RANK = {face: 1 if rank == 14 else rank for face, rank in RANK.items()}
_SUIT = {face: SUITS.index(face[1]) for face in FACES}


def high_order(card: str) -> int:
    """Greater is higher: by rank with the ace high, then clubs, diamonds, hearts, spades."""
    return RANK[card] * 4 + _SUIT[card]


def low_order(card: str) -> int:
    """Greater is lower: by rank with the ace low, then spades down to clubs."""
    return -(LOW_RANK[card] * 4 + _SUIT[card])
