"""A room's report. SQL sums similar hands, and the Tally of a table's own report does the rest."""

import gc
import math
import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic_core import from_json

from controller.journal.audit import END_OF_TIME, moment
from controller.journal.entries import Row
from controller.journal.errors import UNREADABLE
from controller.reports.games import Game
from controller.reports.jackpots import Hit, ranking
from controller.reports.report import RoomDetails, Tally
from controller.reports.sections import Cell, Section
from controller.reports.times import ALWAYS, Span
from controller.reports.work import Paid
from controller.room.bodies import decode_known
from controller.room.database import Database, names, snapshot
from controller.room.hand_names import SAME_NUMBER, HandNames, hand_name
from controller.room.record import StoredJournal, journals
from controller.table.facts import Fact

_SINCE, _UNTIL = "to_timestamp(%(since)s / 1000.0)", "to_timestamp(%(until)s / 1000.0)"
_COUNTED = f"journal = ANY (%(journals)s) AND ended >= {_SINCE} AND ended < {_UNTIL}"
_SEQS = 2**40  # an entry's place is one number, made of its journal's and its own
_PLACE = f"journal::bigint * {_SEQS} + least(seq, {_SEQS - 1})"
_SAME_NUMBER = SAME_NUMBER.format(table="f.table_name", number="doorcard.whole(fact -> 'hand')")
# `closings` has the place of every table's closed shifts, and `closed` counts those before a hand.
_PAID = f"""
SELECT journal, width_bucket({_PLACE}, %(closings)s::bigint[]) AS closed,
    (date_part('epoch', min(ended)) * 1000)::bigint, dealer, currency, spread, game,
    small_bet, big_bet, unit, spread_limit, cards_only, void, count(*),
    coalesce(sum(pot), 0), coalesce(sum(rake), 0), coalesce(sum("drop"), 0), sum(playing)
FROM doorcard.hands WHERE {_COUNTED}
GROUP BY journal, closed, date_bin(%(hour)s * interval '1 second', ended, 'epoch'), dealer,
    currency, spread, game, small_bet, big_bet, unit, spread_limit, cards_only, void
ORDER BY journal, min(seq)
"""
# A deck's cards are counted only if one of them misread.
_MISREAD = f"""
WITH counted AS NOT MATERIALIZED (SELECT * FROM doorcard.hands WHERE {_COUNTED}),
misread AS (
    SELECT table_id, min(journal) AS journal, deck, card, count(*) AS times
    FROM counted, string_to_table(misread, ' ') AS card
    WHERE misread <> '' GROUP BY table_id, deck, card
),
shown AS (
    SELECT table_id, deck, string_agg(shown, ' ') AS cards FROM counted
    WHERE (table_id, deck) IN (SELECT table_id, deck FROM misread) GROUP BY table_id, deck
)
SELECT journal, deck, array_agg(card), array_agg(times), min(cards)
FROM misread JOIN shown USING (table_id, deck) GROUP BY journal, deck
"""
# The facts in the span, and some outside it: those that say what was being played before the span
# and what is played now, and the later places of a tournament in which the span ends.
_FACTS = f"""
WITH within AS MATERIALIZED (
    SELECT journal, entry, nth, at,
        CASE WHEN name IN ('shift_closed', 'table_cleared') THEN (
            SELECT c.fact FROM doorcard.closings c
            WHERE (c.journal, c.seq, c.nth) = (f.journal, f.entry, f.nth)
        ) ELSE fact END AS fact,
        NOT repeat AS counted, effect, entry_kind,
        CASE WHEN journal = ANY (%(several)s) AND fact ? 'hand' THEN {_SAME_NUMBER} END AS hands
    FROM public.facts f
    WHERE journal = ANY (%(journals)s) AND at >= {_SINCE} AND at < {_UNTIL}
),
ends AS (
    SELECT journal, coalesce(first, 1::bigint << 62) AS first, last, (
        SELECT coalesce(min(entry), 1::bigint << 62) FROM public.facts f
        WHERE f.journal = j.journal AND name = 'game_opened' AND entry > last
    ) AS next_game
    FROM unnest(%(journals)s::integer[]) AS j (journal) LEFT JOIN (
        SELECT journal, min(entry) AS first, max(entry) AS last FROM within GROUP BY journal
    ) AS spanned USING (journal)
),
around AS (
    SELECT f.* FROM ends, unnest('{{table_started, game_opened}}'::text[]) AS wanted, LATERAL (
        (SELECT * FROM public.facts WHERE journal = ends.journal AND name = wanted
            AND entry < first ORDER BY entry DESC LIMIT 1)
        UNION (SELECT * FROM public.facts WHERE journal = ends.journal AND name = wanted
            AND entry BETWEEN first AND last)
        UNION (SELECT * FROM public.facts WHERE journal = ends.journal AND name = wanted
            ORDER BY entry DESC LIMIT 1)
    ) AS f
    UNION ALL SELECT f.* FROM ends, LATERAL (
        SELECT * FROM public.facts
        WHERE journal = ends.journal AND name = 'players_placed'
        AND entry BETWEEN first AND next_game OFFSET 0
    ) AS f
)
SELECT journal, entry, (date_part('epoch', at) * 1000)::bigint, fact::text, counted, effect, hands,
    entry_kind
FROM (
    TABLE within UNION ALL SELECT journal, entry, nth, at, fact, false, NULL, NULL, NULL FROM around
    WHERE at < {_SINCE} OR at >= {_UNTIL}
) AS facts
WHERE coalesce(fact ->> 'kind', fact ->> 'fact') <> ALL (%(left_out)s)
ORDER BY journal, entry, nth
"""
_JACKPOTS = f"""
SELECT t.name, h.journal, h.number, {SAME_NUMBER.format(table="t.name", number="h.number")},
    (date_part('epoch', ended) * 1000)::bigint, currency, jackpots
FROM doorcard.hands h JOIN doorcard.tables t ON t.id = h.table_id
WHERE jackpots IS NOT NULL AND ended >= {_SINCE} - %(margin)s AND ended < {_UNTIL} + %(margin)s
AND (
    ended >= {_SINCE} AND ended < {_UNTIL} OR jsonb_path_exists(
        jackpots, '$[*] ? (@.since < $until && @.until > $since)',
        jsonb_build_object('since', %(since)s, 'until', %(until)s))
) ORDER BY h.journal, h.seq
"""
_ONLY_LISTED = ["buy_in", "cash_out", "correction"]  # most of a day's facts, and in no sum
_RETIRED = "SELECT name FROM doorcard.tables WHERE retired IS NOT NULL"


