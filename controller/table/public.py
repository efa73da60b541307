"""Builds the public view. Every card face in the view comes through `Deal.public`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter

from controller.rules.dealing import STREETS, Place
from controller.rules.house import MAX_SEATS
from controller.rules.pots import build_pots
from controller.rules.words import Words, say, say_n
from controller.table import facts, schedule
from controller.table.commands import count, shoe
from controller.table.commands.shift import verify_alarm
from controller.table.jackpot_views import hands_of, jackpot_views, shares_of
from controller.table.payout import name_hand, name_pot, pot_views, with_winnings
from controller.table.procedure import next_step
from controller.table.records import Player, Shift
from controller.table.state import ACTIONS, AGAIN, Deal, Table
from controller.table.turns import describe
from controller.table.view import (
    STOPPED,
    CardView,
    Clocks,
    LevelView,
    PotView,
    SeatState,
    SeatView,
    Share,
    TableView,
)
from controller.table.waiting import waits_for

_DOWN, _UNKNOWN = CardView(None, up=False), CardView(None, up=True)


def public_view(table: Table, clocks: Clocks = STOPPED) -> TableView:
    shift, deal = table.shift, table.deal
    terms, players = table.terms, shift.players
    # A tournament player with any chips is still in.
    chip = 1 if shift.tournament else shift.terms.stakes.least_stack
    view = TableView(
        next_step(table),
        tuple([_waiting(seat, players.get(seat), chip) for seat in range(1, MAX_SEATS + 1)]),
        faults=tuple(shift.faults.items()),
        hand=shift.hands,
        deck=deal.evidence.deck if deal else next(iter(shift.decks), None),
        dealer=shift.dealer,
        limits=(terms.stakes.small_bet, terms.stakes.big_bet),
        spread_limit=terms.stakes.spread_limit,
        currency=terms.unit,
        language=shift.language,
        game=terms.game,
        spread=terms.name,
        table=shift.table,
        cards_only=terms.cards_only,
        floor_for=shift.floor_for,
        jackpots=tuple(jackpot_views(table, clocks)),
        countdown=clocks.called,
    )
    if terms.name and terms.name == shift.terms.name:  # a restart can change the game in mid-hand
        view = _with_rotation(view, shift)
    if shift.tournament:
        view = _with_tournament(view, table, clocks)
    if deal:
        return _in_play(view, deal, shift)
    if table.verifying:
        alarm, passed = verify_alarm(table), len(set(table.verifying) - {None, AGAIN})
        return replace(view, alarms=(alarm,) if alarm else (), progress=(passed, 52))
    return view if table.query else _just_paid(view, shift)


@lru_cache(maxsize=64)
def _waiting(seat: int, player: Player | None, chip: int) -> SeatView:
    if player is None:
        return SeatView(seat, "empty")
    can_play = player.uncounted or player.stack >= chip
    state: SeatState = "waiting" if can_play and not player.sitting_out else "out"
    return SeatView(seat, state, player.name, None if player.uncounted else player.stack)


def _with_rotation(view: TableView, shift: Shift) -> TableView:
    spread = shift.spread
    if not spread.rotation:
        return view
    left = schedule.hands_left(spread, shift.played)
    return replace(view, hands_left=left, next_game=schedule.game_at(spread, shift.played + left))


def _with_tournament(view: TableView, table: Table, clocks: Clocks) -> TableView:
    shift, tournament, clock = table.shift, table.shift.contest, table.shift.contest.clock
    seats = list(view.seats)
    for finish in () if table.deal else tournament.finishes:
        if seat := shift.seat_of(finish.player):
            shown = seats[seat - 1]
            seats[seat - 1] = shown._replace(
                state=shown.state if shift.players[seat].has_chips else "finished",
                stack=None if shift.terms.cards_only else shown.stack,
                note=say("Place {n}", n=finish.place),
                place=finish.place,
            )
    running = clock.running and not shift.tournament_over
    waits = clock.level != table.terms.level
    left = clock.left if clocks.level is None else clocks.level  # the table has only a saved time
    level = LevelView(clock.level, left, running, clock.on_break, waits)
    return replace(view, seats=tuple(seats), level=level)


def _just_paid(view: TableView, shift: Shift) -> TableView:
    """The last payout stays up while the dealer pushes the pots."""
    last = shift.last
    if last is None or shift.pushed:
        return view
    game = last.terms.rules
    now = {seat.seat: shift.seat_of(seat.player) for seat in last.seats}  # players may have moved
    if not last.void:
        awards = [replace(a, seat=seat) for a in last.awards if (seat := now[a.seat])]
        seats = tuple(with_winnings(seat, awards, game) for seat in view.seats)
        view = replace(view, seats=seats, bad_beats=shares_of(last.bad_beats, now))
        if len(awards) < len(last.awards):
            return view  # a winner has left, so the pots have long been pushed
        return replace(view, pots=pot_views(awards, last.terms), rake=last.rake, drop=last.drop)
    if last.terms.cards_only:
        return view
    chips = [move for move in last.moves if move.kind != "recount"]
    back = {
        seat: sum(move.chips for move in chips if move.seat == then)
        for then, seat in now.items()
        if seat
    }
    shares = tuple(Share(seat, say("Back"), amount) for seat, amount in back.items())
    return replace(view, pots=(PotView(say("Pot"), sum(back.values()), shares),))


def _in_play(view: TableView, deal: Deal, shift: Shift) -> TableView:
    betting, public = deal.betting, deal.public()
    awarded = deal.awarded if view.step.kind == "payout" else None
    awards = awarded.awards if awarded else ()
    if awarded:
        view = replace(view, bad_beats=shares_of(deal.bad_beats))
    elif (beat := deal.bad_beat_to_rule_on) and waits_for(deal).kind == "bad_beat":
        view = replace(view, bad_beats=(hands_of(beat),), floor_for=(*view.floor_for, "bad_beat"))
    playing = {card for award in awards for card in award.cards}
    cards: dict[int, list[CardView]] = {seat: [] for seat in (0, *deal.opening)}
    faces, tabled = deal.felt.faces, deal.hand.tabled
    for place in sorted(deal.felt.lies, key=attrgetter("slot")):
        if face := public.get(place):
            keyed = faces[place].source != "read"
            cards[place.seat].append(CardView(face, True, keyed, face in playing))
        elif place.facing == "down" and place.seat not in tabled:
            cards[place.seat].append(_DOWN)
        elif place.facing != "burn":
            cards[place.seat].append(_UNKNOWN)
    notes = _notes(deal, public)
    for seat, later in _from_the_next_hand(shift):
        now = notes.get(seat)
        notes[seat] = say("{one}. {other}", one=now, other=later) if now else later
    seats = list(view.seats)
    dealt_to = deal.hand.dealt_to
    for seat in deal.opening:
        seats[seat - 1] = SeatView(
            seat,
            _state(deal, seat),
            seats[seat - 1].name,
            None if deal.terms.cards_only else deal.stack(seat),
            betting.bets.get(seat, 0),
            tuple(cards[seat]) if seat in dealt_to else (),
            notes.get(seat),
        )
    if awards:
        seats = [with_winnings(seat, awards, betting.game) for seat in seats]
    return replace(
        view,
        seats=tuple(seats),
        alarms=tuple(_alarms(deal)),
        pots=pot_views(awards, deal.terms) if awards else _pots(deal),
        rake=awarded.rake if awarded else 0,
        drop=awarded.drop if awarded else 0,
        common=next(iter(cards[0]), None),
        street=STREETS[deal.street],
        stub=max(0, deal.felt.stub),
        held=len(deal.felt.held),
    )


def _alarms(deal: Deal) -> Iterator[Words]:
    doubts = shoe.unanswered_doubts(deal)
    if "blind" in doubts:
        doubts.discard("unread")  # the two have the same text
    yield from (words for doubt, words in shoe.DOUBTS.items() if doubt in doubts)
    told = []
    for alarm in deal.evidence.alarms:
        match alarm:
            case facts.AnomalySeen(sign="stray"):
                words = shoe.STRAYED
            case facts.UpcardAstray(seat, other):
                words = say("Seat {seat}'s upcard is at seat {other}", seat=seat, other=other)
            case facts.CardsCounted():
                words = count.query(alarm)
            case _:
                words = say("A bet was keyed, and the shoe has not counted the whole street")
        if words not in told:
            told.append(words)
    yield from told
    if held := len(deal.felt.held):
        yield say_n("{n} card is held: none was due", "{n} cards are held: none was due", held)
        if (seats := tuple(deal.betting.waiting)) and not deal.terms.cards_only:
            yield say_n(
                "Seat {seats:list} is still to act",
                "Seats {seats:list} are still to act",
                len(seats),
                seats=seats,
            )


def _state(deal: Deal, seat: int) -> SeatState:
    if seat not in deal.betting.live or seat in deal.hand.mucked:
        if seat in deal.killed:
            return "dead"
        return "mucked" if seat in deal.hand.mucked else "folded"
    return "all_in" if deal.betting.all_in(seat) and seat not in deal.short_antes else "live"


def _from_the_next_hand(shift: Shift) -> Iterator[tuple[int, Words]]:
    """Seat notes for changes that wait for the next hand, so that nobody keys them twice."""
    for seat, player in shift.players.items():
        if player.bought:
            yield seat, say("+{amount:money} next hand", amount=player.bought)
        if player.sitting_out:
            yield seat, say("Out next hand")


def _notes(deal: Deal, public: dict[Place, str]) -> dict[int, Words]:
    live = deal.betting.live
    moves = deal.street_moves() if deal.betting.waiting else []
    notes = {m.seat: describe(m) for m in moves if m.kind in ACTIONS and m.seat in live}
    notes |= {seat: say("Absent") for seat in deal.absent if seat in live}
    for seat in deal.hand.tabled:
        faces = [face for p, face in public.items() if p.seat == seat or p.facing == "common"]
        if len(faces) == 7:
            notes[seat] = name_hand(faces, deal.terms.rules)
    return notes


def _pots(deal: Deal) -> tuple[PotView, ...]:
    """The chips in the middle. This street's bets still lie before their seats."""
    if deal.terms.cards_only:
        return ()
    betting = deal.betting
    gathered = {seat: paid - betting.bets.get(seat, 0) for seat, paid in betting.paid.items()}
    # Only an all-in caps a pot. Every player who can still bet will reach the top one.
    closing = [seat for seat in betting.live if not betting.stacks[seat]]
    top = max(betting.live, key=gathered.__getitem__)
    return _named_pots(tuple(gathered.items()), (*closing, top))


@lru_cache(maxsize=8)  # the pots change only between streets
def _named_pots(
    gathered: tuple[tuple[int, int], ...], seats: tuple[int, ...]
) -> tuple[PotView, ...]:
    pots = build_pots(dict(gathered), seats)
    return tuple(PotView(name_pot(i, len(pots)), pot.amount) for i, pot in enumerate(pots))
