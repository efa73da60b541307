"""The feed hands a table's public record to its uplink, which may not read the data folder.

The feed runs as the table's user, in a process apart from the controller. The uplink sends it one
line of marks, and then an empty line each time that it has delivered a parcel.
"""

import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from controller.journal import file
from controller.room.outbox import Outbox, Replaced
from controller.room.parcel import Damage, Mark, Parcel
from controller.room.status import ViewSource, status_of
from firmware_bridge.errors import DoorcardError

Feed = Callable[[], socket.socket]  # opens a new connection to a feed

POLL = 0.2  # seconds between checks of the screen, and of a journal that is fully sent
ENTRIES_A_SECOND = 2000  # a limit, since low priority alone would not spare the disk or the server
LONGEST_MARKS = 8_000_000  # bytes
# The pause between checks of the whole journal: REST seconds, plus REST_FACTOR times as long as the
# last check took.
REST, REST_FACTOR = 60.0, 30

_MARKS = TypeAdapter(list[Mark])


def serve(line: socket.socket, data: Path, look: ViewSource) -> None:
    """Send parcels until the uplink disconnects or breaks the protocol."""
    with suppress(OSError, ValidationError), line, line.makefile("rwb") as uplink:
        marks = _MARKS.validate_json(uplink.readline(LONGEST_MARKS))
        follower = _Follower(data, marks)
        parcel = Parcel()  # empty, so that the status reaches even a room that refuses entries
        status, looked = None, -inf
        while True:
            if time.monotonic() - looked >= POLL:  # parcels come faster during a catch-up
                looked, status = time.monotonic(), status_of(look())
            parcel.status = status
            uplink.write(parcel.model_dump_json(exclude_defaults=True).encode() + b"\n")
            uplink.flush()
            if parcel.replaced or uplink.read(1) != b"\n":
                return
            parcel = follower.next()


def beside(data: Path, look: ViewSource) -> Feed:
    """A feed on a thread of the uplink's process, for when one user may run both."""

    def connect() -> socket.socket:
        near, far = socket.socketpair()
        threading.Thread(target=serve, args=(far, data, look), name="feed", daemon=True).start()
        return near

    return connect


def at(path: Path) -> Feed:
    def connect() -> socket.socket:
        line = socket.socket(socket.AF_UNIX)
        try:
            line.connect(str(path))
        except OSError:
            line.close()
            raise
        return line

    return connect


class _Follower:
    def __init__(self, data: Path, marks: list[Mark]) -> None:
        self._data, self._marks = data, marks
        self._outbox: Outbox | None = None
        self._settled: object = None  # the files' state when everything had been sent
        self._end_sent = False
        self._check: Iterator[Damage | None] | None = None
        self._check_due = self._check_began = 0.0

    def next(self) -> Parcel:
        try:
            if self._settled == self._fingerprint():
                time.sleep(POLL)
            return (
                self._next_entries() if self._settled != self._fingerprint() else self._next_check()
            )
        except Replaced:
            return Parcel(replaced=True)
        except DoorcardError as error:
            self._check = None
            time.sleep(POLL)
            return Parcel(trouble=str(error))

    def _next_entries(self) -> Parcel:
        fingerprint = self._fingerprint()
        self._outbox = self._outbox or Outbox(self._data, self._marks)
        if parcel := self._outbox.take():
            time.sleep(len(parcel.entries) / ENTRIES_A_SECOND)
            return parcel
        self._settled = fingerprint
        if self._end_sent or not self._outbox.done:  # a new journal is empty for a moment
            return Parcel()
        end, self._end_sent = self._outbox.end(), True
        return Parcel(end=end)

    def _next_check(self) -> Parcel:
        assert self._outbox
        now = time.monotonic()
        if self._check is None and now >= self._check_due:
            self._check, self._check_began = self._outbox.check(), now
        for damage in self._check or ():
            return Parcel(damage=damage)
        if self._check:
            self._check, self._check_due = (
                None,
                now + REST + REST_FACTOR * (now - self._check_began),
            )
        return Parcel()

    def _fingerprint(self) -> object:
        """A fingerprint of the journal's files, which shows a write without opening the journal."""
        path, found = self._data / file.FILE, list[object]()
        for part in path, file.beside(path, "-wal"):
            with suppress(OSError):
                stat = part.stat()
                found.append((stat.st_ino, stat.st_size, stat.st_mtime_ns))
        with suppress(OSError):
            found.append(file.beside(path, "-tip").read_bytes())
        return found
