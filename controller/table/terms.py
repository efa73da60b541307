"""The settings that decide how a hand is played and paid. Every hand records its own."""

from dataclasses import dataclass, field
from typing import Literal

from controller.rules.house import House, Rake, Stakes

MAX_AMOUNT = 10**14  # cents: beyond any table in any currency, and exact in a browser


@dataclass(frozen=True, slots=True)
class Terms:
    stakes: Stakes
    currency: str = "USD"  # ISO 4217; amounts are hundredths of its unit, whichever it is
    house: House = field(default_factory=House)
    rake: Rake = field(default_factory=Rake)
    time_charge: int = 0  # from each seated player, every `time_minutes`
    time_minutes: int = 30
    verify_decks: bool = True
    game: Literal["stud_hi_lo"] = "stud_hi_lo"
