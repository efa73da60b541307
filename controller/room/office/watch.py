"""Polls the room's database for the tiles, and withdraws them when they are too old to show."""

import threading
import time
from collections.abc import Callable

from controller.display.wire import encode
from controller.room.errors import RoomTrouble
from controller.room.office import tiles, wire
from controller.room.office.reading import reading

EVERY = 0.25  # seconds between polls
RETRY = 0.5
STALE = 3.0  # seconds; a hung database raises no error, so old tiles must expire

_UNANSWERED = encode(wire.Lost(type="lost", why="The room's database is not answering."))


class Watch:
    def __init__(self, url: str, changed: Callable[[], None]) -> None:
        self._url, self._changed = url, changed
        self._latest = _UNANSWERED, float("inf")  # a message, and when it expires

    @property
    def message(self) -> bytes:
        message, good_until = self._latest
        return message if time.monotonic() < good_until else _UNANSWERED

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                with reading(self._url) as db:
                    while not stop.is_set():
                        asked = time.monotonic()
                        self._keep(encode(tiles.room(db)), asked + STALE)
                        stop.wait(EVERY)
            except RoomTrouble as trouble:
                self._keep(encode(wire.Lost(type="lost", why=str(trouble))), float("inf"))
                stop.wait(RETRY)

    def _keep(self, message: bytes, good_until: float) -> None:
        self._latest = message, good_until
        self._changed()
