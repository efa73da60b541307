"""Decodes the body of a journal entry from a table, which may run a newer release."""

import zlib
from contextlib import suppress

from pydantic_core import from_json

from controller.journal import schema
from controller.journal.entries import ANCHOR, Row
from controller.journal.errors import UNREADABLE
from controller.journal.schema import Json
from controller.table.facts import Fact

LONGEST = 1_000_000  # bytes of JSON; a checkpoint has about 4,000


def stored_facts(row: Row) -> list[Json]:
    """An entry's facts as JSON objects. Raises one of UNREADABLE."""
    if row.kind == ANCHOR:
        return []
    plain = row.body.startswith(b"[")
    text = row.body if plain else zlib.decompressobj().decompress(row.body, LONGEST)
    found: list[Json] = from_json(text[:LONGEST], allow_inf_nan=False)
    if not isinstance(found, list) or not all(isinstance(each["fact"], str) for each in found):
        raise ValueError("it is no list of facts")
    return found


def decode_known(values: Json) -> Fact | None:
    """Decode a fact, ignoring unknown fields. None if this release cannot read the fact."""
    with suppress(*UNREADABLE):
        return schema.decode(values, unknown="ignore")
    return None
