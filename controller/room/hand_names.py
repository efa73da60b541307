"""Telling apart the hands of one table that have one number.

A restored table goes on from its backup's last hand, and nothing flows back to tell it otherwise.
So wherever the room has a number twice, it adds the journal: "12 (journal 4)".
"""

from collections import Counter
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from controller.room.record import Journal

# For a query: the journal and last entry of each of a table's hands of some number.
SAME_NUMBER = """(
    SELECT jsonb_object_agg(same.journal, same.seq) FROM doorcard.hands same
    WHERE same.table_id = (SELECT id FROM doorcard.tables WHERE name = {table})
    AND same.number = {number}
)"""
SameNumber = dict[str, int] | None


class Hand(NamedTuple):
    journal: int  # with its number, this is its lasting address
    name: int | str


def hand_name(journal: int, number: int, same: SameNumber) -> int | str:
    return f"{number} (journal {journal})" if set(same or ()) - {str(journal)} else number


class HandNames:
    def __init__(self, journals: Sequence[Journal]) -> None:
        self._journals = {each.journal: each for each in journals}
        held = Counter(each.table_name for each in journals)
        self.with_others = [each.journal for each in journals if held[each.table_name] > 1]

    def find(self, journal: int, number: int, same: SameNumber) -> Hand:
        """The hand that one of this journal's entries means. It may be from before a restore."""
        part, up_to = self._journals.get(journal), inf
        while part and same:
            if str(part.journal) in same and same[str(part.journal)] <= up_to:
                return Hand(part.journal, hand_name(part.journal, number, same))
            up_to = part.after_entry
            part = self._journals.get(part.parent or 0)
        return Hand(journal, hand_name(journal, number, same))
