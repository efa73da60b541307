"""Exports finished hands as PHH, with `??` for every card that was never shown."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import tomli_w

from controller.journal.audit import END_OF_TIME, Progress, snapshot
from controller.phh.history import Malformed, read_history
from controller.phh.referee import Illegal, Referee
from controller.reports.hands import records
from controller.reports.phh_actions import actions, pokerkit_cannot_pay, units
from controller.reports.times import ALWAYS, Span
from controller.rules.house import MAX_SEATS, House
from controller.table.records import HandRecord
from firmware_bridge.files import replacing

_CARDS_ONLY = "it was played with cards only, and PHH needs the bets and stacks that were not kept"


def export(
    data: Path,
    out: Path,
    span: Span = ALWAYS,
    progress: Progress | None = None,
    on_unpayable: Callable[[int, str], object] = lambda number, why: None,
) -> tuple[int, list[tuple[int, str]]]:
    """Write the hands. Returns the count that can be replayed, and why each other cannot.

    A hand that cannot be replayed by the rules is written as a comment, which a person can read and
    no program takes for legal play. `on_unpayable` is called for each legal hand that PokerKit
    cannot pay.
    """
    replayable, others = 0, []
    with (
        snapshot(data) as reader,
        replacing(out) as draft,
        draft.open("w", encoding="utf-8") as file,
    ):
        for record in records(reader, span, progress):
            if record.terms.cards_only:
                others.append((record.number, _CARDS_ONLY))
                file.write(f"# Hand {record.number} is not for replay: {_CARDS_ONLY}.\n\n")
                continue
            fields = history(record)
            why = _why_not_replayable(record, fields)
            text = _toml(fields | _when(record))
            if why:
                others.append((record.number, why))
                lines = [f"Hand {record.number} is not for replay: {why}.", *text.split("\n")]
                file.write("".join(f"# {line}\n" for line in lines[:-1]) + "\n")
            else:
                replayable += 1
                file.write(f"[{replayable}]\n{text}\n")
                if why := pokerkit_cannot_pay(record):
                    on_unpayable(record.number, why)
    return replayable, others


def _when(record: HandRecord) -> dict[str, Any]:
    """PHH's fields for when the hand began, or none if the clock showed an impossible time."""
    if not 0 <= record.began < END_OF_TIME:
        return {}
    began = datetime.fromtimestamp(record.began // 1000, UTC)
    date = {"year": began.year, "month": began.month, "day": began.day}
    return date | {"time": began.time(), "time_zone": "UTC"}


def printable(text: str) -> str:
    """Replace control characters, which could end a comment or steer a terminal, with spaces."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def history(record: HandRecord) -> dict[str, Any]:
    """A hand's PHH fields. A record holds no hidden card, so none can leak."""
    terms, seats = record.terms, record.seats
    stakes, default = terms.stakes, asdict(House())
    house = {key: value for key, value in asdict(terms.house).items() if value != default[key]}
    recounts = [record.began_with(seat) - seat.opening for seat in seats]
    chips = {"chip": units(stakes.chip)}
    if terms.smallest_chip < stakes.chip:
        chips["rake_chip"] = units(terms.smallest_chip)
    if stakes.ante_chip:
        chips["ante_chip"] = units(stakes.ante_chip)
    low, high = ("min_bet", "_max_bet") if stakes.spread_limit else ("small_bet", "big_bet")
    fields = {
        "variant": terms.rules.spread_variant if stakes.spread_limit else terms.rules.variant,
        "ante_trimming_status": True,
        "antes": [units(stakes.ante)] * len(seats),
        "bring_in": units(stakes.bring_in),
        low: units(stakes.small_bet),
        high: units(stakes.big_bet),
        "starting_stacks": [units(record.began_with(seat)) for seat in seats],
        "actions": actions(record),
        "finishing_stacks": [units(seat.closing) for seat in seats],
        "hand": record.number,
        **({"table": record.table} if record.table else {}),
        "seats": [seat.seat for seat in seats],
        "seat_count": MAX_SEATS,
        "players": [seat.name or f"Seat {seat.seat}" for seat in seats],
        **(
            {"event": terms.name, "level": terms.level} if terms.level else {"currency": terms.unit}
        ),
        "_dealer": record.dealer,
        "_house": house | chips,
        "_rake": units(record.rake),
    }
    if terms.drop.amount:
        fields["_drop"] = units(record.drop)
    if any(recounts):
        fields["_recounts"] = [units(change) for change in recounts]
    if record.transfers:
        fields["_amendments"] = [[giver, taker, units(n)] for giver, taker, n in record.transfers]
    return fields


def _why_not_replayable(record: HandRecord, fields: dict[str, Any]) -> str | None:
    """Why a replay by the rules would not give what was paid, or None if it does."""
    if record.void:
        return f"it was void ({printable(record.void)}), and every chip went back"
    if not record.by_the_book:
        return "a ruling changed the betting or the award"
    try:
        hand = read_history(fields, House())
        stacks = [chips * hand.unit for chips in Referee(hand).play().stacks]
        if stacks == fields["finishing_stacks"]:
            return None
    except (Malformed, Illegal):
        pass
    if "_recounts" in fields:
        return "it was bet on a stack that was later recounted"
    return "today's rules do not lead to what was paid"


def _toml(fields: dict[str, Any]) -> str:
    """TOML with one field a line. Built here because tomli-w would not write `_house` inline."""

    def inline(value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(inline, value))}]"
        if isinstance(value, dict):
            return f"{{ {', '.join(f'{key} = {inline(each)}' for key, each in value.items())} }}"
        return tomli_w.dumps({"_": value}).removeprefix("_ = ").removesuffix("\n")

    return "".join(f"{key} = {inline(value)}\n" for key, value in fields.items())
