"""What each entry of version 1 did at the table, for a hand's timeline. No read is included."""

from collections.abc import Iterator
from typing import NamedTuple

from controller.journal.v1.betting import Json, Move
from controller.journal.v1.replay import follow
from controller.journal.v1.state import Place, Ruling, Summons
from controller.journal.v1.table import Deal, Table
from controller.journal.v1.upgrade import fact, floor_called, hand_began, move_made, ruling_given


class _Seen(NamedTuple):
    moves: list[Move]
    street: int
    laid: list[Place]
    held: int
    faces: dict[Place, str]
    ruling: Ruling | None
    summons: Summons | None


class Timeline:
    """Takes each entry in turn, starting at a checkpoint, and gives the facts that it led to."""

    def __init__(self) -> None:
        self._table = Table()
        self._draws = 0

    def facts(self, kind: str, body: Json, at: int) -> list[Json]:
        before = self._table.deal and _seen(self._table.deal)
        follow(self._table, kind, body)
        deal = self._table.deal
        key = body["key"] if kind == "Pressed" else None
        if deal and key == "start":
            self._draws = 0
            return [hand_began(deal, at), fact("street_began", street=3)]
        if not deal or not before or key == "undo":
            return []
        drawn = self._drawn(before, _seen(deal)) if kind == "Drawn" else ()
        reshuffled = [fact("reshuffled")] if key == "reshuffled" else []
        return [*drawn, *reshuffled, *_changes(deal, before)]

    def _drawn(self, before: _Seen, now: _Seen) -> Iterator[Json]:
        laid = [place for place in now.laid if place not in before.laid]
        if laid or now.held > before.held:
            self._draws += 1
            yield fact("card_drawn", card=self._draws)
        if len(laid) == 1:
            yield fact("card_laid", card=self._draws, place=laid[0])


def _seen(deal: Deal) -> _Seen:
    betting, felt = deal.betting, deal.felt
    street = betting.street_due or betting.street
    cards = list(felt.cards), len(felt.held), deal.public()
    return _Seen(list(betting.moves), street, *cards, deal.ruling, deal.summons)


def _changes(deal: Deal, before: _Seen) -> Iterator[Json]:
    now = _seen(deal)
    if now.moves[: len(before.moves)] == before.moves:  # otherwise a ruling took moves back
        for move in now.moves[len(before.moves) :]:
            yield from move_made(move, deal.betting)
    for place, face in now.faces.items():
        if before.faces.get(place) != face:
            name = "card_keyed" if deal.felt.cards[place].keyed else "card_shown"
            yield fact(name, place=place, face=face)
    if now.street > before.street:
        yield fact("street_began", street=now.street)
    if now.ruling and now.ruling is not before.ruling:
        yield ruling_given(now.ruling)
    if now.summons and now.summons is not before.summons:
        yield floor_called(now.summons)
