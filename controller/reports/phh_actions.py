"""A finished hand's moves as PHH actions, written so that PokerKit can pay it too."""

from collections.abc import Iterator
from decimal import Decimal

from controller.rules.dealing import DOOR
from controller.rules.moves import Move
from controller.table.records import HandRecord

VERBS = {
    "bring_in": "pb", "check": "cc", "call": "cc", "bet": "cbr", "complete": "cbr", "raise": "cbr",
    "fold": "f", "show": "sm", "muck": "sm",
}  # fmt: skip


def units(cents: int) -> int | Decimal:
    return Decimal(cents).scaleb(-2) if cents % 100 else cents // 100


def actions(record: HandRecord) -> list[str]:
    return [line for move in _with_full_shows(record) for line in _lines(record, move)]


def pokerkit_cannot_pay(record: HandRecord) -> str | None:
    """Why PokerKit would refuse this legal hand or pay its pot to nobody, or else None."""
    if record.terms.stakes.spread_limit:
        return "PHH has no spread limit"
    folds = sum(move.kind == "fold" for move in record.moves)
    tabled = {move.seat for move in record.moves if move.kind == "show"}
    # At a showdown PokerKit kills every hand that it cannot rank, even the last one. Four upcards
    # cannot be ranked, and an export must not reveal the hidden cards.
    if len(record.seats) - folds > 1 and any(award.seat not in tabled for award in record.awards):
        return "a pot went to a hand that was never shown"
    return None


def _with_full_shows(record: HandRecord) -> list[Move]:
    """A hand that was tabled early is shown again at the end, which PHH allows.

    PokerKit ranks only the cards that a show names, so it would leave out the seventh.
    """
    last_street = max((move.street for move in record.moves if move.kind == "street"), default=0)
    early = [move for move in record.moves if move.kind == "show" and move.street < last_street]
    return [*record.moves, *(Move("show", last_street, move.seat) for move in early)]


def _lines(record: HandRecord, move: Move) -> Iterator[str]:
    def spelt(cards: tuple[str | None, ...]) -> str:
        return "".join(card or "??" for card in cards)

    if move.kind == "street" and move.street == 7 and record.common:
        yield f"d db {record.common}"
    for place, seat in enumerate(record.seats, 1):
        dealt = seat.cards[: move.street]
        if move.kind == "street":
            if new := dealt[move.street - 1 if move.street > DOOR + 1 else 0 :]:
                yield f"d dh p{place} {spelt(new)}"
        elif seat.seat != move.seat:
            continue
        elif move.kind == "killed":
            yield f"# p{place} is dead"
        elif verb := VERBS.get(move.kind):
            detail = units(move.total) if verb == "cbr" else spelt(dealt) * (move.kind == "show")
            yield f"p{place} {verb} {detail}".rstrip()