class JackpotHand(NamedTuple):
    hit: Hit
    table: str
    journal: int
    number: int
    name: int | str  # the number, with the journal if the table has used it twice
    ended: int
    currency: str


def jackpot_hands(db: Database, span: Span, margin: timedelta) -> Iterator[JackpotHand]:
    """The span's jackpots, and those within `margin` of it whose periods reach into it."""
    values = _bounds(span) | {"margin": margin}
    for table, journal, number, same, ended, currency, hits in _rows(db, _JACKPOTS, values):
        name = hand_name(journal, number, same)
        with suppress(ValueError, TypeError):  # one table's bad data must not stop the report
            for hit in map(Hit.model_validate, hits):
                yield JackpotHand(hit, table, journal, number, name, ended, currency)


def tallies(db: Database, span: Span) -> dict[str, Tally]:
    """Each table's sums, by name. They lack its jackpots, transactions, effects and heads."""
    with snapshot(db):
        return _tallies(db, span, None, whole=False)


def report(db: Database, span: Span = ALWAYS, table: str | None = None) -> dict[str, list[Section]]:
    """Each table's report, as `journal report` gives it."""
    with snapshot(db), _garbage_collection_paused():
        heads = {j.table_name: StoredJournal(db, j).head() for j in journals(db, "latest")}
        found = _tallies(db, span, table, whole=True)
        for hit, at_table, _, _, hand, ended, currency in jackpot_hands(db, span, timedelta()):
            if at_table in found:
                found[at_table].jackpots.enter(hit, at_table, ended, hand, currency)
        return {name: tally.sections(heads.get(name)) for name, tally in found.items()}


def together(reports: dict[str, list[Section]]) -> list[Section]:
    """Several tables' reports as one, in which each row names its table."""
    merged = []
    for sections in zip(*reports.values(), strict=True):
        first = sections[0]
        if first.columns[0] == "Table":
            columns, rows = first.columns, [row for section in sections for row in section.rows]
        else:
            columns = "Table", *first.columns
            named = zip(reports, sections, strict=True)
            rows = [(name, *row) for name, section in named for row in section.rows]
        if first.key == "high_hands":
            rows = ranking(rows).rows
        elif first.log:
            rows.sort(key=lambda row: str(row[1]))
        title = "The tables" if first.key == "summary" else first.title
        merged.append(first._replace(title=title, columns=columns, rows=rows))
    return merged


