"""The Floor menu. All but the dealer's calls for the floor take its PIN and a reason."""

from collections.abc import Iterator
from functools import cache, lru_cache, partial

from controller.rules.words import say
from controller.table import facts, turns
from controller.table.commands import amend, calling, games, jackpots, tournament
from controller.table.commands.base import Command, Key, Stamp, ask_seat, floor_key
from controller.table.commands.keying import CorrectCard
from controller.table.commands.rulings import CAUSES, two_seats
from controller.table.commands.showdown import Void
from controller.table.dealer_view import Ask
from controller.table.dealing import misdeal_in_time
from controller.table.facts import Fact
from controller.table.state import Deal, Table
from controller.table.view import Step

_TWO_CARDS = (
    Ask("wrong", "card", say("The card on the screen")),
    Ask("card", "card", say("The card on the felt")),
)


def freeze_key(table: Table) -> Key:
    return _freeze_key(table.shift.frozen)


@cache
def _freeze_key(frozen: bool) -> Key:
    if frozen:
        return floor_key("unfreeze", say("Resume play"), partial(Freeze, False))._replace(
            where="choice"
        )
    return floor_key("freeze", say("Freeze the table"), partial(Freeze, True))


def floor_keys(table: Table, step: Step) -> Iterator[Key]:
    shift, deal, paying = table.shift, table.deal, step.kind == "payout"
    yield freeze_key(table)
    yield from calling.calling_keys(shift)
    if deal:
        yield from _hand_keys(tuple(deal.hand.live), misdeal_in_time(deal), bool(deal.felt.faces))
    if deal and paying and len(deal.hand.live) > 1:
        yield _correct_key()._replace(where="choice", label=say("Cards differ"))
    yield from amend.amend_keys(table, paying)
    yield from jackpots.high_hand_keys(shift)
    if not deal:
        yield from games.menu_keys(shift)
    if shift.tournament:
        yield from tournament.floor_keys(table, step)
    if not deal and not shift.closed:
        yield floor_key("close", say("Close the shift"), CloseShift)._replace(
            signed=True, incident=None
        )


@lru_cache(maxsize=16)  # these keys are the same for most views of a hand
def _hand_keys(live: tuple[int, ...], misdeal: bool, cards_showing: bool) -> tuple[Key, ...]:
    keys = [floor_key("misdeal", say("Misdeal"), partial(Void, "misdeal"))] if misdeal else []
    keys.append(floor_key("void", say("Void the hand"), partial(Void, "floor")))
    if len(live) > 1:
        keys.append(floor_key("kill", say("Kill a hand"), Kill, ask_seat(live), undo="chips"))
    if cards_showing:
        keys.append(_correct_key())
    return tuple(keys)


def _correct_key() -> Key:
    command = partial(CorrectCard, by_floor=True)
    return floor_key("correct_card", say("Correct a card"), command, *_TWO_CARDS, undo="cards")


def call_step(deal: Deal) -> Step:
    call = deal.floor_call
    assert call
    what = CAUSES[call.cause]
    match call.cause:
        case "fouled_deck":
            for face in sorted({*deal.felt.questioned.values()} & {*deal.public().values()}):
                what = say("{card:cards} has been keyed in two places", card=face)
            advice = say("If the floor sees it on the felt, the hand is void")
        case "down_card":
            advice = say("Touch no card until the floor has ruled")
        case "wrong_count":
            advice = say("By the book seat {seat}'s hand is dead", seat=call.seat)
        case "other_cards":
            advice = say("If the hand plays, seat {seat}'s down cards are keyed", seat=call.seat)
        case _:
            advice = say("By the book this is a misdeal")
    return Step("floor", say("Call the floor"), (what, advice))


def call_keys(deal: Deal) -> Iterator[Key]:
    call = deal.floor_call
    assert call
    match call.cause:
        case "fouled_deck":
            uphold = floor_key("uphold", say("Void the hand"), partial(Void, "fouled_deck"))
        case "down_card":
            label = say("The cards stand")
            uphold = floor_key("uphold", label, PlayOn, *two_seats(deal.opening), undo="cards")
        case "wrong_count" | "other_cards":
            uphold = floor_key(
                "uphold", say("The hand is dead"), partial(Kill, call.seat), undo="chips"
            )
        case _:
            uphold = floor_key("uphold", say("Misdeal"), partial(Void, "misdeal"))
    if call.cause != "other_cards" or len(deal.hand.live) > 1:  # the last hand cannot be killed
        yield uphold._replace(where="choice")
    yield floor_key("overrule", say("Play on"), PlayOn, undo="chips")._replace(where="choice")


class Freeze(Command):
    frozen: bool

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.Frozen(self.frozen)


class PlayOn(Command):
    seat: int = 0  # two seats, if down cards went from one to the other and stand
    other: int = 0

    def decide(self, table: Table) -> Iterator[Fact]:
        call = table.playing.floor_call
        assert call
        yield facts.FloorRuled(call.cause, (self.seat, self.other) if self.seat else ())


class Kill(Command):
    seat: int

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        yield from turns.kill(deal, self.seat)
        yield facts.LeftTheBook()
        if deal.floor_call:
            yield from PlayOn().decide(table)


class CloseShift(Command):
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        shift = table.shift
        if shift.tournament:
            yield from tournament.PauseClock(self.stamp).decide(table)
        yield facts.UndoLimited()
        yield from (facts.FloorWanted(need, wanted=False) for need in shift.floor_for)
        yield facts.Noted("close", self.stamp.by, self.stamp.reason)
        yield facts.ShiftClosed(shift.closing(self.stamp.by or ""))
        yield facts.DecksVerified(())
        yield facts.Checkpoint(table.shift)
