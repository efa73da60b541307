"""Playing cards of our own drawing, in several styles."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from firmware_bridge.camera.images import Array
from firmware_bridge.faces import RANKS

WIDTH, HEIGHT = 250, 350
Colour = tuple[int, int, int]  # blue, green, red
_PAPER = (244, 247, 248)


@dataclass(frozen=True, slots=True)
class Style:
    index: int = 38  # the height of the rank
    breadth: float = 0.58  # its width against that
    stroke: int = 4
    serifs: bool = False
    slant: float = 0.0
    pip: float = 0.66  # the index's pip against the rank
    plump: float = 0.85  # a pip's width against its height
    four_corners: bool = False
    red: Colour = (45, 30, 200)
    black: Colour = (30, 26, 26)


STYLES = {
    "standard": Style(),
    "jumbo": Style(index=66, stroke=8, serifs=True, pip=0.62, red=(35, 20, 160)),
    "narrow": Style(index=40, breadth=0.42, stroke=3, serifs=True, pip=0.6, plump=0.72),
    "bold": Style(index=32, breadth=0.78, stroke=6, pip=0.85, plump=1.0, four_corners=True),
    "italic": Style(index=48, slant=0.16, stroke=5, red=(50, 70, 225), black=(70, 50, 45)),
}

# Pen strokes in a box of 10 by 10. A point is x,y and an arc is x,y,rx,ry,from,to in degrees.
_LETTERS = {
    "2": "5,2.6,4.6,2.6,180,395 0,10 10,10",
    "3": "0.5,0 9.5,0 4,4 4.8,7,5.2,3,260,520",
    "4": "7.5,10 7.5,0 0,7 10,7",
    "5": "9.5,0 1.5,0 4.8,6.8,5.2,3.2,220,515",
    "6": "5,6.8,5,3.2,180,540 6.5,6,6.5,6,180,290",
    "7": "0,0 10,0 3.5,10",
    "8": "5,2.3,4.2,2.3,0,360|5,7.3,5,2.7,0,360",
    "9": "5,3.2,5,3.2,0,360 3.5,4,6.5,6,0,110",
    "T": "-1.5,0 -1.5,10|7.3,5,4.2,5,0,360",
    "J": "8,0 4,7.4,4,2.6,0,180",
    "Q": "5,4.8,5,4.8,0,360|4.5,6.5 10.5,10.3",
    "K": "0.5,0 0.5,10|9.5,0 0.5,6|3.5,4 10,10",
    "A": "0,10 5,0 10,10|1.8,6.8 8.2,6.8",
    "O": "5,5,5,5,0,360",
    "E": "9,0 0,0 0,10 9,10|0,5 7,5",
    "R": "0,10 0,0 5,2.7,4.5,2.7,270,450 0,5.4|4,5.4 10,10",
}
_SERIFS = {
    "2": "10,10 10,8.4",
    "3": "0.5,0 0.5,1.5",
    "4": "5,10 10,10",
    "7": "0,0 0,1.8",
    "J": "5,0 11,0",
    "K": "-1,0 2.5,0|-1,10 2.5,10|7,0 11,0|7,10 11,10",
    "A": "-1,10 2.5,10|7.5,10 11,10",
}
_STEM = "5,5.5 4.4,8.5 3,10 7,10 5.6,8.5"
_PIPS = {
    "c": f"5,2.3,2.4,2.3,0,360|2.4,5.9,2.4,2.2,0,360|7.6,5.9,2.4,2.2,0,360|5,3 3,6 7,6|{_STEM}",
    "d": "5,0 7.3,2.7 10,5 7.3,7.3 5,10 2.7,7.3 0,5 2.7,2.7",
    "h": "2.5,2.7,2.5,2.7,145,350 7.5,2.7,2.5,2.7,190,395 5,10",
    "s": f"5,0 7.6,6.1,2.4,2.1,-40,170 2.4,6.1,2.4,2.1,10,220|{_STEM}",
}
# For each number, the rows of its two side columns and of its middle one, in twelfths.
_LAYOUTS = {
    "A": ((), (6,)),
    "2": ((), (0, 12)),
    "3": ((), (0, 6, 12)),
    "4": ((0, 12), ()),
    "5": ((0, 12), (6,)),
    "6": ((0, 6, 12), ()),
    "7": ((0, 6, 12), (3,)),
    "8": ((0, 6, 12), (3, 9)),
    "9": ((0, 4, 8, 12), (6,)),
    "T": ((0, 4, 8, 12), (2, 10)),
}


@cache
def _strokes(text: str) -> list[Array]:
    """Lines of points about the origin, in a box of 1 by 1."""
    lines = []
    for stroke in text.split("|"):
        points: list[Array] = []
        for part in stroke.split():
            x, y, *arc = map(float, part.split(","))
            rx, ry, start, end = arc or (0, 0, 0, 0)
            turn = np.radians(np.linspace(start, end, 24 if arc else 1))
            points.append(np.column_stack([x + rx * np.cos(turn), y + ry * np.sin(turn)]))
        lines.append(np.vstack(points) / 10 - 0.5)
    return lines


def _placed(
    text: str, x: float, y: float, width: float, height: float, slant: float = 0
) -> list[Array]:
    matrix = np.array([[width, 0], [-slant * height, height]])
    return [np.rint((line @ matrix + (x, y)) * 16).astype(np.int32) for line in _strokes(text)]


def _letter(
    card: Array, letter: str, x: float, y: float, height: float, ink: Colour, style: Style
) -> None:
    text = _LETTERS[letter] + (f"|{_SERIFS[letter]}" if style.serifs and letter in _SERIFS else "")
    lines = _placed(text, x, y, height * style.breadth, height, style.slant)
    stroke = max(2, round(style.stroke * height / style.index) - 1)
    cv2.polylines(card, lines, False, ink, stroke, cv2.LINE_AA, 4)


def _pip(card: Array, suit: str, x: float, y: float, height: float, style: Style) -> None:
    """A negative height draws it upside down."""
    for outline in _placed(_PIPS[suit], x, y, abs(height) * style.plump, height):
        cv2.fillPoly(card, [outline], style.red if suit in "dh" else style.black, cv2.LINE_AA, 4)


@cache
def draw_card(name: str, style: Style = STYLES["standard"]) -> Array:
    """A face, "joker" or "back", as BGR. The result is shared, so do not draw on it."""
    card = np.full((HEIGHT, WIDTH, 3), _PAPER, np.uint8)
    column = 12 + 0.68 * style.index * style.breadth
    margin = round(2 * column - 3)
    if name == "back":
        y, x = np.mgrid[14 : HEIGHT - 14, 14 : WIDTH - 14]
        card[14:-14, 14:-14][((x + y) % 22 > 4) & ((x - y) % 22 > 4)] = (150, 70, 30)
        return card
    if name == "joker":
        for row, letter in enumerate("JOKER"):
            height = 0.7 * style.index
            _letter(
                card, letter, column, 14 + height * (0.5 + 1.25 * row), height, style.black, style
            )
        _court(card, margin, 13, style.red)
        return np.minimum(card, card[::-1, ::-1])
    rank, suit = name[0], name[1]
    ink = style.red if suit in "dh" else style.black
    if rank not in _LAYOUTS:
        _court(card, margin, RANKS.index(rank), ink)
        _pip(card, suit, margin + 22, 62, 36, style)
    for x in (column, WIDTH - column)[: 1 + style.four_corners]:
        _letter(card, rank, x, 16 + style.index / 2, style.index, ink, style)
        height = style.index * style.pip
        _pip(card, suit, x, 23 + style.stroke / 2 + style.index + height / 2, height, style)
    card = np.minimum(card, card[::-1, ::-1])
    sides, middle = _LAYOUTS.get(rank, ((), ()))
    size = (WIDTH - 2 * margin) / 3.2
    top = 175 - 2.2 * size
    for x, rows in (
        (margin + size / 2 + 2, sides),
        (125, middle),
        (248 - margin - size / 2, sides),
    ):
        for row in rows:
            height = size * (1.8 if rank == "A" else 1 if row <= 6 else -1)
            _pip(card, suit, x, top + row * (HEIGHT - 2 * top) / 12, height, style)
    return card


def _court(card: Array, margin: int, seed: int, ink: Colour) -> None:
    """Half a figure. Suits of one colour share it, so only their pips tell them apart."""
    chance = np.random.default_rng(seed)
    cv2.rectangle(card, (margin, 36), (WIDTH - margin, HEIGHT - 36), (150, 80, 50), 1, cv2.LINE_AA)
    for colour in (ink, (40, 190, 235), (160, 90, 40)) * 3:
        robe = chance.integers((margin + 3, 100), (WIDTH - margin - 3, 185), (4, 2))
        cv2.fillPoly(card, [robe.astype(np.int32)], colour, cv2.LINE_AA)
    cv2.ellipse(card, (138, 82), (17, 22), 0, 0, 360, (40, 40, 40), 2, cv2.LINE_AA)
    cv2.rectangle(card, (122, 46 + seed % 3 * 4), (154, 62), (40, 190, 235), -1)
