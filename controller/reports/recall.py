"""Turns a finished hand's record into a view for each step. No betting rule is run again."""

from dataclasses import dataclass, replace

from controller.journal.reader import HiddenCards
from controller.rules.dealing import DOOR, LAST, STREETS
from controller.rules.house import MAX_SEATS
from controller.rules.moves import Move
from controller.rules.words import Words, say
from controller.table.jackpot_views import shares_of
from controller.table.payout import final_rankings, pot_views, with_winnings
from controller.table.records import HandRecord, SeatRecord
from controller.table.view import CardView, PotView, SeatState, SeatView, Step, TableView

_MOVE_WORDS = {
    "ante": say("Everyone antes"),
    "bring_in": say("Seat {seat} brings in {amount:money}"),
    "check": say("Seat {seat} checks"),
    "call": say("Seat {seat} calls {amount:money}"),
    "bet": say("Seat {seat} bets {amount:money}"),
    "complete": say("Seat {seat} completes to {amount:money}"),
    "raise": say("Seat {seat} raises to {amount:money}"),
    "fold": say("Seat {seat} folds"),
    "returned": say("Seat {seat} takes back {amount:money}, uncalled"),
    "show": say("Seat {seat} shows"),
    "muck": say("Seat {seat} mucks"),
    "killed": say("Seat {seat}'s hand is dead"),
    "recount": say("Seat {seat} is recounted, and has {amount:money} behind"),
}
_ENDED: dict[str, SeatState] = {"fold": "folded", "killed": "dead", "muck": "mucked"}


@dataclass
class _Seat:
    record: SeatRecord
    stack: int
    chip: int
    counted: bool  # with cards only, the stack is not
    bet: int = 0
    state: SeatState = "live"
    tabled: bool = False

    def follow(self, move: Move) -> None:
        self.stack += move.chips if move.kind == "recount" else -move.chips
        if move.chips and move.kind not in ("ante", "recount"):
            self.bet = move.total
        self.tabled |= move.kind == "show"
        if move.kind in _ENDED:
            self.state = _ENDED[move.kind]
        elif self.state in ("live", "all_in") and self.counted:
            self.state = "live" if self.stack >= self.chip else "all_in"


def frames(record: HandRecord, hidden: HiddenCards | None = None) -> list[TableView]:
    """A view for each move, with all the antes as one, and then a view of the result.

    Without `hidden`, a view has only the faces that the table could see at that moment.
    """
    terms = record.terms
    counted = not terms.cards_only
    seats = {s.seat: _Seat(s, s.opening, terms.stakes.chip, counted) for s in record.seats}
    street, pot, views = 0, 0, []

    def cards(seat: _Seat, over: bool) -> tuple[CardView, ...]:
        known = seat.record.cards
        read = dict(enumerate(hidden.get(seat.record.seat, ()) if hidden else ()))
        found = []
        for slot, face in enumerate(known if over else known[:street]):
            up = DOOR <= slot < LAST or seat.tabled or (over and face is not None)
            found.append(CardView(face or read.get(slot) if up or hidden else None, up))
        return tuple(found)

    def view(step: Step, pots: tuple[PotView, ...], over: bool = False) -> TableView:
        shown = {
            number: SeatView(
                number, s.state, s.record.name, s.stack if counted else None, s.bet, cards(s, over)
            )
            for number, s in seats.items()
        }
        return TableView(
            step,
            tuple(shown.get(n, SeatView(n, "empty")) for n in range(1, MAX_SEATS + 1)),
            pots=pots,
            common=CardView(record.common, True) if record.common and street == 7 else None,
            hand=record.number,
            street=STREETS.get(street),
            deck=record.deck,
            dealer=record.dealer,
            limits=(terms.stakes.small_bet, terms.stakes.big_bet),
            spread_limit=terms.stakes.spread_limit,
            currency=terms.unit,
            game=terms.game,
            spread=terms.name,
            table=record.table,
            cards_only=terms.cards_only,
        )

    for move, following in zip(record.moves, (*record.moves[1:], None), strict=False):
        if move.kind == "street":
            street = move.street
            for seat in seats.values():
                seat.bet = 0
            step = Step("errand", STREETS[street])
        else:
            seats[move.seat].follow(move)
            pot += 0 if move.kind == "recount" else move.chips
            step = _step(move, seats[move.seat].stack)
        if not (following and move.kind == following.kind == "ante"):
            views.append(view(step, (PotView(say("Pot"), pot if counted else None),)))

    for seat in seats.values():
        seat.stack, seat.bet = seat.record.closing, 0
    last = view(_result(record), pot_views(record.awards, terms), over=True)
    winners = _with_winnings(last.seats, record)
    last = replace(last, seats=winners, bad_beats=shares_of(record.bad_beats))
    return [*views, replace(last, rake=record.rake, drop=record.drop)]


def move_words(move: Move, stack: int = 0) -> Words:
    amounts = {"recount": stack, "returned": -move.chips, "call": move.chips}
    values = {"seat": move.seat, "amount": amounts.get(move.kind, move.total)}
    return _MOVE_WORDS[move.kind]._replace(values=values)


def _step(move: Move, stack: int) -> Step:
    words = move_words(move, stack)
    if move.kind == "ante":
        return Step("errand", words)
    return Step("errand", words, (say("All-in"),) if move.all_in else (), move.seat)


def _result(record: HandRecord) -> Step:
    number = record.number
    if record.void:
        return Step("errand", say("Hand {hand} was void, and every chip went back", hand=number))
    details: list[Words] = [
        say("The floor moved {amount:money} from seat {giver} to seat {taker}",
            amount=amount, giver=giver, taker=taker)
        for giver, taker, amount in record.transfers
    ]  # fmt: skip
    if record.terms.cards_only:
        details = [say("Cards only: bets and stacks were not kept"), *final_rankings(record)]
    return Step("errand", say("Hand {hand}, as it was paid", hand=number), tuple(details))


def _with_winnings(seats: tuple[SeatView, ...], record: HandRecord) -> tuple[SeatView, ...]:
    marked = []
    for seat in seats:
        won = [award for award in record.awards if award.seat == seat.number]
        playing = {card for award in won for card in award.cards}
        cards = tuple(card._replace(plays=card.face in playing) for card in seat.cards)
        marked.append(with_winnings(seat._replace(cards=cards), won, record.terms.rules))
    return tuple(marked)
