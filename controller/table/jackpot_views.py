"""Jackpots as the screens show them: what it takes to win each, and a bad beat's shares."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from controller.rules.house import Jackpot
from controller.rules.jackpots import LEAST_HANDS, least_hand, period, unsuited
from controller.rules.ranking import best_high
from controller.rules.words import Words, say
from controller.table.payout import name_high, name_strength
from controller.table.records import BadBeat
from controller.table.state import Table
from controller.table.view import Clocks, JackpotView, PotView, Share

_LOSER, _WINNER, _TABLE = say("Loser"), say("Winner"), say("Table share")


def _ranks(five: Sequence[str]) -> str:
    """Suits decide no jackpot, and the players' screen may show no card before a showdown."""
    return "\N{NO-BREAK SPACE}".join(card[0].replace("T", "10") for card in five)


def name_by_ranks(five: Sequence[str]) -> Words:
    return say("{kind}, {ranks}", kind=name_high(five), ranks=_ranks(five))


def _least(jackpot: Jackpot) -> Words | str:
    if jackpot.hand in LEAST_HANDS:
        return name_strength(least_hand(jackpot))
    return _ranks(best_high(unsuited(jackpot.hand)).cards)


def jackpot_views(table: Table, clocks: Clocks) -> Iterator[JackpotView]:
    for jackpot in table.terms.on_offer:
        name, least = jackpot.name, _least(jackpot)
        if jackpot.kind == "bad_beat":
            yield JackpotView(name, "bad_beat", say("{hand} or better must lose", hand=least))
            continue
        since, until = period(jackpot, clocks.at, clocks.day)
        needs = say("{hand} or better", hand=least)
        if best := table.shift.best_hands(name, since):
            needs = say("To beat: {hand}", hand=name_by_ranks(best[0].cards))
        yield JackpotView(name, "high_hand", needs, (until - clocks.at) // 1000)


def hands_of(beat: BadBeat) -> PotView:
    """The hands that the floor must check."""
    shares = (
        Share(holder.seat, part, None, holder.cards, name_high(holder.cards))
        for part, holders in ((_LOSER, beat.losers), (_WINNER, beat.winners))
        for holder in holders
    )
    return PotView(say("{name}", name=beat.jackpot), None, tuple(shares))


def shares_of(
    beats: Iterable[BadBeat], moved: Mapping[int, int | None] | None = None
) -> tuple[PotView, ...]:
    """The shares of each confirmed bad beat.

    After the hand, `moved` maps each seat to where its player sits now, or to None if gone.
    """
    views = []
    for beat in beats:
        parts = {h.seat: _LOSER for h in beat.losers} | {h.seat: _WINNER for h in beat.winners}
        shares = tuple(
            Share(now, parts.get(seat, _TABLE), amount)
            for seat, amount in beat.shares
            if (now := moved[seat] if moved else seat)
        )
        name = say("{name}: the floor pays", name=beat.jackpot)
        views += [PotView(name, beat.amount, shares)] if shares else []
    return tuple(views)
