"""Recall at a terminal: prints a finished hand, and controls access to its hidden cards."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from controller.journal.audit import snapshot
from controller.journal.errors import InUse
from controller.journal.reader import HiddenCards, Reader
from controller.journal.store import Journal
from controller.reports import times
from controller.reports.english import Plain
from controller.reports.hands import Played, hands_at, in_units, now, played
from controller.reports.timeline import Line, timeline
from controller.rules.games import GAMES
from controller.rules.words import English
from controller.settings.staff import Staff, WrongPin
from controller.table import facts
from controller.table.facts import Fact, Noted
from controller.table.records import HandRecord
from controller.table.view import CardView, TableView
from firmware_bridge.errors import BadInput

MAX_REASON = 200


def finished(data: Path, number: int) -> tuple[Played, list[Line]]:
    with snapshot(data) as reader:
        record = _finished(reader, number)
        return played(reader, record), timeline(reader, record)


def number_at(data: Path, written: str) -> int:
    with snapshot(data) as reader:
        spans = times.spans_at(written, now(reader, time.time()))
        found = [numbers for span in spans if (numbers := hands_at(reader, span))]
    when = " or ".join(times.iso(span.since) for span in spans)
    if not found:
        raise BadInput(f"No finished hand was in play at {when}, or in the hour before.")
    if found[0] != found[-1]:
        raise BadInput(f"The clocks went back, and showed that time twice. Write {when}.")
    if len(found[0]) > 1:
        raise BadInput(
            "The table's clock was set back, and showed that time more than once. Give the hand's"
            f" number: {' or '.join(map(str, found[0]))}."
        )
    return found[0][0]


def check_openable(data: Path, number: int, reason: str) -> None:
    """Make the checks for opening hidden cards that can be made before a PIN is asked for."""
    if not 0 < len(reason.strip()) <= MAX_REASON or not reason.isprintable():
        raise BadInput(f"Hidden cards need a reason of 1 to {MAX_REASON} characters: --reason.")
    with snapshot(data) as reader:
        _finished(reader, number)
        if reader.public:
            raise BadInput(f"{reader.path} is a public copy, and holds no hidden cards.")
        # Holding the lock does not prove that the table has stopped: this may be a backup of a
        # table that is still running.
        later = (fact for row in reader.rows(reader.ending(number)) for fact in reader.facts(row))
        if not any(_ends_reopening(fact, number) for fact in later):
            raise BadInput(
                f"The floor could still reopen hand {number}, so its hidden cards stay shut here."
                " Recall it on the dealer's screen."
            )


def _ends_reopening(fact: Fact, number: int) -> bool:
    if isinstance(fact, facts.HandEnded):
        return fact.record.number > number
    return isinstance(fact, facts.TableStarted | facts.ShiftClosed) or fact == Noted("stopped")


def open_hidden_cards(data: Path, number: int, floor: str, pin: str, reason: str) -> HiddenCards:
    """Check the floor's PIN, journal who opens the hidden cards and why, and then return them."""
    try:
        journal = Journal(data)
    except InUse:
        raise BadInput(
            "The table is running, and it alone can record that hidden cards were opened."
            " Recall the hand on the dealer's screen."
        ) from None
    with journal:
        check_openable(data, number, reason)
        staff = Staff(data)
        staff.record_changes(
            lambda texts: journal.append(*(Noted("staff", None, t) for t in texts))
        )
        try:
            person = staff.verify(floor, pin, "floor")
        except WrongPin:
            journal.append(Noted("wrong_pin", floor))
            raise
        journal.append(facts.HiddenOpened(number, person.name, reason.strip()))
        return journal.hidden_cards(number)


def _finished(reader: Reader, number: int) -> HandRecord:
    if record := reader.hand(number):
        return record
    raise BadInput(f"There is no finished hand {number} in {reader.path}.")


