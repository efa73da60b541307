"""Between hands: signing in, verifying a deck, the time charge, and starting the next hand."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from controller.rules.betting import Betting
from controller.rules.hand import Hand
from controller.rules.words import Words, say, say_n
from controller.table.deal import Deal
from controller.table.events import Drawn, Pressed
from controller.table.records import HandRecord, Shift, ShiftClosed
from controller.table.state import Key, Table
from controller.table.view import Ask, Option, Step
from firmware_bridge.faces import FACES

# Each language names itself, so that it can be found from any other.
_NAMES = {"en": "English", "ru": "Русский", "it": "Italiano"}
_LANGUAGE = Ask(
    "language",
    "choice",
    say("Language"),
    tuple(Option(code, say("{name}", name=name)) for code, name in _NAMES.items()),
)
_FEW = 8  # missing cards that fit on a line


def ready_seats(shift: Shift) -> dict[int, int]:
    return {seat: p.stack for seat, p in shift.players.items() if p.stack and not p.sitting_out}


def between_step(table: Table) -> Step:
    shift = table.shift
    if shift.closed:
        return Step("closed", say("The shift is closed"), _reconciliation(shift.closed))
    if shift.dealer is None:
        return Step("sign_in", say("Dealer: sign in"))
    if not shift.decks:
        return Step("verify_deck", say("Enrol a deck"))
    deck, after = shift.decks[0], _after(shift.last)
    if shift.terms.verify_decks and deck not in shift.verified:
        words = say("Verify deck “{deck}”", deck=deck)
        return Step("verify_deck", words, (*after, *_verifying(table.verifying)))
    if shift.time_due and shift.players:
        amount = shift.terms.time_charge
        return Step("time_charge", say("Time: {amount:money} from each seat", amount=amount), after)
    if len(ready_seats(shift)) < 2:
        return Step("seat_players", say("Seat two players or more"), after)
    ante = shift.terms.stakes.ante
    antes = (say("Collect antes of {amount:money}", amount=ante),) if ante else ()
    return Step("load", say("Shuffle and load deck “{deck}”", deck=deck), (*after, *antes))


def _after(last: HandRecord | None) -> tuple[Words, ...]:
    if not last:
        return ()
    if last.void:
        return (say("The hand is void: give every chip back"),)
    return say("Push the pots as shown"), *(
        say("Move {amount:money} from seat {seat} to seat {other}", amount=amount, seat=a, other=b)
        for a, b, amount in last.transfers
    )


def _reconciliation(closed: ShiftClosed) -> tuple[Words, ...]:
    books = closed.books
    return (
        say(
            "At the start {opening:money}, bought {bought:money}, corrections {corrections:money}",
            opening=books.opening,
            bought=books.buy_ins,
            corrections=books.corrections,
        ),
        say(
            "Cashed out {cashed:money}, rake {rake:money}, time {time:money}",
            cashed=books.cash_outs,
            rake=books.rake,
            time=books.time_charges,
        ),
        say(
            "On the table {amount:money}, unexplained {difference:money}",
            amount=closed.on_table,
            difference=closed.on_table - books.expected(),
        ),
    )


def _missing(passed: tuple[str | None, ...]) -> Words | None:
    missing = [face for face in FACES if face not in passed]
    if len(missing) > _FEW:
        return say_n("{n} card to go", "{n} cards to go", len(missing))
    return say("Missing: {cards:cards}", cards=missing) if missing else None


def _verifying(passed: tuple[str | None, ...]) -> Iterator[Words]:
    yield say("Draw every card through the shoe, before it is shuffled")
    yield _missing(passed) or say("All 52 are here")
    if twice := [face for face, times in Counter(passed).items() if face and times > 1]:
        yield say("Passed twice: {cards:cards}", cards=twice[:_FEW])


def _flaw(passed: tuple[str | None, ...]) -> Words | None:
    if None in passed:
        return say("A card is not of this deck: take it out, and start again")
    return _missing(passed)


def verify_alarms(table: Table) -> list[Words]:
    flaw = _flaw(table.verifying)
    return [flaw] if flaw and None in table.verifying else []


def drawn_between(table: Table, draw: Drawn) -> None:
    """Only a deck that is being verified counts: otherwise the shoe is open for loading."""
    decks = table.shift.decks
    if decks and between_step(table).kind == "verify_deck":
        if draw.doubt == "foreign" or draw.deck not in (None, decks[0]):
            table.verifying += (None,)
        elif draw.face:
            table.verifying += (draw.face,)


def between_keys(table: Table, step: Step) -> Iterator[Key]:
    sign_in = Key("sign_in", "next", say("Sign in"), _sign_in, (_LANGUAGE,), "dealer", undo="none")
    match step.kind:
        case "sign_in" | "closed":
            yield sign_in
            return
        case "verify_deck" if table.shift.decks:
            flaw = _flaw(table.verifying)
            yield Key("verified", "next", say("Verified"), _verified, refusal=flaw, undo="none")
            if table.verifying:
                yield Key("verify_again", "choice", say("Start again"), _again, undo="none")
            yield Key("by_hand", "choice", say("Checked by hand"), _by_hand, undo="none")
        case "time_charge":
            yield Key("time_taken", "next", say("Collected"), _time_taken)
        case "load":
            yield Key("start", "next", say("Deal"), _start, undo="cards")
    yield sign_in._replace(where="table", label=say("Change dealer"))
    yield Key("sign_out", "table", say("Sign out"), _sign_out, undo="none")
    if len(table.shift.decks) > 1:
        yield Key("other_deck", "table", say("Use the other deck"), _other_deck, undo="none")
    if table.shift.verified and step.kind != "verify_deck":
        yield Key("verify", "table", say("Verify the decks"), _unverify, undo="none")


LANGUAGE_KEY = Key(
    "language",
    "table",
    say("Language"),
    lambda table, press: table.change(language=press.answers["language"]),
    (_LANGUAGE,),
    undo="none",
)


def _sign_in(table: Table, press: Pressed) -> None:
    table.change(dealer=press.by, language=press.answers["language"], closed=None)


def _sign_out(table: Table, _: Pressed) -> None:
    table.change(dealer=None)


def _again(table: Table, _: Pressed) -> None:
    table.verifying = ()


def _verified(table: Table, _: Pressed) -> None:
    table.change(verified=(*table.shift.verified, table.shift.decks[0]))
    table.verifying = ()


def _by_hand(table: Table, press: Pressed) -> None:
    table.incident("shoe", "checked_by_hand", "A deck was checked by hand")
    _verified(table, press)


def _unverify(table: Table, _: Pressed) -> None:
    table.change(verified=())


def _other_deck(table: Table, _: Pressed) -> None:
    first, *rest = table.shift.decks
    table.change(decks=(*rest, first))
    table.verifying = ()


def _time_taken(table: Table, _: Pressed) -> None:
    for seat, player in table.shift.players.items():
        charge = min(player.stack, table.shift.terms.time_charge)
        table.seat(seat, replace(player, stack=player.stack - charge))
        table.cash("time_charge", seat, charge)
    table.change(time_due=False)


def _start(table: Table, _: Pressed) -> None:
    shift = table.shift
    terms, stacks = shift.terms, ready_seats(shift)
    table.change(hands=shift.hands + 1)
    table.undo = ()
    table.deal = Deal(
        number=table.shift.hands,
        terms=terms,
        opening=stacks,
        deck=shift.decks[0],
        hand=Hand(Betting(terms.stakes, terms.house, stacks)),
        short_antes=tuple(seat for seat, stack in stacks.items() if stack <= terms.stakes.ante),
    )
