"""Between hands: signing in, verifying a deck, the time charge, and starting the next hand."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from controller.rules.betting import Betting
from controller.rules.words import Words, say, say_n
from controller.table import facts, schedule
from controller.table.commands import games, jackpots, seating, time_charge, tournament
from controller.table.commands.base import Command, Key, Stamp, incident
from controller.table.dealer_view import Ask, Option
from controller.table.facts import Fact
from controller.table.payout import final_rankings, give_back, paid_seats
from controller.table.records import Closing, Shift
from controller.table.state import AGAIN, Table
from controller.table.view import Step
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


def ask_deck(decks: Iterable[str]) -> Ask:
    options = tuple(Option(name, say("{name}", name=name)) for name in decks)
    return Ask("deck", "choice", say("Which deck?"), options)


def in_order(shift: Shift, enrolled: Sequence[str]) -> tuple[str, ...]:
    """The enrolled decks. Those that the table already had keep their order, and come first."""
    kept = [deck for deck in shift.decks if deck in enrolled]
    return *kept, *(deck for deck in enrolled if deck not in kept)


def _ready_seats(shift: Shift) -> dict[int, int]:
    least = 0 if shift.terms.cards_only else shift.terms.stakes.least_stack
    present = {s: p for s, p in shift.players.items() if p.has_chips and not p.sitting_out}
    return {seat: player.stack for seat, player in present.items() if player.stack >= least}


def verifying(shift: Shift) -> str | None:
    """The deck that must be verified before the next hand."""
    if shift.dealer and shift.decks and not shift.may_deal(shift.decks[0]):
        return shift.decks[0]
    return None


def between_step(table: Table) -> Step:
    shift = table.shift
    if shift.closed:
        return Step("closed", say("The shift is closed"), _closed_books(shift))
    step = _open_step(table)
    return step._replace(details=(*step.details, *_closed_books(shift)))


def while_frozen(shift: Shift) -> tuple[Words, ...]:
    """What the screen still shows if the table is frozen between hands."""
    closed = (say("The shift is closed"),) if shift.closed else ()
    return *chips_to_move(shift), *closed, *_closed_books(shift)


def _closed_books(shift: Shift) -> tuple[Words, ...]:
    if shift.closed:
        return _reconciliation(shift.closed, shift.terms.unit)
    if shift.cleared:
        books = _reconciliation(shift.cleared, shift.cleared_unit)
        return say("The last game's books are closed"), *books
    return ()


def _open_step(table: Table) -> Step:
    shift = table.shift
    if shift.dealer is None:
        return SIGN_IN_STEP
    if not shift.decks:
        return Step("verify_deck", say("Enrol a deck"))
    # A verification's progress is shown instead.
    after = () if table.verifying else chips_to_move(shift)
    if shift.tournament_over:
        return tournament.won_step(shift, after)
    if deck := verifying(shift):
        words = say("Verify deck “{deck}”", deck=deck)
        return Step("verify_deck", words, (*after, *_verifying(table.verifying)))
    if step := tournament.interval_step(shift, after):
        return step
    if shift.news:
        return games.news_step(shift, after)
    if step := seating.count_stack_step(shift):
        return step
    can_deal = len(_ready_seats(shift)) > 1
    if step := time_charge.time_step(shift, after, can_deal):
        return step
    if not can_deal:
        return Step("seat_players", say("Seat two players or more"), after)
    ante = shift.terms.stakes.ante
    antes = (say("Collect antes of {amount:money}", amount=ante),) if ante else ()
    words = say("Shuffle and load deck “{deck}”", deck=shift.decks[0])
    return Step("load", words, (*after, *antes))


def chips_to_move(shift: Shift) -> tuple[Words, ...]:
    """The instructions for every chip that must move before the next hand."""
    last, steps = None if shift.pushed else shift.last, []
    if last and last.void:
        steps.append(say("The hand is void: give every chip back"))
    elif last and all(shift.seat_of(seat.player) for seat in paid_seats(last)):
        moved = {seat.seat: shift.seat_of(seat.player) for seat in last.seats}
        steps += [*give_back(last.moves, moved), say("Push the pots as shown")]
        steps += final_rankings(last) if all(then == now for then, now in moved.items()) else ()
        steps += jackpots.new_leaders(shift, last)
    steps += jackpots.just_paid(shift)
    for seat, to, amount, short in shift.moved:
        if amount:
            values = {"amount": amount, "seat": seat, "other": to}
            steps.append(say("Move {amount:money} from seat {seat} to seat {other}", **values))
        if short:
            values = {"amount": short, "seat": seat, "other": to}
            steps.append(
                say("Call the floor: seat {seat} still owes seat {other} {amount:money}", **values)
            )
    return tuple(steps)


def after_this_hand(table: Table) -> Iterator[Words]:
    """Reminders of what waits for the end of this hand, so that nobody keys it twice."""
    shift = table.shift
    for seat in table.playing.opening:
        if shift.players[seat].sitting_out:
            yield say("Seat {seat} sits out from the next hand", seat=seat)
    yield from jackpots.just_paid(shift)
    for player, to_player, amount in shift.owed:
        values = {
            "amount": amount,
            "seat": shift.seat_of(player),
            "other": shift.seat_of(to_player),
        }
        yield say("After this hand, {amount:money} goes from seat {seat} to seat {other}", **values)


def _reconciliation(closed: Closing, unit: str) -> tuple[Words, ...]:
    """The closed books, as lines. `unit` is their currency, which may no longer be the table's."""
    if closed.cards_only:
        return (say("Cards only: stacks and books were not kept"),)
    books = closed.books
    drop = [say("Drop {amount:money}", amount=books.drop)] if books.drop else []
    races = [say("Chip races {amount:money}", amount=books.races)] if books.races else []
    lines = (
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
        *drop,
        *races,
        say(
            "On the table {amount:money}, unexplained {difference:money}",
            amount=closed.on_table,
            difference=closed.on_table - books.expected(),
        ),
    )
    return tuple(line._replace(values={**line.values, "unit": unit}) for line in lines)


