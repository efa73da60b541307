"""Tells apart two hands of one table that have the same number.

A table restored from a backup goes on from the backup's last hand, and so reuses numbers. Where the
room has a number twice, the journal is added to the name: "12 (journal 4)".
"""

from collections import Counter
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from controller.room.record import Journal

# A subquery that maps journal to last entry, for each of a table's hands with a given number.
SAME_NUMBER = """(
    SELECT jsonb_object_agg(same.journal, same.seq) FROM doorcard.hands same
    WHERE same.table_id = (SELECT id FROM doorcard.tables WHERE name = {table})
    AND same.number = {number}
)"""
SameNumber = dict[str, int] | None


class Hand(NamedTuple):
    journal: int  # with the hand's number, this identifies it for good
    name: int | str


def hand_name(journal: int, number: int, same: SameNumber) -> int | str:
    return f"{number} (journal {journal})" if set(same or ()) - {str(journal)} else number


class HandNames:
    def __init__(self, journals: Sequence[Journal]) -> None:
        self._journals = {each.journal: each for each in journals}
        held = Counter(each.table_name for each in journals)
        self.with_others = [each.journal for each in journals if held[each.table_name] > 1]

    def find(self, journal: int, number: int, same: SameNumber) -> Hand:
        """The hand that an entry of this journal refers to, which may be in a parent journal."""
        part, up_to = self._journals.get(journal), inf
        while part and same:
            if str(part.journal) in same and same[str(part.journal)] <= up_to:
                return Hand(part.journal, hand_name(part.journal, number, same))
            up_to = part.after_entry
            part = self._journals.get(part.parent or 0)
        return Hand(journal, hand_name(journal, number, same))
