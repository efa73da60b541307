"""Describes facts in words, for a hand's timeline. It names only cards that the table saw."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from controller.journal.chain import Chain
from controller.reports.recall import move_words
from controller.rules.dealing import STREETS, Place
from controller.rules.moves import Move
from controller.rules.words import Words, say
from controller.table import facts
from controller.table.commands.calling import name_call
from controller.table.commands.dealing import name_place
from controller.table.commands.devices import DEVICES
from controller.table.commands.rulings import CAUSES
from controller.table.commands.undo import name_point
from controller.table.facts import Fact
from controller.table.jackpot_views import name_by_ranks
from controller.table.payout import paid_seats
from controller.table.records import HandRecord
from controller.table.ruling_words import ruling_step

BEGAN = say("Hand {hand} begins")

_ANOMALIES: dict[facts.Anomaly, Words] = {
    "mismatch": say("The keyed card is not the one that the shoe read"),
    "bet_keyed": say("A bet was keyed, and the shoe has not counted the whole street"),
    "paused": say("The deal paused in mid-street"),
}


def incident_words(incident: facts.Incident) -> Words:
    what = Words(incident.what.replace("{", "{{").replace("}", "}}"), {})
    if incident.by:
        return say("{what}, by {name}: {why}", what=what, name=incident.by, why=incident.reason)
    if incident.kind == "shoe":
        return say("Alarm: {what}", what=what)
    if incident.kind == "mistake":
        return say("Reported: {what}", what=what)
    return what


def cash_words(happened: Sequence[Fact]) -> Iterator[Words]:
    """The money that came and went. It is no part of a ruling's effect, which rooms have stored."""
    kinds = set(map(type, happened))
    for cash in happened:
        if not isinstance(cash, facts.Cash):
            continue
        seat, amount = cash.seat, cash.amount
        match cash.kind:
            case "buy_in" if facts.PlayerSat in kinds or not cash.player:  # none in version 1
                yield say("Seat {seat} buys in for {amount:money}", seat=seat, amount=amount)
            case "buy_in":
                yield say("Seat {seat} tops up with {amount:money}", seat=seat, amount=amount)
            case "cash_out":
                yield say("Seat {seat} cashes out {amount:money}", seat=seat, amount=amount)
            case "time_charge":
                yield say("Seat {seat} pays {amount:money} for time", seat=seat, amount=amount)
            case "jackpot" if amount > 0:
                yield say("Seat {seat} has {amount:money} of a jackpot", seat=seat, amount=amount)
            case "jackpot":
                yield taken_back(replace(cash, amount=-amount))
            case "correction" if facts.StackRecounted not in kinds:
                yield say("Seat {seat}'s stack is corrected by {sum:money}", seat=seat, sum=amount)


def taken_back(cash: facts.Cash) -> Words:
    values = {"seat": cash.seat, "amount": cash.amount}
    return say("Seat {seat}'s entry of {amount:money} no longer stands", **values)


