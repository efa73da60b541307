"""Checks and tidies a table's name, in the same way for its settings and for a room."""

import unicodedata

from firmware_bridge.errors import BadInput

LONGEST = 40


def table_name(written: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", written).split())
    if not 0 < len(name) <= LONGEST or not name.isprintable():
        raise BadInput(f'write a name of 1 to {LONGEST} printable characters, such as "Stud 1"')
    return name
