"""Facts about a hand's chips and its players: the betting, the showdown and the rulings."""

from controller.rules.moves import Move
from controller.table import facts
from controller.table.state import ACTIONS, Deal


def enter(deal: Deal, fact: facts.Fact) -> bool:
    """Apply a fact about the chips or the players. Returns False for any other fact."""
    hand, betting = deal.hand, deal.betting
    match fact:
        case facts.Acted(seat, action, chips, total, all_in):
            _put_in(deal, Move(action, betting.street, seat, chips, total, all_in))
            if action == "fold":
                betting.live.remove(seat)
                deal.evidence.given_up |= {seat}
            deal.bound = {other: act for other, act in deal.bound.items() if other != seat}
            deal.in_muck -= {seat}
            _end_turn(deal)
        case facts.TurnPassed():
            _pass_turn(deal, fact)
        case facts.BetReturned(seat, chips, total):
            _put_in(deal, Move("returned", betting.street, seat, -chips, total))
        case facts.StreetBegan(street):
            deal.street = street
        case facts.StreetOut():
            pass
        case facts.StreetResumed(street):
            deal.street = street
            if betting.street == street:
                _take_back_betting(deal)
        case facts.BettingOpened(street, opener, pairs):
            betting.street, betting.opener, betting.pairs = street, opener, frozenset(pairs)
            if street == 3:
                betting.moves += betting.ante_moves()
            betting.moves.append(Move("street", street))
            deal.bound, deal.in_muck = {}, frozenset()
        case facts.WagerChosen(total):
            deal.wager = total
        case facts.StackRanOut():
            deal.short_bet = fact
        case facts.StackRecounted(seat, change, to_ante, small_change):
            betting.stacks[seat] += change - to_ante
            betting.paid[seat] += to_ante
            _keep_out_of_play(deal, seat, small_change)
            gain, all_in = change + small_change, not betting.stacks[seat]
            betting.moves.append(Move("recount", max(3, betting.street), seat, gain, 0, all_in))
            if seat == betting.turn:
                _end_turn(deal)
        case facts.AnteSettled(seat):
            deal.short_antes = _without(deal.short_antes, seat)
        case facts.ShowdownBegan(order):
            deal.to_show = order
        case facts.ShowCalled(seats):
            deal.showing, deal.just_keyed = seats, None
        case facts.Tabled(seat):
            hand.tabled += (seat,)
            betting.moves.append(Move("show", betting.street, seat))
        case facts.Mucked(seat):
            deal.just_keyed = None
            hand.mucked += (seat,)
            betting.moves.append(Move("muck", betting.street, seat))
            deal.evidence.given_up |= {seat}
        case facts.Killed():
            _kill(deal, fact)
        case facts.PotsAwarded():
            deal.awarded = fact
        case facts.HandWon():
            deal.evidence.won = fact
        case facts.BadBeatsFound(bad_beats):
            deal.bad_beats = bad_beats
        case facts.BadBeatRuled(ruled):
            deal.bad_beats = tuple(
                ruled if b.jackpot == ruled.jackpot else b for b in deal.bad_beats
            )
        case facts.ActedOutOfTurn(seat):
            deal.bound = {**deal.bound, seat: fact}
            deal.in_muck -= {seat}
        case facts.MuckSighted(seat):
            deal.in_muck |= {seat}
        case facts.Absent(seat, absent):
            deal.absent = deal.absent | {seat} if absent else deal.absent - {seat}
        case facts.ClockCalled(seat):
            deal.clock = seat
        case facts.TimeRanOut():
            deal.time_up = True
        case facts.SeventhExposed(place, replaced=True):
            deal.felt.to_replace += (place,)
        case facts.SeventhExposed(place):
            deal.exposed_seventh += (place.seat,)
        case facts.SeventhChosen(seat, withdrawn):
            deal.exposed_seventh = _without(deal.exposed_seventh, seat)
            _keep_out_of_play(deal, seat, withdrawn)
            betting.stacks[seat] -= withdrawn
        case facts.RulingGiven():
            deal.ruling = fact
        case facts.RulingFollowed():
            deal.ruling = None
        case facts.FloorCalled():
            deal.floor_call = fact
        case facts.FloorRuled():
            deal.floor_call = None
        case facts.LeftTheBook():
            deal.by_the_book = False
        case _:
            return False
    return True


def _without(seats: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return tuple(other for other in seats if other != seat)


def _keep_out_of_play(deal: Deal, seat: int, chips: int) -> None:
    deal.out_of_play = {**deal.out_of_play, seat: deal.out_of_play.get(seat, 0) + chips}


def _put_in(deal: Deal, move: Move) -> None:
    betting = deal.betting
    betting.stacks[move.seat] -= move.chips
    betting.paid[move.seat] += move.chips
    betting.bets[move.seat] = move.total
    betting.moves.append(move)


def _end_turn(deal: Deal) -> None:
    deal.short_bet = deal.clock = deal.wager = deal.just_keyed = None
    deal.time_up = False


def _pass_turn(deal: Deal, turn: facts.TurnPassed) -> None:
    betting = deal.betting
    if betting.waiting[:1] != list(turn.to_act[:1]):
        _end_turn(deal)
    betting.waiting, betting.acted = list(turn.to_act), set(turn.acted)
    betting.to_match, betting.level, betting.wagers = turn.to_match, turn.level, turn.wagers
    betting.big, betting.uncapped, betting.aggressor = turn.big, turn.uncapped, turn.aggressor
    betting.open_folds, betting.largest = list(turn.open_folds), turn.largest
    if not turn.to_act:
        betting.bets = {}


def _kill(deal: Deal, killed: facts.Killed) -> None:
    betting, seat = deal.betting, killed.seat
    if killed.pots_closed:
        deal.hand.mucked += (seat,)
    else:
        betting.live.remove(seat)
    betting.moves.append(Move("killed", max(3, betting.street), seat))
    deal.killed |= {seat}
    if killed.absent:
        deal.killed_absent |= {seat}
    deal.short_antes = _without(deal.short_antes, seat)
    deal.exposed_seventh = _without(deal.exposed_seventh, seat)
    deal.evidence.given_up |= {seat}


def _take_back_betting(deal: Deal) -> None:
    """Go back to before the street opened. Recounts and hands killed by the floor stand."""
    betting, since = deal.betting, deal.street_moves()
    earlier = betting.moves[: -len(since) - 1]
    kept = []
    for move in since:
        if move.kind == "killed" and move.seat in deal.killed_absent:
            # The hand is killed again when the street reopens, but may first owe the bring-in.
            deal.killed, deal.killed_absent = (
                deal.killed - {move.seat},
                deal.killed_absent - {move.seat},
            )
            betting.live = sorted([*betting.live, move.seat])
        elif move.kind in (*ACTIONS, "returned"):
            betting.stacks[move.seat] += move.chips
            betting.paid[move.seat] -= move.chips
        else:
            kept.append(move)
        if move.kind == "fold":
            betting.live = sorted([*betting.live, move.seat])
    if betting.street == 3:
        # The antes are logged again when third street reopens.
        earlier = [move for move in earlier if move.kind != "ante"]
    betting.moves = earlier + kept
    betting.street -= 1
    betting.waiting, betting.bets = [], {}
    _end_turn(deal)
