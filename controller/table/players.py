"""The players' view: the little of the table that is shown on a screen of their own.

It is made from the table, and never from the dealer's screen. Its only cards are those that win a
showdown, since a board of upcards would do the remembering that is part of stud. Its words are
chosen here, so that no alarm or ruling is passed on.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from controller.rules.games import GameCode
from controller.rules.words import Words, say, say_n
from controller.table.commands import betting, cards_only
from controller.table.phase import Phase
from controller.table.public import public_view
from controller.table.records import Shift
from controller.table.state import Table
from controller.table.terms import name_limits
from controller.table.view import Clocks, JackpotView, LevelView, PotView, SeatState, TableView

_PAUSED = say("One moment, please")


class PlayersSeat(NamedTuple):
    number: int
    state: SeatState
    open: bool  # a new player may take it
    bet: int | None  # on this street, if any
    stack: int | None  # only in a tournament
    jackpot: int | None  # this seat's share of a bad beat


class Win(NamedTuple):
    """What one hand takes, over all the pots that it wins in the same way."""

    seat: int
    half: Words
    hand: Words | None
    cards: tuple[str, ...]  # the five that play; for both halves, the high and then the low
    amount: int | None
    side_pot: bool  # it has no part in the main pot


class PlayersView(NamedTuple):
    says: Words
    details: tuple[Words, ...]
    turn: int | None  # the seat that is to act, or to show
    countdown: int | None  # seconds left on a called clock
    street: Words | None
    pot: int | None  # until it is awarded, unless it is not kept
    seats: tuple[PlayersSeat, ...]
    wins: tuple[Win, ...]
    jackpots: tuple[JackpotView, ...]
    table: str
    game: GameCode
    limits: tuple[int, int]
    spread_limit: bool
    hands_left: int | None
    next_game: GameCode | None
    level: LevelView | None
    next_level: Words | None
    players_left: int | None
    currency: str
    language: str


def players_view(table: Table, clocks: Clocks, halted: bool = False) -> PlayersView:
    """A table that is `halted` cannot write its journal, and so does not follow the felt."""
    view, shift = public_view(table, clocks), table.shift
    overruled = not table.deal and shift.last and (shift.last.void or shift.last.transfers)
    checking = "bad_beat" in view.floor_for
    wins = () if overruled else tuple(_wins(view.bad_beats if checking else view.pots))
    says, *details = (_PAUSED,) if halted else _says(table, view, bool(wins))
    asked = view.step.kind in ("act", "all_in_or_more", "exposed_seventh", "show") and not halted
    jackpot = Counter[int]()
    for share in (share for beat in view.bad_beats for share in beat.shares):
        jackpot[share.seat] += share.amount or 0
    seats = [
        PlayersSeat(
            seat.number,
            seat.state,
            seat.state == "empty" and not (shift.tournament or shift.closed),
            seat.bet or None,
            seat.stack if shift.tournament and seat.state != "empty" else None,
            jackpot[seat.number] or None,
        )
        for seat in view.seats
    ]
    left = sum(player.has_chips for player in shift.players.values())
    return PlayersView(
        says=says,
        details=tuple(details),
        turn=view.step.seat if asked else None,
        countdown=view.countdown,
        street=view.street,
        pot=view.pot if table.deal and not wins else None,
        seats=tuple(seats),
        wins=wins,
        jackpots=() if shift.closed else view.jackpots,
        table=view.table,
        game=view.game,
        limits=view.limits,
        spread_limit=view.spread_limit,
        hands_left=view.hands_left,
        next_game=view.next_game,
        level=view.level,
        next_level=_next_level(shift),
        players_left=left if shift.tournament else None,
        currency=view.currency,
        language=view.language,
    )


def _says(table: Table, view: TableView, has_wins: bool) -> Iterator[Words]:
    """The headline, and then any lines under it."""
    if view.step.kind == "frozen":
        yield view.step.words
        return
    if "bad_beat" in view.floor_for:
        yield from (say("A bad beat"), say("The floor is checking the hands"))
        return
    for beat in view.bad_beats:
        yield say("Jackpot: {amount:money}", amount=beat.amount)
    if not table.deal:
        yield from _between_hands(table.shift, view, has_wins and not view.bad_beats)
    elif not view.bad_beats:
        yield from _in_play(table, view)


def _in_play(table: Table, view: TableView) -> Iterator[Words]:
    deal, step = table.playing, view.step
    match step.kind:
        case "act" if deal.terms.cards_only:
            yield step.words
        case "act" | "all_in_or_more" if deal.betting.waiting and not deal.short_antes:
            yield betting.name_turn(deal.betting)
            if not deal.betting.to_match and not deal.betting.bring_in_due:
                yield say("Bets of {size}", size=cards_only.size_of_the_bet(deal))
        case "show" | "show_all":
            yield step.words
        case "payout":
            yield say("Showdown") if len(deal.hand.live) > 1 else say("The hand is won")
        case "key_card" if deal.phase in (Phase.SHOWDOWN, Phase.PAYOUT):
            yield say("Showdown")
        case "deal" | "key_card" | "reshuffle" | "all_in_or_more" if deal.dealing:
            yield say("Dealing")
        case "floor":
            yield say("The floor is called")
        case _:
            yield _PAUSED


def _between_hands(shift: Shift, view: TableView, has_wins: bool) -> Iterator[Words]:
    if shift.closed:
        yield say("The table is closed")
        return
    if shift.tournament_over:
        yield view.step.words if view.step.kind == "won" else say("The tournament is over")
        return
    if view.step.kind in ("new_game", "break"):
        yield view.step.words
    elif shift.last and shift.last.void:
        yield say("The hand was void")
    elif has_wins:
        yield say("Previous hand")
    empty = [seat.number for seat in view.seats if seat.state == "empty"]
    if shift.tournament:
        yield say("Next hand soon")
    elif empty:
        yield say_n("Open seat: {seats:list}", "Open seats: {seats:list}", len(empty), seats=empty)
    else:
        yield say("The table is full")


def _wins(pots: tuple[PotView, ...]) -> Iterator[Win]:
    wins: dict[object, Win] = {}
    for index, pot in enumerate(reversed(pots)):  # the main pot first
        for seat, half, amount, cards, hand, _ in pot.shares:
            none_yet = Win(seat, half, hand, cards, None, side_pot=index > 0)
            win = wins.get(way := (seat, half.template), none_yet)
            wins[way] = win if amount is None else win._replace(amount=(win.amount or 0) + amount)
    yield from wins.values()


def _next_level(shift: Shift) -> Words | None:
    if not shift.tournament or shift.tournament_over:
        return None
    clock, levels = shift.tournament.clock, shift.spread.levels
    number = clock.level if clock.on_break else clock.level + 1
    if number > len(levels):
        return None
    stakes = levels[number - 1].stakes
    words = name_limits(stakes.small_bet, stakes.big_bet, stakes.spread_limit)
    if stakes.ante:
        words = say("{limits}, ante {ante:money}", limits=words, ante=stakes.ante)
    if levels[clock.level - 1].break_minutes and not clock.on_break:
        return say("Break, then {limits}", limits=words)
    return words
