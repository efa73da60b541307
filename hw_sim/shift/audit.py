"""Checks the report made from the journal against the judge's own counts."""

from collections import Counter, defaultdict
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from controller.reports.report import report
from hw_sim.shift.jackpot_judge import JackpotJudge
from hw_sim.shift.schedule_judge import BOOKS, Figures, ScheduleJudge


class Reported(NamedTuple):
    games: Figures
    places: list[tuple[str, int]]
    books: dict[str, int]  # each column's sum, over the shifts and tournaments that were closed
    unbalanced: int  # how many of those closed with a difference in their books
    not_kept: int  # how many hands have no rake or drop on record, not even 0
    jackpots_paid: Counter[int]  # by seat
    bad_beats: list[tuple[int, str, int]]  # hand, name and amount
    high_hands: dict[tuple[str, float], list[int]]  # by name and period, the best hands' numbers
    fund: int


def read_report(data: Path) -> Reported:
    sections: dict[str, list[dict[str, Any]]] = {
        section.key: [dict(zip(section.columns, row, strict=True)) for row in section.rows]
        for section in report(data)
    }
    games = Figures()
    for row in sections["games"]:
        game = row["Name"], row["Game"].code, row["Small bet"].cents, row["Limit"]
        games[*game, "Hands"] += row["Hands"]
        games[*game, "Rake"] += row["Rake"].cents or 0
        games[*game, "Drop"] += row["Drop"].cents or 0
    places = [(row["Player"], row["Place"]) for row in sections["places"]]
    closed = [row for row in sections["shifts"] if row["Difference"].cents is not None]
    books = {column: sum(row[column].cents for row in closed) for column in BOOKS}
    unbalanced = sum(row["Difference"].cents != 0 for row in closed)
    not_kept = sum(
        row["Hands"] for row in sections["games"] if row["Rake"].cents is row["Drop"].cents is None
    )
    paid, ranked = Counter[int](), defaultdict(list)
    for row in sections["transactions"]:
        paid[row["Seat"]] += row["Amount"].cents if row["Kind"].code == "jackpot" else 0
    for row in sections["high_hands"]:
        ranked[row["Jackpot"], row["From"].size / 1000].append(row["Hand"])
    beats = [(row["Hand"], row["Jackpot"], row["Amount"].cents) for row in sections["bad_beats"]]
    fund = sum(row["Fund"].cents or 0 for row in sections["fund"])
    return Reported(games, places, books, unbalanced, not_kept, +paid, beats, ranked, fund)


def audit_jackpots(judge: JackpotJudge, before: Reported, after: Reported) -> None:
    if (paid := after.jackpots_paid - before.jackpots_paid) != +judge.paid:
        judge.violation(f"wrong jackpots paid in the report: {paid} for {+judge.paid}")
    if after.bad_beats[len(before.bad_beats) :] != judge.bad_beats:
        judge.violation("wrong bad beats in the report")
    for period in {*after.high_hands, *judge.high_hands} - {*before.high_hands}:
        best = sorted(judge.high_hands[period], key=itemgetter(0), reverse=True)
        if after.high_hands.get(period) != [hand for _, hand, _ in best[:3]]:
            judge.violation(f"wrong ranking of high hands in the report, for {period}")
    drop = sum(cents for figure, cents in after.games.items() if figure[-1] == "Drop")
    if drop and after.fund != drop - after.jackpots_paid.total():
        judge.violation("wrong jackpot fund in the report")


def audit(schedule_judge: ScheduleJudge, before: Reported, after: Reported) -> None:
    """Check what the report gained in this soak. `before` is what earlier soaks left in it."""
    games = after.games - before.games
    for figure in sorted(games | schedule_judge.games, key=str):
        if games[figure] != schedule_judge.games[figure]:
            schedule_judge.violation(
                f"wrong report of {figure}: {games[figure]} for {schedule_judge.games[figure]}"
            )
    places = set(after.places[len(before.places) :])
    if wrong := places ^ schedule_judge.places.items():
        schedule_judge.violation(f"wrong places in the report: {sorted(wrong)[:8]}")
    for column, amount in after.books.items():
        if schedule_judge.saw_it_all and amount != (right := schedule_judge.books[column]):
            schedule_judge.violation(f"wrong books in the report: {column} {amount} for {right}")
    if after.not_kept - before.not_kept < schedule_judge.situations["hands_with_cards_only"]:
        schedule_judge.violation("the report has amounts for hands with cards only")
    if after.unbalanced > before.unbalanced:
        schedule_judge.violation("the report has books that do not balance")
