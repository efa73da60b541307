"""Walking the whole chain: to verify it, to copy it, and to read what it holds."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from controller.journal.entries import FILE, ORIGIN, Row, write_file
from controller.journal.head import Head
from controller.journal.reader import Damaged, Reader
from firmware_bridge.errors import BadInput

Progress = Callable[[int, int], None]  # done, of


class Audit(NamedTuple):
    entries: int  # that hold
    hand: int = 0  # the last one finished
    head: str | None = None
    fault: str | None = None
    entry: int | None = None  # where the fault is, if the chain can tell


@contextmanager
def snapshot(data: Path) -> Iterator[Reader]:
    """The journal as it is now, however the table goes on."""
    with closing(Reader(data / FILE)) as reader:
        with reader.guard():
            reader.db.execute("BEGIN")
        yield reader


def walk(reader: Reader, progress: Progress | None, last: int | None = None) -> Iterator[Row]:
    reader.check_format()
    end = last or reader.length()
    for row in reader.rows(1, last):
        if progress and not row.seq % 10_000:
            progress(row.seq, end)
        yield row


def moment(at: int) -> datetime:
    """An entry's time by this machine's zone. A clock that had gone wild gives 1970."""
    return datetime.fromtimestamp(at // 1000 if 0 <= at < 10**14 else 0)


def verify(data: Path, heads: Sequence[Head] = (), progress: Progress | None = None) -> Audit:
    """Anyone who can write the file can hash it anew, so only a head kept elsewhere shows that."""
    sound, hand = ORIGIN, 0
    saved = {head.seq for head in heads}
    found = set()
    try:
        with snapshot(data) as reader:
            for row in walk(reader, progress):
                reader.item(row)
                sound, hand = row, row.hand or hand
                if row.seq in saved:
                    found.add(Head.of(row))
            reader.check_structure()
            checkpoint = reader.tail()[0]
    except Damaged as damage:
        fault = str(damage)
        if damage.seq and sound.seq:
            after = f"after hand {hand}" if hand else "before any hand was finished"
            fault += f" The last sound entry was written {moment(sound.at)}, {after}."
        return Audit(sound.seq, hand, fault=fault, entry=damage.seq)

    matched = 0
    for head in sorted(heads):
        if head.seq > sound.seq:
            fault = f"The journal ends at entry {sound.seq}, but the head is of entry {head.seq}"
            return Audit(matched, fault=f"{fault}: it has been cut short.", entry=sound.seq + 1)
        if head not in found:
            return Audit(
                matched,
                fault=f"The journal does not lead to the head {head}. If that was copied rightly,"
                f" something in entries {matched + 1} to {head.seq} was changed and hashed anew.",
            )
        matched = head.seq
    printed = str(Head.of(checkpoint)) if checkpoint.seq else None
    return Audit(sound.seq, checkpoint.hand or 0, printed)


def backup(data: Path, folder: Path, progress: Progress | None = None) -> Audit:
    """Copy the journal up to the last finished hand, and verify the copy.

    It is made row by row: a copy of the file's pages would carry the hand in play in its slack.
    """
    if any(folder.glob(f"{FILE}*")):
        raise BadInput(f"{folder} already holds a journal. Name a new folder.")
    if folder.is_file():
        raise BadInput(f"{folder} is a file. Name a new folder.")
    with snapshot(data) as reader:
        reader.check_format()
        checkpoint = reader.tail()[0]
        if not checkpoint.seq:
            raise BadInput("No hand has been finished yet, so there is nothing to back up.")
        folder.mkdir(0o700, parents=True, exist_ok=True)
        write_file(folder / FILE, walk(reader, progress, checkpoint.seq))
    return verify(folder, [Head.of(checkpoint)], progress)
