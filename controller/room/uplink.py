"""The uplink: takes parcels from a running table's feed, and delivers them to the room."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from uuid import uuid4

from pydantic import ValidationError
from pydantic_core import to_json

from controller.room import address, delivery
from controller.room.database import opened
from controller.room.errors import RoomTrouble
from controller.room.feed import Feed
from controller.room.parcel import Mark, Parcel

HEARTBEAT = 1.0  # seconds
FIRST_WAIT, LONGEST_WAIT = 0.1, 4.0  # seconds before trying again
FEED_TIMEOUT = 60.0  # seconds; the feed has the lowest priority on the Pi

_log = logging.getLogger("doorcard")


class Uplink:
    def __init__(self, url: str, feed: Feed) -> None:
        address.options(url)  # fail at once on a bad address: retrying would not help
        self._url, self._feed = url, feed
        self._sender = uuid4()
        self._logged: set[str] = set()  # errors logged since the uplink last caught up
        self._wait = FIRST_WAIT

    def run(self, stop: threading.Event) -> None:
        """Deliver until stopped, retrying after errors. No state is kept, so a kill is safe too."""
        while not stop.is_set():
            try:
                self._follow(stop)
            except RoomTrouble as trouble:
                self._log_once(str(trouble))
            stop.wait(self._wait)
            self._wait = min(2 * self._wait, LONGEST_WAIT)

    def _follow(self, stop: threading.Event) -> None:
        status, last_beat = None, 0.0
        with opened(self._url) as db:
            for parcel in self._parcels(delivery.marks(db)):
                receipt = delivery.deliver(db, parcel)
                if parcel.status != status or time.monotonic() - last_beat >= HEARTBEAT:
                    status, last_beat = parcel.status, time.monotonic()
                    delivery.send_heartbeat(db, self._sender, status)
                if parcel.trouble:
                    self._log_once(parcel.trouble)
                if parcel.end:
                    self._caught_up(parcel.end.seq, receipt.flags)
                if parcel.replaced or stop.is_set():
                    return

    def _parcels(self, marks: list[Mark]) -> Iterator[Parcel]:
        try:
            with closing(self._feed()) as line, line.makefile("rb") as answers:
                line.settimeout(FEED_TIMEOUT)
                line.sendall(to_json(marks) + b"\n")
                while True:
                    yield Parcel.model_validate_json(answers.readline())
                    line.sendall(b"\n")
        except (OSError, ValidationError) as error:
            why = getattr(error, "strerror", None) or "it stopped"
            raise RoomTrouble(
                f"The table's feed does not answer: {why}. See `journalctl -u 'doorcard-feed*'`."
            ) from None

    def _caught_up(self, seq: int, flags: tuple[str, ...]) -> None:
        self._logged.clear()
        self._wait = FIRST_WAIT
        _log.info("The room has this table's record, up to entry %d.", seq)
        for flag in flags:
            _log.warning("The room has flagged this table. %s", flag)

    def _log_once(self, trouble: str) -> None:
        if trouble not in self._logged:
            self._logged.add(trouble)
            _log.error("%s The table is not held up, and the uplink keeps trying.", trouble)
