"""The JSON that the office's page reads. Times and amounts are sent already formatted.

The page's scripts are type-checked against these types.
"""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from controller.charts import Shape
from controller.display.wire import Beat, View


class Trouble(TypedDict):
    title: str  # a word or two, the same for every table that has this trouble
    detail: str


class Chair(TypedDict):
    number: int
    open: bool


class Play(TypedDict):
    """What a connected table reports about its game."""

    game: str
    stakes: str
    spread: str  # the name on the menu of games
    progress: str  # a tournament's level and clock, the hands left in a rotation, or cards only
    tournament: bool
    dealer: str | None
    in_box: str  # how long the dealer has been at the table
    seats: list[Chair]
    pace: int | None  # hands an hour of play, over the last hour


class Call(TypedDict):
    why: str
    waited: str


class LiveState(TypedDict):
    state: str
    note: str  # shown when there is no `play`
    play: Play | None
    call: Call | None
    troubles: list[Trouble]


class Tile(LiveState):
    name: str
    label: str
    journal: int | None  # the journal that the table is adding to
    hand: int | None  # the hand in play
    hands: int  # how many ended in the last hour


class Room(TypedDict):
    type: Literal["room"]
    clock: str
    date: str
    simulated: bool
    tables: list[Tile]
    retired: list[str]  # tables that have no tile, and whose hands can still be found


class Lost(TypedDict):
    type: Literal["lost"]
    why: str


Message = Room | Lost | Beat


class Link(TypedDict):
    tab: str
    values: dict[str, str | int]


class Cell(TypedDict):
    text: str
    value: float | None  # what a column of figures is sorted by
    link: NotRequired[Link]
    gauge: NotRequired[Shape]


class Sheet(TypedDict):
    key: str
    title: str
    columns: tuple[str, ...]
    rows: list[list[Cell]]
    note: str  # says so if some rows are left out


class Chart(TypedDict):
    title: str
    peak: str
    drawing: Shape


class Total(TypedDict):
    title: str
    figures: list[str]


class Day(TypedDict):
    date: str
    title: str
    hours: str
    before: str
    after: str | None
    totals: list[Total]
    charts: list[Chart]
    sheets: list[Sheet]


class HandHeading(TypedDict):
    table: str
    journal: int
    hand: int
    name: str  # includes the journal, if the table has used the number twice


class Found(HandHeading):
    day: str
    times: str
    dealer: str
    game: str
    pot: str
    outcome: str
    then: bool  # whether the hand was in play at the time that was asked for


class Search(TypedDict):
    title: str
    hands: list[Found]
    # The parameters that ask for the next pages, if there may be more hands.
    before: str | None
    after: str | None


class TimelineLine(TypedDict):
    at: str
    text: str
    trouble: bool


class Hand(HandHeading):
    facts: list[str]
    result: View
    timeline: list[TimelineLine]
