"""One finished hand for the office, as `journal recall` gives it, with only the cards shown."""

from controller.display.wire import language, view_message
from controller.reports.english import Plain
from controller.reports.export import printable
from controller.reports.games import game_name
from controller.reports.hands import takings
from controller.reports.recall import frames
from controller.reports.timeline import Line
from controller.room import record
from controller.room.database import Database, snapshot, value
from controller.room.hand_names import SAME_NUMBER, hand_name
from controller.room.office import wire
from controller.room.office.spelling import clock, in_full, moment
from controller.table.dealer_view import DealerView
from controller.table.records import HandRecord


def hand(db: Database, journal: int, number: int) -> wire.Hand | None:
    with snapshot(db):
        table = value(db, "SELECT table_name FROM journals WHERE journal = %s", journal)
        recalled = record.recall(db, journal, number) if table else None
        same = value(db, "SELECT " + SAME_NUMBER.format(table="%s", number="%s"), table, number)
    if recalled is None:
        return None
    played, terms = recalled.played, recalled.played.record.terms
    english, result = language("en", terms.unit), frames(played.record)[-1]
    limits = ("-" if result.spread_limit else "/").join(map(english.money, result.limits))
    facts = [
        f"{game_name(terms.game)} {limits}",
        f"{terms.name}, level {terms.level}" if terms.level else terms.name,
        f"Dealt by {played.record.dealer}",
        f"{in_full(moment(played.record.began))} to {clock(moment(played.ended))}",
    ]

    def spelt(line: Line) -> wire.TimelineLine:
        text = printable(english.spell(line.words))
        return {"at": clock(moment(line.at)), "text": text, "trouble": line.trouble}

    return {
        "table": table,
        "journal": journal,
        "hand": number,
        "name": f"Hand {hand_name(journal, number, same)}",
        "facts": [printable(fact) for fact in facts if fact],
        "result": view_message(DealerView.of(result)),
        "pot_note": _pot_note(played.record),
        "timeline": list(map(spelt, recalled.timeline)),
        "afterwards": list(map(spelt, recalled.afterwards)),
    }


def _pot_note(hand: HandRecord) -> str:
    if not (hand.rake or hand.drop):
        return ""
    money = Plain(hand.terms.unit).money
    taken = [f"{money(n)} {what}" for what, n in (("rake", hand.rake), ("drop", hand.drop)) if n]
    pot = money(takings(hand)["pot"])
    return f"The pot was {pot}. The amounts above are after {' and '.join(taken)}."
