"""Polls the room's database for the tiles and for who may see them. Old tiles are withdrawn."""

import threading
import time
from collections.abc import Callable

from controller.display.wire import encode
from controller.room.database import Database
from controller.room.errors import RoomTrouble
from controller.room.office import tiles, wire
from controller.room.office.reading import reading
from controller.room.people import Person, people

EVERY = 0.25  # seconds between polls
RETRY = 0.5
STALE = 3.0  # seconds; a hung database raises no error, so old tiles must expire

_UNANSWERED = encode(wire.Lost(type="lost", why="The room's database is not answering."))


class Watch:
    def __init__(self, url: str, changed: Callable[[], None]) -> None:
        self._url, self._changed = url, changed
        self._latest = _UNANSWERED, float("inf")  # a message, and when it expires
        self.people: tuple[float, list[Person]] = 0, []  # when they were asked for, and who

    @property
    def message(self) -> bytes:
        message, good_until = self._latest
        return message if time.monotonic() < good_until else _UNANSWERED

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                with reading(self._url) as db:
                    while not stop.is_set():
                        self.poll(db)
                        stop.wait(EVERY)
            except RoomTrouble as trouble:
                self._keep(encode(wire.Lost(type="lost", why=str(trouble))), float("inf"))
                stop.wait(RETRY)

    def poll(self, db: Database) -> None:
        asked = time.monotonic()
        message = encode(tiles.room(db))
        self.people = asked, people(db)  # after the tiles, so a removed person sees no newer ones
        self._keep(message, asked + STALE)

    def _keep(self, message: bytes, good_until: float) -> None:
        self._latest = message, good_until
        self._changed()