class Teller:
    """Describes the facts of each draw or press in order, and tracks the cards they refer to."""

    def __init__(self, reader: Chain) -> None:
        self._reader = reader
        self._record: HandRecord | None = None  # the final record of the current hand
        self._places: dict[int, Place] = {}
        self._faces: dict[Place, str] = {}
        self._points: list[tuple[facts.UndoPoint, dict[Place, str]]] = []
        self._transfers: dict[int, int] = {}  # by hand, how many amendments have been described
        self.down_cards = 0  # how many sentences have been about a down card's face

    def tell(self, happened: Sequence[Fact]) -> Iterator[Words]:
        """Describe these facts, except incidents, which `incident_words` describes."""
        laid = {fact.card for fact in happened if isinstance(fact, facts.CardLaid)}
        for fact in happened:
            if isinstance(fact, facts.CardDrawn) and fact.card not in laid:
                yield say("Card {n} is drawn, and held", n=fact.card)
            yield from self._cards(fact)
            yield from self._undo(fact)
            yield from self._hand(fact)
            yield from _jackpots(fact)
            if words := _play(fact) or _sighting(fact) or _trouble(fact) or _game(fact):
                yield words

    def _cards(self, fact: Fact) -> Iterator[Words]:
        match fact:
            case facts.CardLaid(card, place) if self._places.get(card) != place:
                self._places[card] = place
                yield say("Card {n}. {place}", n=card, place=name_place(place))
            case facts.CardRemoved(card):
                self._places.pop(card, None)
                yield say("Card {n} is given no place", n=card)
            case facts.CardShown(place, face) if self._faces.get(place) != face:
                self._faces[place] = face
                yield say("{place} is {card:cards}", **self._card(place, face))
            case facts.CardQuestioned(place, face):
                yield say("{place} is in question as {card:cards}", **self._card(place, face))
            case facts.CardChecked(place, agrees=False):
                yield say("{place} is asked for again before the payout", place=name_place(place))
            case facts.HoleCardMissed(seat):
                yield say("A card keyed for seat {seat} is none of its hole cards", seat=seat)
            case facts.CardKeyed(place, face):
                was, self._faces[place] = self._faces.get(place, face), face
                if was == face:
                    yield say("{place} is keyed as {card:cards}", **self._card(place, face))
                else:
                    yield say(
                        "{place} is corrected from {was:cards} to {card:cards}",
                        was=self._card(place, was)["card"],
                        **self._card(place, face),
                    )

    def _card(self, place: Place, face: str) -> dict[str, object]:
        """A place and its face. Down cards are "??" unless the final record shows them tabled.

        This keeps hidden a hand that was tabled in error and then given up.
        """
        self.down_cards += place.facing == "down"
        seats = self._record.seats if self._record else ()
        tabled = any(seat.seat == place.seat and any(seat.cards[:2]) for seat in seats)
        public = place.facing in ("up", "common") or tabled
        return {"place": name_place(place), "card": face if public else "??"}

    def _undo(self, fact: Fact) -> Iterator[Words]:
        match fact:
            case facts.UndoPoint():
                self._points.append((fact, dict(self._faces)))
            case facts.Undone(points, entries) if points <= len(self._points):
                point, self._faces = self._points[-points]
                del self._points[-points:]
                yield say("Taken back: {what}", what=name_point(point))
                yield from map(taken_back, entries)

    def _hand(self, fact: Fact) -> Iterator[Words]:
        match fact:
            case facts.HandBegan(hand):
                self._record, self._places, self._faces = self._reader.hand(hand), {}, {}
                yield BEGAN._replace(values={"hand": hand})
            case facts.HandReopened(hand):
                self._transfers.pop(hand, None)
                yield say("Hand {hand} is reopened", hand=hand)
            case facts.HandEnded(record):
                # Version 1 ended a hand again for each amendment.
                if record.number not in self._transfers:
                    yield from _result(record)
                    yield from _jackpot_hands(record)
                yield from _amendments(record, self._transfers.get(record.number, 0))
                self._transfers[record.number] = len(record.transfers)
            case facts.AwardAmended(record):
                yield from _amendments(record, len(record.transfers) - 1)


def _result(record: HandRecord) -> Iterator[Words]:
    if record.void:
        yield say("Hand {hand} was void, and every chip went back", hand=record.number)
    for seat in paid_seats(record):
        if record.terms.cards_only:
            yield say("Seat {seat} wins", seat=seat.seat)
        elif won := sum(award.amount for award in record.awards if award.seat == seat.seat):
            yield say("Seat {seat} is paid {amount:money}", seat=seat.seat, amount=won)


def _jackpot_hands(record: HandRecord) -> Iterator[Words]:
    """Only the final record names them, since a hand may be tabled in error and then given up."""
    for beat in record.bad_beats:
        seats, hand = [each.seat for each in beat.losers], name_by_ranks(beat.losers[0].cards)
        yield say(
            "{name}: seat {seats:list} loses with {hand}", name=beat.jackpot, seats=seats, hand=hand
        )
    for high in record.high_hands:
        yield say(
            "{name}: qualified with {hand}", name=high.jackpot, hand=name_by_ranks(high.cards)
        )


def _amendments(record: HandRecord, first: int) -> Iterator[Words]:
    for giver, taker, amount in record.transfers[first:]:
        yield say(
            "In hand {hand}, {amount:money} goes from seat {giver} to seat {taker}",
            hand=record.number,
            amount=amount,
            giver=giver,
            taker=taker,
        )


def _jackpots(fact: Fact) -> Iterator[Words]:
    match fact:
        case facts.BadBeatsFound(()):
            yield say("The hands no longer make a bad beat")
        case facts.BadBeatsFound(beats):
            yield from (say("{name}: the floor is called", name=beat.jackpot) for beat in beats)
        case facts.BadBeatRuled(beat) if beat.shares:
            yield say("{name}: confirmed, {amount:money}", name=beat.jackpot, amount=beat.amount)
        case facts.BadBeatRuled(beat):
            yield say("{name}: denied", name=beat.jackpot)
        case facts.VerificationDue(deck):
            yield say("Deck “{deck}” must be verified", deck=deck)
        case facts.HighHandPaid(won):
            values = {"name": won.jackpot, "n": won.hand, "hand": name_by_ranks(won.cards)}
            yield say("{name}, hand {n}: {hand}, paid {amount:money}", amount=won.paid, **values)


