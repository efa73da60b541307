"""The effects of version 1's keys that moved no cards: betting, showing, and floor rulings."""

from controller.journal.v1.betting import WAGERS, Json
from controller.journal.v1.opening import clockwise
from controller.journal.v1.state import Books, Summons
from controller.journal.v1.table import Deal, not_none

MISTAKES = (
    "report_misdeal", "fouled_deck", "down_card_astray", "wrong_count", "out_of_turn",
    "wrong_bring_in", "clock", "absent",
)  # fmt: skip


def play(deal: Deal, books: Books, key: str, answers: Json) -> None:
    betting = deal.betting
    match key:
        case "confirm":
            deal.settle_street()
        case "all_in" | "more_behind" | "ante_all_in" if deal.short_antes or key == "ante_all_in":
            _ante(deal, books, key, answers)
        case "fold" | "call" | "bet" | "bet_big" | "all_in" | "all_in_for" | "more_behind":
            _take_turn(deal, books, key, answers)
        case "recount":
            seat = answers["seat"]
            if seat == betting.turn:
                deal.end_turn()
            _recount(deal, books, seat, answers["amount"])
        case "play_on" | "as_all_in":
            seat, deal.exposed_seventh = deal.exposed_seventh[0], deal.exposed_seventh[1:]
            if key == "as_all_in":
                deal.withdrawn[seat], betting.stacks[seat] = betting.stacks[seat], 0
                deal.by_the_book = False
        case "show" | "show_seat":
            betting.show(answers.get("seat") or _asked_to_show(deal))
            deal.query_doubles()
        case "muck" | "muck_seat":
            betting.muck(answers.get("seat") or _asked_to_show(deal))
        case "kill" | "uphold":  # what is upheld here is a wrong count
            _kill(deal, answers.get("seat") or not_none(deal.summons).seat)
        case "overrule":
            deal.summons = None
        case "present":
            deal.absent -= {answers["seat"]}
        case _:
            raise ValueError("version 1 had no such key")


def mistake(deal: Deal, key: str, answers: Json) -> None:
    seat = answers.get("seat", 0)
    match key:
        case "report_misdeal":
            deal.summons = Summons("misdeal", misdeal=answers["cause"])
        case "fouled_deck" | "wrong_count":
            deal.summons = Summons(key, seat)
        case "down_card_astray":
            deal.summons = Summons("down_card")
        case "out_of_turn":
            deal.bound[seat] = answers["act"], deal.betting.count(*WAGERS)
            deal.rule(key, seat=seat, turn=deal.betting.turn, fold=answers["act"] == "fold")
        case "wrong_bring_in" if answers.get("acted", 1):  # not asked once two have acted
            deal.rewind_street()
            deal.open_street(seat)
            deal.by_the_book = False
            deal.rule("wrong_bring_in_stands", seat=seat)
        case "wrong_bring_in":
            deal.rewind_street()
            deal.open_street(deal.best_board())
            deal.rule(key, seat=seat, turn=deal.betting.turn)
        case "clock":
            deal.clock = deal.betting.turn
        case "absent":
            deal.absent |= {seat}


def _recount(deal: Deal, books: Books, seat: int, stack: int) -> None:
    if change := stack - deal.betting.stacks[seat]:
        deal.betting.recount(seat, change)
        books.corrections += change


def _ante(deal: Deal, books: Books, key: str, answers: Json) -> None:
    """The dealer says what a seat had before its ante."""
    seat = answers.get("seat") or deal.short_antes[0]
    paid = deal.betting.paid[seat]
    had = answers.get("amount", paid)
    if key == "more_behind":
        had += deal.betting.stakes["ante"]
    _recount(deal, books, seat, had - paid)
    deal.short_antes = tuple(other for other in deal.short_antes if other != seat)


def _take_turn(deal: Deal, books: Books, key: str, answers: Json) -> None:
    betting, seat = deal.betting, not_none(deal.betting.turn)
    passive = "bring_in" if betting.bring_in_due else "call"
    if key in ("all_in", "all_in_for"):
        chips = answers.get("amount", betting.stacks[seat])
        act = "bet" if betting.round.bets.get(seat, 0) + chips > betting.to_call else passive
        _recount(deal, books, seat, chips)
        if not chips:  # the recount has passed the turn on
            deal.end_turn()
            return
    elif key == "more_behind":
        act, total = not_none(deal.short_bet)
        chips = betting.cost(act, total)
        _recount(deal, books, seat, chips + answers["amount"])
    else:
        act = {"fold": "fold", "call": passive}.get(key, "bet")
        total = betting.round.level + betting.stakes["big_bet"] if key == "bet_big" else None
        chips = betting.cost(act, total)
        if chips >= betting.stacks[seat]:  # a stack is an estimate, so the dealer is asked
            deal.short_bet = act, total
            return
    betting.act(act, chips)
    deal.bound.pop(seat, None)
    deal.end_turn()


def _asked_to_show(deal: Deal) -> int:
    """The next seat to show or muck. The last side pot was settled first."""
    betting = deal.betting
    unshown = [seat for seat in betting.in_hand if seat not in betting.tabled]
    in_turn = clockwise(unshown, betting.round.aggressor or deal.best_board())
    return max(in_turn, key=betting.paid.__getitem__)


def _kill(deal: Deal, seat: int) -> None:
    if seat == deal.betting.turn:
        deal.end_turn()
    deal.betting.kill(seat)
    deal.short_antes = tuple(other for other in deal.short_antes if other != seat)
    deal.exposed_seventh = tuple(other for other in deal.exposed_seventh if other != seat)
    deal.summons, deal.by_the_book = None, False
