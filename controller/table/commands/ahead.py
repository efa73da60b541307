"""Shortcut keys that skip ahead to a later seat's act, or to the end of the betting round.

Each player who is skipped checks or folds. One who owes the bring-in posts it.
"""

from collections.abc import Iterator
from functools import partial

from controller.rules.betting import Act, Betting
from controller.rules.moves import Move
from controller.rules.words import Refusal, Words, say, say_n
from controller.table import turns
from controller.table.commands.base import Command, Key
from controller.table.facts import Fact
from controller.table.state import Deal, Table


def _skipped(betting: Betting) -> Act:
    seat = betting.waiting[0]
    if betting.bring_in_due:
        return "bring_in" if seat == betting.opener else "fold"
    return "fold" if betting.to_match > betting.bets.get(seat, 0) else "call"


def ahead_keys(deal: Deal) -> Iterator[Key]:
    if deal.absent.intersection(turns.yet_to_play(deal)):
        return  # an absent hand dies once the bring-in is posted, which changes who acts
    betting = deal.betting.copy()
    skipped: list[Move] = []
    while betting.waiting:
        seat, act = betting.waiting[0], _skipped(betting)
        # Skip an absent or bound player only if skipping gives the act that is forced on them.
        forced = turns.forced_act(deal, betting)
        if skipped and not forced:
            yield from _seat_keys(betting, skipped)
        if forced and forced[0] != act:
            return
        move = betting.judge(seat, act)
        if move.all_in:
            return  # only the dealer can say that a player is all-in
        betting.make(move)
        skipped.append(move)
    if len(skipped) > 1 and not deal.felt.held:
        checked = skipped[-1].kind == "check"
        name, label = ("checked_round", _CHECKED) if checked else ("rest_fold", _REST_FOLD)
        folds, detail = _describe_skipped(skipped)
        yield Key(name, "choice", label, partial(Skip, len(skipped)), folds=folds, detail=detail)


_CHECKED, _REST_FOLD = say("Checked round"), say("The rest fold")


def _seat_keys(betting: Betting, skipped: list[Move]) -> Iterator[Key]:
    seat, deep = betting.waiting[0], turns.with_deep_stack(betting)
    folds, detail = _describe_skipped(skipped)
    acts: dict[str, Act] = {"call": turns.passive(betting), "bet": "bet"}
    for name, act in acts.items():
        try:
            move = deep.judge(seat, act)
        except Refusal:
            continue
        if move.chips:
            command = partial(Skip, len(skipped), act)
            label = turns.describe(move)
            yield Key(
                f"{name}_{seat}", "ahead", label, command, seat=seat, folds=folds, detail=detail
            )


def _describe_skipped(skipped: list[Move]) -> tuple[tuple[int, ...], Words]:
    """The seats that fold, and a description of what the skipped players do."""
    first = skipped[0]
    seats = tuple([move.seat for move in skipped if move.kind != "bring_in"])
    if first.kind == "check":
        return (), say_n(
            "Seat {seats:list} checks", "Seats {seats:list} check", len(seats), seats=seats
        )
    fold = say_n("Seat {seats:list} folds", "Seats {seats:list} fold", len(seats), seats=seats)
    if first.kind != "bring_in":
        return seats, fold
    brings_in = say("Seat {seat} brings in {amount:money}", seat=first.seat, amount=first.chips)
    return seats, say("{first}. {then}", first=brings_in, then=fold) if seats else brings_in


class Skip(Command):
    seats: int  # how many seats are skipped
    then: Act | None = None

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        for _ in range(self.seats):
            yield from turns.take(deal, _skipped(deal.betting))
        if self.then:
            yield from turns.take(deal, self.then)
