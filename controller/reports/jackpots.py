"""The report's sections on jackpots: bad beats, the ranking of high hands, and the fund."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from controller.reports.sections import Cell, Money, Section, Shown
from controller.reports.times import when
from controller.rules.house import JackpotKind
from controller.rules.jackpots import RANKED
from controller.rules.ranking import best_high
from controller.rules.words import English
from controller.table.payout import name_high
from controller.table.records import HandRecord, Holder

FUND = "Drop", "Jackpots paid", "Fund"

_HAND = "When", "Hand", "Seat", "Player", "High", "Cards"
_Five = Annotated[str, Field(pattern="^[2-9TJQKA][cdhs]( [2-9TJQKA][cdhs]){4}$")]


class Hit(BaseModel):
    """A jackpot that a finished hand qualified for. A room stores it with that hand's figures."""

    model_config = ConfigDict(defer_build=True)

    kind: JackpotKind
    name: str
    seats: list[int]  # of the high hand, or of a bad beat's loser; several if they tie
    players: list[str]
    cards: _Five
    # A bad beat has these three.
    beaten_by: _Five | None = None
    by: str | None = None
    amount: int = 0  # 0 if the floor denied it
    # A high hand has the time at which it won, and its period.
    won: int = 0
    since: int = 0
    until: int = 0


def hits(record: HandRecord) -> list[Hit]:
    def hit(kind: JackpotKind, name: str, holders: tuple[Holder, ...], **more: Any) -> Hit:
        seats, players = [each.seat for each in holders], [each.name for each in holders]
        cards = " ".join(holders[0].cards)
        return Hit(kind=kind, name=name, seats=seats, players=players, cards=cards, **more)

    found = []
    for beat in record.bad_beats:
        better = " ".join(beat.winners[0].cards)
        ruling = {"beaten_by": better, "by": beat.by, "amount": beat.amount}
        found.append(hit("bad_beat", beat.jackpot, beat.losers, **ruling))
    for high in record.high_hands:
        times = {"won": high.won, "since": high.since, "until": high.until}
        found.append(hit("high_hand", high.jackpot, high.holders, **times))
    return found


class Jackpots:
    def __init__(self) -> None:
        self._bad_beats: list[tuple[Cell, ...]] = []
        self._high_hands: list[tuple[Cell, ...]] = []

    def enter(self, hit: Hit, table: str, ended: int, hand: Cell, currency: str) -> None:
        seats, players = ", ".join(map(str, hit.seats)), ", ".join(filter(None, hit.players))
        high = English().spell(name_high(hit.cards.split()))
        played = _time(hit.won or ended), hand, seats, players, high, hit.cards
        if hit.kind == "high_hand":
            period = _time(hit.since), _time(hit.until)
            self._high_hands.append((table, *period, hit.name, 0, *played))
        else:
            ruling = "Confirmed" if hit.amount else "Denied", hit.by, Money(hit.amount, currency)
            self._bad_beats.append((table, *played, hit.beaten_by, hit.name, *ruling))

    def sections(self) -> list[Section]:
        columns = "Table", *_HAND, "Beaten by", "Jackpot", "Ruling", "By", "Amount"
        return [
            Section("bad_beats", "Bad beats", columns, self._bad_beats, log=True),
            ranking(self._high_hands),
        ]


def ranking(high_hands: Iterable[tuple[Any, ...]]) -> Section:
    """Each period's best hands. The rows may be those of several tables' rankings."""
    periods = defaultdict(list)
    for table, since, until, name, _, won, *played in high_hands:
        # Of two equal hands, the earlier stands.
        merit = best_high(played[-1].split()).strength, -won.size
        periods[until.size, since.size, name.casefold()].append(
            (merit, (table, since, until, name), (won, *played))
        )
    rows = []
    for _, hands in sorted(periods.items()):
        best = sorted(hands, key=lambda hand: hand[0], reverse=True)[:RANKED]
        rows += [(*period, rank, *played) for rank, (_, period, played) in enumerate(best, 1)]
    columns = "Table", "From", "To", "Jackpot", "Rank", *_HAND
    return Section("high_hands", "High hands", columns, rows, log=True)


def fund(drop: Money, paid: int) -> tuple[Money, Money, Money]:
    """The figures of FUND. With cards only the drop is not kept, and so neither is the fund."""
    left = None if drop.cents is None else drop.cents - paid
    return drop, Money(paid, drop.currency), Money(left, drop.currency)


def _time(at: int) -> Shown:
    return Shown(when(at), at)
