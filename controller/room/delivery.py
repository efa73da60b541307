"""A table's calls to the room's database, and `sync`, which sends a journal and then stops."""

import json
import time
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID

from controller.journal.audit import Progress
from controller.room.database import Database, opened, value
from controller.room.errors import RoomTrouble
from controller.room.outbox import Outbox, Replaced
from controller.room.parcel import Mark, Parcel


class Receipt(NamedTuple):
    taken: int = 0  # entries that were new to the room
    # The room's standing warnings that this table's past has changed. They come once all is sent.
    flags: tuple[str, ...] = ()


def marks(db: Database) -> list[Mark]:
    """Some of the entries that the room holds, from which the table learns where to resume."""
    return [Mark(*row) for row in db.execute("SELECT * FROM doorcard.marks()")]


def deliver(db: Database, parcel: Parcel) -> Receipt:
    """Send a parcel to the room. Sending the same one twice is safe."""
    taken, flags = 0, []
    if parcel.damage:
        db.execute("SELECT doorcard.damaged(%s, %s)", parcel.damage)
    if parcel.entries:
        query = "SELECT doorcard.append(%s, decode(%s, 'hex'), %s)"
        taken = value(db, query, *parcel.after, _json(parcel.entries))
    if parcel.end:
        query = "SELECT doorcard.ends_at(%s, decode(%s, 'hex'), %s, %s, %s)"
        flags = [flag for (flag,) in db.execute(query, parcel.end)]
    return Receipt(taken, tuple(flags))


def send_heartbeat(db: Database, sender: UUID, status: dict[str, Any] | None) -> None:
    """Tell the room the table's status and time, including any offset set by staff."""
    now = int(1000 * (time.time() + (status or {}).get("clock_set_by", 0)))
    db.execute("SELECT doorcard.beat(%s, %s, %s)", [sender, now, _json(status)])


def sync(data: Path, url: str, progress: Progress | None = None) -> Receipt:
    """Send a journal or a backup, and check all of it for damage, even what the room has."""
    with opened(url) as db:
        outbox, taken = Outbox(data, marks(db)), 0
        try:
            for damage in filter(None, outbox.check()):
                deliver(db, Parcel(damage=damage))
            while parcel := outbox.take():
                taken += deliver(db, parcel).taken
                if progress:
                    progress(outbox.done, outbox.length)
        except Replaced:
            raise RoomTrouble(f"The journal in {data} was replaced meanwhile. Try again.") from None
        return Receipt(taken, deliver(db, Parcel(end=outbox.end())).flags)


def _json(value: object) -> str:
    # A database in SQL_ASCII refuses a \u escape for a letter outside ASCII, so none is escaped.
    return json.dumps(value, ensure_ascii=False)