def of_the_room(db: Database, reports: dict[str, list[Section]]) -> list[Section]:
    """All that `room report` gives."""
    return [*together(reports), flags(db, list(reports))]


def flags(db: Database, tables: list[str]) -> Section:
    """These tables' uncleared flags, whenever they were raised."""
    query = """SELECT table_name, raised, kind, entry, detail FROM public.flags
        WHERE cleared IS NULL AND table_name = ANY (%s) ORDER BY raised"""
    rows: list[tuple[Cell, ...]] = [
        (name, str(moment(int(raised.timestamp() * 1000))), *rest)
        for name, raised, *rest in db.execute(query, [tables])
    ]
    return Section("flags", "Flags", ("Table", "When", "Kind", "Entry", "Detail"), rows)


def _tallies(db: Database, span: Span, table: str | None, *, whole: bool) -> dict[str, Tally]:
    db.execute("SET LOCAL work_mem = '32MB'")  # so that a large room's day is sorted in memory
    by_name = {name: Tally() for name in names(db, table)}
    stored = journals(db, "NOT disowned")
    held = {j.journal: j for j in stored if j.table_name in by_name}
    tally = {number: by_name[journal.table_name] for number, journal in held.items()}
    chains = {number: StoredJournal(db, journal) for number, journal in held.items() if whole}
    hand_names = HandNames(stored)
    values = {
        "journals": list(held),
        "left_out": ["floor_called", *([] if whole else _ONLY_LISTED)],
        "several": hand_names.with_others,
        **_bounds(span),
        # Some zones are offset by half an hour.
        "hour": math.gcd(3600, time.timezone, time.altzone),
    }
    closings: defaultdict[Tally, list[int]] = defaultdict(list)
    for journal, seq, at, text, counted, effect, hands, kind in _rows(db, _FACTS, values):
        if fact := _fact(text):
            name = hand_names.find(journal, getattr(fact, "hand", 0), hands).name if hands else None
            each = tally[journal]
            each.chain = chains.get(journal)
            with suppress(*UNREADABLE):  # one table's bad data must not stop the report
                row = Row(seq, at, (kind or "").encode(), None, b"", b"")
                each.follow(row, fact, counted, RoomDetails(effect, name))
            if len(each.books.shifts) > len(closings[each]):
                closings[each].append(journal * _SEQS + min(seq, _SEQS - 1))
    places = sorted(place for theirs in closings.values() for place in theirs)
    for journal, nth, at, dealer, currency, *game, void, hands, pot, rake, drop, playing in _rows(
        db, _PAID, values | {"closings": places}
    ):
        each, sums = tally[journal], map(int, (hands, pot, rake, drop, playing))
        shift = bisect_right(closings[each], places[nth - 1]) if nth else 0
        each.paid(Paid(at, dealer, currency, Game(*game), void, *sums), shift)
    for journal, deck, cards, times, shown in _rows(db, _MISREAD, values):
        for card, misread in zip(cards, times, strict=True):
            tally[journal].misread[deck, card] = misread
            tally[journal].shown[deck, card] = shown.count(card)
    for name, each in by_name.items():
        each.name = name
    retired = {name for (name,) in db.execute(_RETIRED)} if table is None else set()
    return {name: each for name, each in by_name.items() if name not in retired or each.eventful}


@contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """A report keeps the rows that it makes, and scanning them would take a sixth of its time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _bounds(span: Span) -> dict[str, object]:
    return {end: min(max(at, 0), END_OF_TIME) for end, at in span._asdict().items()}


def _rows(db: Database, query: str, values: dict[str, object]) -> Iterator[tuple[Any, ...]]:
    # The query is not prepared, because a plan made for one span may not suit another.
    return iter(db.execute(query, values, prepare=False, binary=True).fetchall())


@lru_cache(maxsize=4096)  # sign-ins and time charges repeat the same JSON many times
def _fact(stored: str) -> Fact | None:
    return decode_known(from_json(stored))
