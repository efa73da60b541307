"""The JSON that the office's page reads. Times and amounts are sent already formatted.

The page's scripts are type-checked against these types.
"""

from typing import Literal

from typing_extensions import TypedDict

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
    doubt: str  # says so if the table cannot tell whether the floor has come


class LiveState(TypedDict):
    state: str
    note: str  # shown when there is no `play`
    play: Play | None
    troubles: list[Trouble]


class Tile(LiveState):
    name: str
    label: str
    call: Call | None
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


class Day(TypedDict):
    date: str
    title: str
    hours: str
    before: str
    after: str | None
    figures: str | None  # HTML from reports/page.py, unless nothing was played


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
    raked: bool  # whether to say that the pot is before the rake
    seated: str  # where the player who was searched for sat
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
    pot_note: str  # how the rake and the drop came out of the pot
    timeline: list[TimelineLine]
    afterwards: list[TimelineLine]  # rulings and money before the next hand