def _play(fact: Fact) -> Words | None:
    match fact:
        case facts.StreetBegan(street):
            return STREETS[street]
        case facts.Acted(seat, action, chips, total, all_in):
            words = move_words(Move(action, 0, seat, chips, total))
            return say("{act}, all-in", act=words) if all_in else words
        case facts.BetReturned(seat, chips):
            return move_words(Move("returned", 0, seat, -chips))
        case facts.Tabled(seat):
            return move_words(Move("show", 0, seat))
        case facts.Mucked(seat):
            return move_words(Move("muck", 0, seat))
        case facts.Killed(seat):
            return move_words(Move("killed", 0, seat))
        case facts.StackRecounted(seat, change, small_change=small_change):
            gain = change + small_change
            return say("Seat {seat}'s stack is corrected by {sum:money}", seat=seat, sum=gain)
        case facts.StackCounted(seat, amount):
            return say("Seat {seat}'s stack is counted: {amount:money}", seat=seat, amount=amount)
        case facts.PlayerBusted(seat):
            return say("Seat {seat} is out of the tournament", seat=seat)
        case facts.SeventhChosen(seat, withdrawn) if withdrawn:
            return say("Seat {seat} is treated as all-in", seat=seat)
        case facts.Reshuffled():
            return say("The stub is reshuffled")
        case facts.DealerChanged(dealer) if dealer:
            return say("{name} signs in", name=dealer)
    return None


def _sighting(fact: Fact) -> Words | None:
    match fact:
        case facts.CardSighted(place):
            return say("{place} is seen by the seat's reader", place=name_place(place))
        case facts.UpcardAstray(seat, other):
            return say("Seat {seat}'s upcard is at seat {other}", seat=seat, other=other)
        case facts.MuckSighted(seat):
            return say("The muck's reader sees seat {seat}'s cards", seat=seat)
        case facts.SightingsDoubted():
            return say("The seat readers prove no more cards in this hand")
    return None


def _game(fact: Fact) -> Words | None:
    match fact:
        case facts.GameOpened(terms):
            return say("The game is now {name}", name=terms.name or terms.rules.name)
        case facts.ClockSet(clock):
            time = f"{clock.left // 60}:{clock.left % 60:02}"
            return say("The clock shows {time} in level {n}", time=time, n=clock.level)
    return None


def _trouble(fact: Fact) -> Words | None:
    match fact:
        case facts.RulingGiven():
            step = ruling_step(fact)
            text, *others = step.details
            for other in others:
                text = say("{one}. {other}", one=text, other=other)
            return say("Ruling: {what}", what=text)
        case facts.FloorCalled(cause):
            return say("The floor is called: {what}", what=CAUSES[cause])
        case facts.FloorWanted():
            return name_call(fact)
        case facts.FloorRuled():
            return say("Play goes on")
        case facts.Frozen(frozen):
            return say("The floor has frozen the table") if frozen else say("Play goes on")
        case facts.AnomalySeen(_, sign) if sign in _ANOMALIES:
            return say("Alarm: {what}", what=_ANOMALIES[sign])
        case facts.StreetDoubted(street) if street in STREETS:
            return say("{street} is in doubt, and its cards are keyed", street=STREETS[street])
        case facts.HandsDoubted(seats):
            return say("Down cards are keyed at seat {seats:list}", seats=seats)
        case facts.CardsCounted(agrees=True):
            return say("The cards are counted, and agree with the record")
        case facts.CardsCounted():
            return say("The cards are counted, and differ from the record")
        case facts.Absent(seat, True):
            return say("Seat {seat} is absent", seat=seat)
        case facts.Absent(seat):
            return say("Seat {seat} is back", seat=seat)
        case facts.ClockCalled(seat):
            return say("The clock is called on seat {seat}", seat=seat)
        case facts.TimeRanOut():
            return say("The clock runs out")
        case facts.DeviceChanged(device, None):
            return say("{device}: working again", device=DEVICES[device])
        case facts.DeviceChanged(device):
            return say("{device}: out of order", device=DEVICES[device])
        case facts.TableStarted():
            return say("The table is started again")
    return None
