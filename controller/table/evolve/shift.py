"""Facts about the shift: its staff, decks, players and books, and each hand's beginning and end."""

from dataclasses import replace
from typing import Any

from controller.rules.betting import Betting, FoldsOnly
from controller.rules.hand import Hand
from controller.table import facts
from controller.table.evolve import games
from controller.table.felt import Evidence
from controller.table.records import Books, HandRecord, HighHand, Moved, Owed, Player
from controller.table.state import AGAIN, Deal, Snapshot, Table, clone

PERIODS_KEPT = 6  # of each high-hand jackpot, for the floor to pay

# Each kind of cash: its line in the books, and whether it adds to the stack or takes from it.
_CASH = {
    "buy_in": ("buy_ins", 1),
    "correction": ("corrections", 1),
    "race": ("races", 1),
    "cash_out": ("cash_outs", -1),
    "time_charge": ("time_charges", -1),
}


def enter(table: Table, fact: facts.Fact) -> bool:
    """Apply a fact about the shift. Returns False for any other fact."""
    shift = table.shift
    match fact:
        case facts.UndoPoint():
            table.undo += (Snapshot(fact, shift, table.deal and table.deal.copy()),)
        case facts.UndoLimited(keep):
            table.undo = table.undo[-keep:] if keep else ()
        case facts.Undone(points):
            _undo(table, points)
        case facts.Noted() | facts.Incident() | facts.HiddenOpened() | facts.HandReopened():
            pass
        case facts.Obsolete():
            pass
        case facts.Checkpoint() | facts.Upgraded():
            table.shift = fact.shift or shift
        case facts.TableStarted():
            # A hand in play keeps its own terms.
            _change(table, table=fact.table, terms=fact.terms, menu=fact.menu, spots=fact.spots)
        case facts.DealerChanged(dealer):
            _change(table, dealer=dealer, closed=None if dealer else shift.closed)
        case facts.LanguageChosen(language):
            _change(table, language=language)
        case facts.DeviceChanged(device, trouble):
            faults = {**shift.faults, device: trouble}
            _change(table, faults={name: fault for name, fault in faults.items() if fault})
        case facts.Frozen(frozen):
            _change(table, frozen=frozen)
            table.query = None  # the floor may change the stack that was queried
        case facts.FloorWanted(need, wanted):
            others = tuple(other for other in shift.floor_for if other != need)
            _change(table, floor_for=(*others, need) if wanted else others)
        case facts.ShiftClosed(closing):
            books = Books(opening=closing.on_table)
            _change(table, closed=closing, books=books, dealer=None, last=None, moved=())
            _change(
                table, before_void=None, cleared=None, tournament=games.closed(shift.tournament)
            )
        case facts.DeckEnrolled(deck) | facts.DeckRetired(deck):
            _change(table, verified=tuple(other for other in shift.verified if other != deck))
            table.verifying = ()
        case facts.DecksOrdered(decks):
            _change(table, decks=decks)
            table.verifying = ()
        case facts.DecksVerified(decks):
            due = tuple(deck for deck in shift.to_verify if deck not in decks)
            _change(table, verified=decks, to_verify=due)
            table.verifying = ()
        case facts.VerificationDue(deck):
            verified = tuple(other for other in shift.verified if other != deck)
            _change(table, verified=verified, to_verify=tuple(sorted({*shift.to_verify, deck})))
        case facts.DeckCardPassed(face, again):
            table.verifying += (AGAIN if again else face,)
        case facts.PlayerSat(seat, player, name, uncounted):
            _seat(table, seat, Player(player, name, uncounted=uncounted))
            _change(table, last_player=max(player, shift.last_player), cleared=None)
        case facts.StackCounted(seat, amount):
            opening = shift.books.opening + amount - shift.players[seat].stack
            _change(table, books=replace(shift.books, opening=opening))
            _seat(table, seat, replace(shift.players[seat], stack=amount, uncounted=False))
        case facts.PlayerBusted(seat):
            _seat(table, seat, replace(shift.players[seat], uncounted=False))
        case facts.PlayerMoved(seat, to):
            _seat(table, to, shift.players[seat])
            _seat(table, seat, None)
            _change(table, moved=tuple(_following(each, seat, to) for each in shift.moved))
        case facts.PlayerLeft(seat):
            _seat(table, seat, None)
            _change(table, moved=tuple(m for m in shift.moved if seat not in (m.seat, m.to)))
        case facts.SatOut(seat, out):
            _seat(table, seat, replace(shift.players[seat], sitting_out=out))
        case facts.Cash("jackpot"):
            pass  # it is paid from the drop, and not in the table's chips
        case facts.Cash():
            _book(table, fact)
        case facts.AmountQueried():
            table.query = fact
        case facts.QueryAnswered():
            table.query = None
        case facts.TimeChargeDue(due):
            _change(table, time_due=due)
        case facts.HandBegan():
            _begin(table, fact)
        case facts.HandEnded(record):
            _end(table, record)
        case facts.AwardAmended(record) if shift.last and shift.last.void:
            _change(table, before_void=record)
        case facts.AwardAmended(record):
            _change(table, last=record)
        case facts.HighHandsRanked(ranked):
            _change(table, high_hands=_with_period(shift.high_hands, ranked))
        case facts.HighHandPaid(paid):
            all_now = (paid if replace(h, paid=paid.paid) == paid else h for h in shift.high_hands)
            _change(table, high_hands=tuple(all_now), just_paid=paid)
        case facts.ChipsOwed(player, to_player, amount):
            _change(table, owed=(*shift.owed, Owed(player, to_player, amount)))
        case facts.ChipsMoved(seat, to, amount, short):
            moved = *shift.moved, Moved(seat, to, amount, short)
            _change(table, owed=shift.owed[1:], moved=moved)
            _add_chips(table, seat, -amount)
            _add_chips(table, to, amount)
        case _:
            return False
    return True