def _missing(passed: tuple[str | None, ...]) -> Words | None:
    missing = [face for face in FACES if face not in passed]
    if len(missing) > _FEW:
        return say_n("{n} card to go", "{n} cards to go", len(missing))
    return say("Missing: {cards:cards}", cards=missing) if missing else None


def _verifying(passed: tuple[str | None, ...]) -> Iterator[Words]:
    yield say("Draw every card through the shoe, before it is shuffled")
    yield _missing(passed) or say("All 52 are here")
    if twice := _twice(passed):
        yield say("Passed twice: {cards:cards}", cards=twice[:_FEW])


def _twice(passed: tuple[str | None, ...]) -> list[str]:
    return [face for face in FACES if passed.count(face) > 1]


def verify_alarm(table: Table) -> Words | None:
    if None in table.verifying:
        return say("A card is not of this deck: take it out, and start again")
    if AGAIN in table.verifying or _twice(table.verifying):
        return say("A card passed twice: look for a double, and start again")
    return None


SIGN_IN_STEP = Step("sign_in", say("Dealer: sign in"))


def sign_in_key() -> Key:
    return Key(
        "sign_in", "next", say("Sign in"), SignIn, (_LANGUAGE,), "dealer", signed=True, undo=None
    )


def between_keys(table: Table, step: Step) -> Iterator[Key]:
    shift = table.shift
    sign_in = sign_in_key()
    match step.kind:
        case "sign_in" | "closed":
            yield sign_in
            return
        case "verify_deck" if shift.decks:
            flaw = verify_alarm(table) or _missing(table.verifying)
            yield Key("verified", "next", say("Verified"), PassDeck, refusal=flaw, undo=None)
            if table.verifying:
                again = partial(VerifyAgain, shift.verified)
                yield Key("verify_again", "choice", say("Start again"), again, undo=None)
            by_hand = partial(PassDeck, by_hand=True)
            key = Key("by_hand", "choice", say("Checked by hand"), by_hand, undo=None)
            suspect = verify_alarm(table) or shift.decks[0] in shift.to_verify
            yield key._replace(needs="floor", incident="floor") if suspect else key
        case "race" if step.seat:
            yield from tournament.race_keys(shift, step.seat)
        case "new_game":
            yield games.ANNOUNCE_KEY
        case "count_stack" if step.seat:
            yield seating.count_stack_key(step.seat)
        case "time_charge":
            yield from time_charge.time_keys(shift)
        case "load":
            yield Key("start", "next", say("Deal"), BeginHand, signed=True, undo="cards")
    if shift.tournament:
        yield from tournament.bust_keys(shift)
    yield sign_in._replace(where="table", label=say("Change dealer"))
    yield Key("sign_out", "table", say("Sign out"), SignOut, undo=None)
    if len(shift.decks) > 1:
        yield Key("other_deck", "table", say("Use the other deck"), UseOtherDeck, undo=None)
    if spares := shift.decks[2:]:
        asks = (ask_deck(spares),)
        label = say("Put a spare deck in play")
        yield Key(
            "spare_deck", "table", label, UseSpare, asks, "floor", incident="floor", undo=None
        )
    if shift.verified and shift.terms.verify_decks and step.kind != "verify_deck":
        yield Key("verify", "table", say("Verify the decks"), VerifyAgain, undo=None)


