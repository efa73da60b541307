"""The demo's two switches, for seat readers and for cards only. Each sets up a new table."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Self

from controller.display.live_table import Press
from controller.rules.house import Drop, Rake
from controller.rules.words import Words
from controller.table.dealer_view import DealerView
from controller.table.players import PlayersView
from controller.table.terms import Spread
from hw_sim.demo.room import Room
from hw_sim.rig import TERMS, Rig
from hw_sim.seat_readers import EVERY_SPOT

Arguments = dict[str, Any]  # of a Rig
STARTING_BETS = 50  # big bets, for a tournament whose settings give no starting chips


def with_seat_readers(table: Arguments, on: bool) -> Arguments:
    return table | {"spots": EVERY_SPOT if on else ()}


def with_cards_only(table: Arguments, on: bool) -> Arguments:
    menu = table.get("menu") or (Spread(replace(table.get("terms", TERMS), name="Demo")),)
    games = tuple(_cards_only(spread) if on else _bets_keyed(spread) for spread in menu)
    return table | {"terms": games[0].terms, "menu": games}


def _cards_only(spread: Spread) -> Spread:
    terms = replace(spread.terms, cards_only=True, rake=Rake(), drop=Drop(), time_charge=0)
    return replace(spread, terms=terms)


def _bets_keyed(spread: Spread) -> Spread:
    terms = replace(spread.terms, cards_only=False)
    chips = STARTING_BETS * terms.stakes.big_bet if spread.levels else 0
    return replace(spread, terms=terms, starting_chips=spread.starting_chips or chips)


_SWITCHES = {"seat_readers": with_seat_readers, "cards_only": with_cards_only}


class Demo:
    """The LiveTable behind the demo's screen. It stays valid when a switch replaces its room."""

    room: Room

    def __init__(self, table: Arguments, seed: int, language: str = "en") -> None:
        self._table, self._seed, self._language = table, seed, language
        self._watchers: list[tuple[Callable[[DealerView], None], Callable[[Words], None]]] = []
        self._players_watchers: list[Callable[[], None]] = []
        self._turned: dict[str, bool] = {}
        self._switching = threading.Lock()
        self._running = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._switching:
            self._running.close()

    def open(self, autoplay: bool = False, **switches: bool) -> None:
        """Set up a new table in place of the last. Until a switch is turned, the settings hold."""
        with self._switching, ExitStack() as new:
            self._turned |= switches
            table = self._table
            for name, on in self._turned.items():
                table = _SWITCHES[name](table, on)
            rig = new.enter_context(Rig(**table, seed=self._seed, realtime=True))
            room = new.enter_context(Room(rig, self._seed, autoplay))
            room.open(self._language)
            with self._running:  # the old table is closed once the new one is on the screen
                self.room = room
                for shown, refused in self._watchers:
                    room.watch(shown, refused)
                    shown(room.view)
                for changed in self._players_watchers:
                    rig.watch_for_players(changed)
            self._running = new.pop_all()

    def switch(self, name: str) -> None:
        """Turn over one of the switches that the room has."""
        self.open(self.room.autoplay, **{name: not self.room.switches[name]})

    @property
    def view(self) -> DealerView:
        return self.room.view

    @property
    def stalled(self) -> bool:
        return self.room.stalled

    def watch(self, shown: Callable[[DealerView], None], refused: Callable[[Words], None]) -> None:
        self._watchers.append((shown, refused))
        self.room.watch(shown, refused)

    @property
    def players_view(self) -> PlayersView:
        return self.room.rig.players_view

    def watch_for_players(self, changed: Callable[[], None]) -> None:
        self._players_watchers.append(changed)
        self.room.rig.watch_for_players(changed)

    def picture(self) -> bytes | None:
        return self.room.picture()

    def press(self, press: Press) -> Words | None:
        return self.room.press(press)
