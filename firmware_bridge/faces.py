"""The 52 card faces. A face is its rank and its suit, such as "As" or "Th"."""

RANKS = "23456789TJQKA"
SUITS = "cdhs"
FACES = tuple(rank + suit for suit in SUITS for rank in RANKS)

_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\N{VARIATION SELECTOR-16}")
_BY_SPELLING = {face.lower(): face for face in FACES}


def respell(text: str) -> str:
    """Faces as people type them (`10H`, `A♠`), in lower case at two letters each."""
    text = text.lower().replace("10", "t")
    return text if text.isascii() else text.translate(_SIGNS)


def parse_face(text: str) -> str | None:
    return _BY_SPELLING.get(respell(text.strip()))