class ChooseLanguage(Command):
    language: str

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.LanguageChosen(self.language)


LANGUAGE_KEY = Key("language", "table", say("Language"), ChooseLanguage, (_LANGUAGE,), undo=None)


class SignIn(Command):
    language: str
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.DealerChanged(self.stamp.by)
        yield facts.LanguageChosen(self.language)


class SignOut(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.DealerChanged(None)


class PassDeck(Command):
    by_hand: bool = False

    def decide(self, table: Table) -> Iterator[Fact]:
        if self.by_hand:
            yield incident(table, "shoe", say("A deck was checked by hand"))
        yield facts.DecksVerified((*table.shift.verified, table.shift.decks[0]))


class VerifyAgain(Command):
    but: tuple[str, ...] = ()  # the decks that stay verified

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.DecksVerified(self.but)


class UseOtherDeck(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        first, second, *spares = table.shift.decks
        yield facts.DecksOrdered((second, first, *spares))


class UseSpare(Command):
    """Put a spare deck in place of the deck that was to be dealt next."""

    deck: str

    def decide(self, table: Table) -> Iterator[Fact]:
        first, second, *spares = table.shift.decks
        spares.remove(self.deck)
        yield facts.DecksOrdered((self.deck, second, *spares, first))


class BeginHand(Command):
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        shift = table.shift
        stacks = _ready_seats(shift)
        terms = schedule.terms_for(shift, len(stacks))
        in_play = {seat: terms.stakes.in_play(n, terms.stakes.ante) for seat, n in stacks.items()}
        small_change = {seat: stack - in_play[seat] for seat, stack in stacks.items()}
        yield facts.UndoLimited(keep=1)  # only this press can still be undone
        if shift.tournament:
            yield from tournament.before_the_deal(shift)
        yield facts.HandBegan(
            hand=shift.hands + 1,
            at=self.stamp.at,
            terms=terms,
            deck=shift.decks[0],
            stacks=stacks,
            antes=Betting(terms.rules, terms.stakes, terms.house, in_play).paid,
            short_antes=tuple(
                seat for seat, stack in in_play.items() if 0 < stack <= terms.stakes.ante
            ),
            small_change=tuple((seat, n) for seat, n in small_change.items() if n),
        )


class Record(Command):
    """Put on record facts that the runtime has already carried out."""

    done: tuple[Fact, ...]

    def decide(self, table: Table) -> Iterator[Fact]:
        yield from self.done