def hand_lines(hand: Played, views: list[TableView], lines: list[Line]) -> Iterator[str]:
    record, language = hand.record, Plain(hand.record.terms.unit)
    limits = ("-" if views[-1].spread_limit else "/").join(map(language.money, views[-1].limits))
    terms = record.terms
    game = language.spell(terms.rules.name)
    if record.table:
        yield f"Table: {record.table}"
    yield f"Hand {record.number}, {limits} {game}, dealt by {record.dealer}"
    if terms.name:
        yield f"{terms.name}, level {terms.level}" if terms.level else terms.name
    yield f"From {times.iso(record.began).replace('T', ' ')} to {times.clock(hand.ended)}"
    for seat in record.seats:
        stack = language.money(None if terms.cards_only else seat.opening)
        yield f"  Seat {seat.seat}: {stack:>9}  {seat.name}".rstrip()
    for view in views:
        step, words = view.step, _words(view, language)
        yield from [f"  {words}"] if step.seat else ["", words]
        if view is views[-1]:
            yield from _result(record, view, language)
        elif step.words == view.street:
            for held in view.seats:
                if held.state in ("live", "all_in"):
                    yield f"    Seat {held.number}: {_spelt(held.cards)}"
            if view.common:
                yield f"    Common card: {view.common.face}"
    yield from ("", "Timeline")
    for at, event, trouble in lines:
        yield f"{'!' if trouble else ' '} {times.clock(at)}  {language.spell(event)}"


def status_lines(view: TableView) -> Iterator[str]:
    """The table's current state, as lines of text."""
    language = Plain(view.currency)
    if view.table:
        yield f"Table: {view.table}"
    if view.street:
        pot = (
            "the pot is not kept" if view.pot is None else f"{language.money(view.pot)} in the pot"
        )
        yield f"Hand {view.hand} is in play: {language.spell(view.street)}, {pot}."
    else:
        yield f"No hand is in play. {view.hand:,} have been begun."
    game = language.spell(GAMES[view.game].name), view.spread, "cards only" * view.cards_only
    yield f"Game: {', '.join(filter(None, game))}"
    yield f"Dealer: {view.dealer or 'nobody'}"
    for seat in view.seats:
        if seat.state != "empty":
            bet = f"bet {language.money(seat.bet)}" if seat.bet else ""
            cells = seat.name, seat.state.replace("_", "-"), bet, _spelt(seat.cards)
            details = "  ".join(filter(None, cells))
            yield f"  Seat {seat.number}: {language.money(seat.stack):>9}  {details}"
    yield f"Next: {_words(view, language)}"


def json_steps(hand: Played, views: list[TableView], lines: list[Line]) -> list[dict[str, object]]:
    """A JSON object for each step. The last one, the result, also has the timeline."""
    terms = hand.record.terms
    language = Plain(terms.unit)
    where = {"table": hand.record.table, "game": terms.game, "cards_only": terms.cards_only}
    when = {"began": times.iso(hand.record.began), "ended": times.iso(hand.ended)}
    steps = [_fields(view, language) | where | when for view in views]
    steps[-1]["timeline"] = [
        {"at": times.iso(at), "text": language.spell(words), "trouble": trouble}
        for at, words, trouble in lines
    ]
    return steps


def _fields(view: TableView, language: English) -> dict[str, object]:
    """One step as JSON fields. Amounts are in the currency's units, not cents."""
    seats = [
        {
            "seat": seat.number,
            "name": seat.name,
            "state": seat.state,
            "stack": in_units(seat.stack),
            "wins": in_units(None if view.cards_only else seat.wins),
            "cards": [card.face for card in seat.cards],
        }
        for seat in view.seats
        if seat.state != "empty"
    ]
    common = view.common and view.common.face
    return {"hand": view.hand, "step": _words(view, language), "seats": seats, "common": common}


def _words(view: TableView, language: English) -> str:
    return "; ".join(map(language.spell, (view.step.words, *view.step.details)))


def _result(record: HandRecord, view: TableView, language: Plain) -> Iterator[str]:
    if record.void:
        yield f"  Cause: {record.void}"
    for pot in *view.pots, *view.bad_beats:
        yield f"  {language.spell(pot.name)}, {language.money(pot.amount)}"
        for share in pot.shares:
            about = "; ".join(
                language.spell(w) for w in (share.half, share.hand, share.odd_chip) if w
            )
            takes = "wins" if share.amount is None else f"takes {language.money(share.amount)}"
            yield f"    Seat {share.seat} {takes} ({about})"
    if view.rake:
        yield f"  Rake, {language.money(view.rake)}"
    if view.drop:
        yield f"  Drop, {language.money(view.drop)}"
    for seat in view.seats:
        if seat.state != "empty":
            stack = language.money(seat.stack)
            yield f"  Seat {seat.number}: {stack:>9}  {_spelt(seat.cards)}"


def _spelt(cards: Iterable[CardView]) -> str:
    """Cards as text, with those that lie face down in brackets."""
    return " ".join((c.face or "??") if c.up else f"[{c.face or '??'}]" for c in cards)
