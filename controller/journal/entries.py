"""The journal's hash chain: one entry for each decision's facts, hashed with the entry before.

A card's read is not in its entry. It is in a separate SQL table with a random salt, and the entry
holds only the digest of the two. The entries can therefore be copied and verified without any
hidden card.
"""

import hashlib
import secrets
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from controller.journal import schema
from controller.table import facts
from controller.table.facts import Fact

LONG = 512  # bytes; shorter JSON does not repay compression
SALT_BYTES = 16

# The kinds of entry that are looked up. The capitalised ones are version 1's.
CHECKPOINTS = (b"checkpoint", b"Shift")
UPGRADED = b"upgraded"
BEGINNINGS = (b"hand_began", UPGRADED)
REOPENINGS = (b"hand_reopened", b"Reopened")
ENDINGS = (b"hand_ended", b"HandRecord")
CLOCK_RAN = b"clock_ran"
AMENDED = b"award_amended"
HAND_OUTCOMES = (*ENDINGS, AMENDED, *REOPENINGS)  # the latest of these says how a hand stands

# Two kinds of entry hold no fact.
# Random bytes after version 1's last row, so that later links reveal none of its hidden cards.
SALT = b"salt"
ANCHOR = b"anchor"  # in a public copy, it joins version 1's history to the chain

_ALONE = (facts.Checkpoint, facts.DeckCardPassed)
_BOOKKEEPING = (facts.UndoPoint, facts.UndoLimited, facts.AlarmSeen)


class Hidden(NamedTuple):
    salt: bytes
    face: bytes

    def __repr__(self) -> str:
        return "Hidden()"

    @property
    def seal(self) -> str:
        return hashlib.sha256(self.salt + self.face).digest()[:16].hex()

    def fits(self, seal: str) -> bool:
        return len(self.salt) == SALT_BYTES and self.seal == seal


class Entry(NamedTuple):
    kind: bytes
    hand: int | None
    body: bytes
    hidden: Hidden | None = None


class Row(NamedTuple):
    seq: int
    at: int
    kind: bytes
    hand: int | None
    body: bytes
    link: bytes
    hidden: Hidden | None = None

    def __repr__(self) -> str:
        return f"Row({self.seq})"  # in version 1 the body may be a hole card

    @property
    def version_1(self) -> bool:
        return self.kind[:1].isupper()

    def json(self) -> Any:
        plain = self.body.startswith((b"[", b"{"))
        return from_json(self.body if plain else zlib.decompress(self.body))

    def follows(self, link: bytes) -> bool:
        """Whether this row's hash follows from `link`.

        A damaged row may hold values of any type.
        """
        try:
            if self.kind == ANCHOR:
                return self == anchor(link, self)
            return self.link == _link(link, *self[:5])
        except TypeError:
            return False


ORIGIN = Row(0, 0, b"", None, b"", b"")


def entries(decided: Sequence[Fact]) -> Iterator[Entry]:
    """Group a decision's facts into entries.

    A checkpoint gets its own entry so that a head can name it, and so does each card of a deck that
    is being verified, since an entry holds at most one read.
    """
    together: list[Fact] = []
    for fact in decided:
        if isinstance(fact, _ALONE):
            if together:
                yield entry(together)
            yield entry([fact])
            together = []
        else:
            together.append(fact)
    if together:
        yield entry(together)


def entry(decided: Sequence[Fact]) -> Entry:
    objects, hidden = [schema.encode(fact) for fact in decided], None
    for values in objects:
        if read := values.pop("read", None):
            assert hidden is None, "an entry has one draw at most"
            hidden = Hidden(secrets.token_bytes(SALT_BYTES), read.encode())
            values["seal"] = hidden.seal
    body = to_json(objects)
    main_fact, hand = _main_fact(decided)
    kind = schema.NAMES[type(main_fact)].encode()
    return Entry(kind, hand, zlib.compress(body) if len(body) > LONG else body, hidden)


def _main_fact(decided: Sequence[Fact]) -> tuple[Fact, int | None]:
    """The fact that an entry is named after, and the hand under which it can be looked up."""
    for fact in decided:
        match fact:
            case facts.Checkpoint(shift) | facts.Upgraded(shift):
                return fact, shift.hands if shift else 0
            case facts.HandBegan(hand) | facts.HandReopened(hand):
                return fact, hand
            case facts.HandEnded(record) | facts.AwardAmended(record):
                return fact, record.number
            case facts.CardDrawn():
                return fact, None
    return next((fact for fact in decided if not isinstance(fact, _BOOKKEEPING)), decided[0]), None


def salt() -> Entry:
    return Entry(SALT, None, secrets.token_bytes(SALT_BYTES).hex().encode())


def anchor(link: bytes, row: Row) -> Row:
    """A stand-in for a row that must stay at the table.

    The anchor keeps that row's link, so later rows still follow it. Its own hash is its body.
    """
    body = _link(link, row.seq, row.at, ANCHOR, row.hand, row.link)
    return Row(row.seq, row.at, ANCHOR, row.hand, body, row.link)


def chained(last: Row, at: int, new: Iterable[Entry]) -> Iterator[Row]:
    for kind, hand, body, hidden in new:
        columns = last.seq + 1, at, kind, hand, body
        yield (last := Row(*columns, _link(last.link, *columns), hidden))


def _link(link: bytes, seq: int, at: int, kind: bytes, hand: int | None, body: bytes) -> bytes:
    return hashlib.sha256(b"%b%r %r %b %r\n%b" % (link, seq, at, kind, hand, body)).digest()[:16]
