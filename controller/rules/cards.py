"""How single cards compare. A card is its face, such as "As"."""

RANKS = "23456789TJQKA"
SUITS = "cdhs"
FACES = tuple(rank + suit for suit in SUITS for rank in RANKS)

ACE = 14
RANK = {face: RANKS.index(face[0]) + 2 for face in FACES}
LOW_RANK = {face: 1 if rank == ACE else rank for face, rank in RANK.items()}
_SUIT = {face: SUITS.index(face[1]) for face in FACES}


# Sort key, highest card last: by rank with the ace high, then clubs, diamonds, hearts, spades.
high_order = {face: RANK[face] * 4 + _SUIT[face] for face in FACES}.__getitem__
# The same sort key, but with the ace low.
ace_low_high_order = {face: LOW_RANK[face] * 4 + _SUIT[face] for face in FACES}.__getitem__
# Sort key, lowest card last: by rank with the ace low, then spades down to clubs.
low_order = {face: -(LOW_RANK[face] * 4 + _SUIT[face]) for face in FACES}.__getitem__
