"""The interface through which reports and recall read a journal, at the table or in a room."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from controller.journal.entries import CHECKPOINTS, ENDINGS, HAND_OUTCOMES, Row
from controller.table import facts
from controller.table.facts import Fact
from controller.table.records import HandRecord


class Chain(ABC):
    @property
    @abstractmethod
    def retold(self) -> int:
        """The anchor's entry number, or 0. Rows before it were rewritten for a public copy."""

    @abstractmethod
    def rows(self, first: int = 1, last: int | None = None) -> Iterator[Row]: ...

    @abstractmethod
    def facts(self, row: Row, only: Collection[type[Fact]] | None = None) -> list[Fact]: ...

    @abstractmethod
    def amendments(self, number: int) -> list[Row]:
        """The entries that amended a hand's award. They may lie in the middle of the next hand."""

    @abstractmethod
    def latest(self, hand: int, kinds: Sequence[bytes]) -> int | None:
        """The number of the last entry of these kinds that is filed under a hand."""

    def hand(self, number: int) -> HandRecord | None:
        """The latest record of a finished hand. A reopened hand is in play, and has none."""
        seq = self.latest(number, HAND_OUTCOMES)
        return self.record(next(self.rows(seq))) if seq else None

    def record(self, row: Row) -> HandRecord | None:
        """The record of a hand, as this row leaves it."""
        found: list[Any] = self.facts(row, (facts.HandEnded, facts.AwardAmended))
        return found[-1].record if found else None

    def checkpoint_before(self, number: int) -> int:
        """The entry to start reading from in order to follow this hand."""
        return self.latest(number - 1, CHECKPOINTS) or 1

    def ending(self, number: int) -> int:
        """The entry in which a finished hand last ended."""
        return self.latest(number, ENDINGS) or 0
