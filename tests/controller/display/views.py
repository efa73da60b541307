"""Views made by hand, and a stand-in table that shows them."""

import threading
from dataclasses import replace

from controller.rules.words import say
from controller.table.dealer_view import DealerView, Offer
from controller.table.view import CardView, SeatView, Step


def cards(text):
    """`-- -- Ah` is two down cards and a door; `??` is up but unknown; `*` marks one that plays."""
    return tuple(
        CardView(None if word[0] in "-?" else word[:2], word != "--", plays="*" in word)
        for word in text.split()
    )


def seats(*taken):
    by_number = {seat.number: seat for seat in taken}
    return tuple(by_number.get(n, SeatView(n, "empty")) for n in range(1, 9))


def betting(**changes):
    view = DealerView(
        Step("act", say("Seat {seat}: {amount:money} to call", seat=5, amount=400), seat=5),
        seats(
            SeatView(2, "live", "Ada", 9550, 400, cards("-- -- Th 4c")),
            SeatView(5, "live", "Boris", 12000, 0, cards("-- -- As 2d")),
        ),
        keys={
            "fold": Offer("fold", say("Fold")),
            "call": Offer("call", say("Call {amount:money}", amount=400)),
            "bet": Offer("bet", say("Raise"), refusal=say("Betting is capped")),
        },
        prompt=7,
    )
    return replace(view, **changes)


class StillTable:
    """Shows what it is given, notes each press, and answers as it is told."""

    def __init__(self, view):
        self.view = view
        self.presses = []
        self.answer = None
        self.jpeg = None
        self.disk = threading.Event()  # clear it to stall the table
        self.disk.set()
        self._watchers, self._players_watchers = [], []

    @property
    def stalled(self):
        return not self.disk.is_set()

    def show(self, view):
        self.view = view
        for shown, _ in self._watchers:
            shown(view)

    def refuse(self, words):
        for _, refused in self._watchers:
            refused(words)

    def show_players(self, view):
        self.players_view = view
        for changed in self._players_watchers:
            changed()

    def watch_for_players(self, changed):
        self._players_watchers.append(changed)

    def watch(self, shown, refused):
        self._watchers.append((shown, refused))

    def press(self, press):
        self.presses.append(press)
        self.disk.wait()
        return self.answer

    def picture(self):
        return self.jpeg
