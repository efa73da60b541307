"""Reading a journal from end to end, to verify its hash chain or to copy it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from controller.journal.entries import ANCHOR, CHECKPOINTS, ORIGIN, Row
from controller.journal.errors import Damaged, DiskTrouble
from controller.journal.file import FILE, write_file
from controller.journal.head import Head
from controller.journal.reader import Reader
from controller.journal.version1 import PublicRows
from firmware_bridge.errors import BadInput

Progress = Callable[[int, int], None]  # called with the entries done and the total
END_OF_TIME = 10**14  # milliseconds since 1970


class NothingToCopy(BadInput):
    """No hand has been finished."""


class Audit(NamedTuple):
    entries: int  # how many entries were verified
    hand: int = 0  # the last one finished
    head: str | None = None
    fault: str | None = None
    entry: int | None = None  # where the fault is, if the chain can tell
    public: bool = False  # the journal is a public copy, with no hidden cards
    anchor: str | None = None  # the head at a public copy's anchor, if it has one


@contextmanager
def snapshot(data: Path, *, untouched: bool = False, blind: bool = False) -> Iterator[Reader]:
    """Open a read-only view of the journal that stays the same while the table plays on."""
    with closing(Reader(data / FILE, untouched=untouched, blind=blind)) as reader:
        with reader.guard():
            reader.db.execute("BEGIN")
        reader.check_format()
        yield reader


def walk(reader: Reader, progress: Progress | None, last: int | None = None) -> Iterator[Row]:
    end = last or reader.length()
    for row in reader.rows(1, last):
        if progress and not row.seq % 10_000:
            progress(row.seq, end)
        yield row


def plausible_time(at: int) -> int:
    """The time if it is plausible, and otherwise 0, which is 1970."""
    return at if 0 <= at < END_OF_TIME else 0


def moment(at: int) -> datetime:
    """An entry's time in this machine's time zone."""
    return datetime.fromtimestamp(plausible_time(at) // 1000)


def verify(data: Path, heads: Sequence[Head] = (), progress: Progress | None = None) -> Audit:
    """Check the hash chain, and that it leads to each of the given heads.

    Anyone who can write the file can recompute its hashes, so only a head that was kept elsewhere
    reveals such an edit.
    """
    sound, hand, anchored = ORIGIN, 0, None
    saved = {head.seq for head in heads}
    found = set()
    try:
        with snapshot(data) as reader:
            for row in walk(reader, progress):
                reader.facts(row)
                sound = row
                if row.kind in CHECKPOINTS:
                    hand = row.hand or 0
                elif row.kind == ANCHOR:
                    anchored = Head.of(row)
                if row.seq in saved:
                    found.add(Head.of(row))
            reader.check_structure()
            checkpoint, public = reader.checkpoint(), reader.public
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
        if anchored and head.seq < anchored.seq:
            raise BadInput(
                f"The head {head} is of an entry that version 1 wrote, and a public copy does not"
                " hold those. Verify it against the table's own journal, or a whole backup."
            )
        if head not in found:
            return Audit(
                matched,
                fault=f"The journal does not lead to the head {head}. If that was copied rightly,"
                f" something in entries {matched + 1} to {head.seq} was changed and hashed anew.",
            )
        matched = head.seq
    printed = str(Head.of(checkpoint)) if checkpoint.seq else None
    retold = str(anchored) if anchored else None
    return Audit(sound.seq, checkpoint.hand or 0, printed, public=public, anchor=retold)


def copy_journal(data: Path, folder: Path, progress: Progress | None, *, public: bool) -> Audit:
    """Copy the journal up to the last finished hand, and verify the copy. Raises Damaged.

    The copy is made row by row, because the file's free space could hold the hand in play.
    """
    with snapshot(data) as reader:
        last = reader.checkpoint()
        if not last.seq:
            raise NothingToCopy("No hand has been finished yet, so there is nothing to back up.")
        rows = _checked(reader, walk(reader, progress, last.seq))
        copied = _public_rows(reader, rows, last.seq) if public else rows
        write_file(folder / FILE, copied, public=public)
    verdict = verify(folder, [Head.of(last)], progress)
    if verdict.fault:
        raise DiskTrouble(f"The copy did not read back as it was written. {verdict.fault}")
    return verdict


def _checked(reader: Reader, rows: Iterator[Row]) -> Iterator[Row]:
    for row in rows:
        reader.facts(row)  # so that a changed hidden card is blamed on the journal, not its copy
        yield row


def _public_rows(reader: Reader, rows: Iterator[Row], last: int) -> Iterator[Row]:
    public = PublicRows()
    for row in rows:
        yield from public.replacing(reader, row, final=row.seq == last)
