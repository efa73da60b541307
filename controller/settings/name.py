"""Checks and tidies the name of a table, a game or a person."""

import unicodedata

from firmware_bridge.errors import BadInput

LONGEST = 40


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def is_name(name: str) -> bool:
    return 0 < len(name) <= LONGEST and name.isprintable()


def table_name(written: str) -> str:
    if not is_name(name := tidy(written)):
        raise BadInput(f'write a name of 1 to {LONGEST} printable characters, such as "Stud 1"')
    return name