def _change(table: Table, /, **changes: Any) -> None:
    table.shift = replace(table.shift, **changes)


def _seat(table: Table, seat: int, player: Player | None) -> None:
    players = {**table.shift.players, seat: player}
    _change(table, players={number: p for number, p in sorted(players.items()) if p})


def _with_period(kept: tuple[HighHand, ...], ranked: tuple[HighHand, ...]) -> tuple[HighHand, ...]:
    """Put one period's new ranking first, and forget that jackpot's oldest period if need be."""
    name, since = ranked[0].jackpot, ranked[0].since
    periods = dict.fromkeys([since, *(each.since for each in kept if each.jackpot == name)])
    earlier = list(periods)[1:PERIODS_KEPT]
    return *ranked, *(each for each in kept if each.jackpot != name or each.since in earlier)


def _following(moved: Moved, seat: int, to: int) -> Moved:
    """Update an amendment's seats after the player in `seat` has moved to seat `to`."""
    giver, taker = (to if each == seat else each for each in (moved.seat, moved.to))
    return moved._replace(seat=giver, to=taker)


def _add_chips(table: Table, seat: int, chips: int) -> None:
    player = table.shift.players[seat]
    _seat(table, seat, replace(player, stack=player.stack + chips))


def _book(table: Table, cash: facts.Cash) -> None:
    books, (line, sign) = table.shift.books, _CASH[cash.kind]
    _change(table, books=replace(books, **{line: getattr(books, line) + cash.amount}))
    if not table.deal or cash.seat not in table.deal.opening:
        _add_chips(table, cash.seat, sign * cash.amount)
    elif cash.kind == "buy_in":  # a correction reaches a hand's stack as a recount
        player = table.shift.players[cash.seat]
        _seat(table, cash.seat, replace(player, bought=player.bought + cash.amount))
    if table.undo:
        last = table.undo[-1]
        table.undo = (*table.undo[:-1], last._replace(cash=(*last.cash, cash)))


def _begin(table: Table, began: facts.HandBegan) -> None:
    terms = began.terms
    kind = FoldsOnly if terms.cards_only else Betting
    betting = kind(terms.rules, terms.stakes, terms.house, began.stacks)
    betting.paid = dict(began.antes)
    betting.stacks = {seat: stack - began.antes[seat] for seat, stack in began.stacks.items()}
    for seat, change in began.small_change:
        betting.stacks[seat] -= change
    table.deal = Deal(
        number=began.hand,
        began=began.at,
        terms=terms,
        opening=began.stacks,
        hand=Hand(betting),
        evidence=Evidence(began.deck),
        out_of_play=dict(began.small_change),
        short_antes=began.short_antes,
    )
    _change(table, hands=began.hand, moved=(), just_paid=None)


def _end(table: Table, record: HandRecord) -> None:
    shift = table.shift
    players = dict(shift.players)
    for seat in record.seats:
        player = players[seat.seat]
        players[seat.seat] = replace(player, stack=seat.closing + player.bought, bought=0)
    was = shift.books
    books = replace(
        was, rake=was.rake + record.rake, drop=was.drop + record.drop, hands=was.hands + 1
    )
    counts = not record.void and record.terms.name == shift.terms.name
    played = shift.played + 1 if counts else shift.played
    _change(table, players=players, books=books, last=record, played=played, pushed=False)
    before_void = shift.last_paid if record.void else None
    _change(
        table, before_void=before_void, tournament=games.dealt(shift.tournament), just_paid=None
    )
    table.deal = None


def _undo(table: Table, points: int) -> None:
    then, now = table.undo[-points], table.deal
    table.undo = table.undo[:-points]
    was = then.shift
    _change(table, players=was.players, books=was.books, hands=was.hands, moved=was.moved)
    # A period may have begun or ended since, and undo does not take back time.
    settled = tuple(player for player in table.shift.time_settled if player in was.time_settled)
    _change(table, time_settled=settled, time_due=table.shift.time_due or was.time_due)
    if not now:
        table.shift = games.undone(table.shift, was)
    deal = table.deal = then.deal and then.deal.copy()
    if deal and now:
        deal.evidence = clone(now.evidence)
        if then.point.scope == "chips":
            deal.felt = clone(now.felt)
    elif deal:  # the hand's payout is being taken back
        _change(table, last=was.last, before_void=was.before_void, owed=was.owed)
        _change(table, high_hands=was.high_hands)
        table.verifying = ()
