"""The chain's head as a person copies it down: 5120-7G2M-Q0XD-4HBC-9TRV-K1NE."""

import re
from typing import NamedTuple

from controller.journal.entries import Row
from firmware_bridge.errors import BadInput

SYMBOLS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32: no I, L, O or U
LENGTH = 20  # 100 bits of the link
LOOKALIKES = str.maketrans("OIL", "011")


class Head(NamedTuple):
    seq: int
    code: str

    @classmethod
    def of(cls, row: Row) -> "Head":
        bits = int.from_bytes(row.link)
        return cls(row.seq, "".join(SYMBOLS[bits >> 5 * place & 31] for place in range(LENGTH)))

    @classmethod
    def parse(cls, written: str) -> "Head":
        plain = re.sub(r"\W", "", written).upper().translate(LOOKALIKES)
        if found := re.fullmatch(f"([1-9][0-9]{{0,17}})([{SYMBOLS}]{{{LENGTH}}})", plain):
            return cls(int(found[1]), found[2])
        raise BadInput(
            f"{written!r} is not a head. A head is a number and five groups of four characters,"
            " such as 5120-7G2M-Q0XD-4HBC-9TRV-K1NE."
        )

    def __str__(self) -> str:
        return "-".join([str(self.seq), *re.findall("....", self.code)])
