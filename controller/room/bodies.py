"""Opening an entry that came from a table, which may run a later release than this."""

import zlib
from contextlib import suppress

from pydantic_core import from_json

from controller.journal import schema
from controller.journal.entries import ANCHOR, Row
from controller.journal.reader import UNREADABLE
from controller.journal.schema import Json
from controller.table.facts import Fact

LONGEST = 1_000_000  # bytes of JSON; a checkpoint has about 4,000


def stored_facts(row: Row) -> list[Json]:
    """Raises one of UNREADABLE."""
    if row.kind == ANCHOR:
        return []
    plain = row.body.startswith(b"[")
    text = row.body if plain else zlib.decompressobj().decompress(row.body, LONGEST)
    found: list[Json] = from_json(text[:LONGEST], allow_inf_nan=False)
    if not isinstance(found, list) or not all(isinstance(each["fact"], str) for each in found):
        raise ValueError("it is no list of facts")
    return found


def understood(values: Json) -> Fact | None:
    """The fact, less any field that this release lacks. None if it lacks the fact itself."""
    with suppress(*UNREADABLE):
        return schema.decode(values, unknown="ignore")
    return None
