"""What a room chooses: stakes, house rules and rake. Money is a whole number of cents."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args

from firmware_bridge.errors import BadInput

MAX_SEATS = 8


@dataclass(frozen=True, slots=True)
class Stakes:
    ante: int
    bring_in: int
    small_bet: int
    big_bet: int
    chip: int = 1


@dataclass(frozen=True, slots=True)
class Rake:
    basis_points: int = 0  # hundredths of a percent
    step: int = 1
    cap: int = 0

    def of(self, pot: int) -> int:
        return min(self.cap, pot * self.basis_points // 10_000 // self.step * self.step)


@dataclass(frozen=True, slots=True)
class House:
    max_raises: int = 3
    heads_up_uncapped: Literal["round_start", "any_time", "never"] = "round_start"
    tied_boards: Literal["seat", "suit"] = "seat"
    odd_chip: Literal["seven_cards", "five_cards"] = "seven_cards"
    open_pair_big_bet: bool = False
    deal_to_open_folds: bool = False
    exposed_hole_card: Literal["door_card", "misdeal"] = "door_card"
    exposed_seventh: Literal["keep", "replace"] = "keep"

    def amended(self, settings: Mapping[str, Any]) -> "House":
        """This house with settings as a person wrote them, in any letter case."""
        changes: dict[str, Any] = {}
        for written, value in settings.items():
            key = written.lower()
            if key not in _KINDS:
                raise BadInput(f"{written} is not a house setting; use one of {', '.join(_KINDS)}")
            changes[key] = value = value.strip().lower() if isinstance(value, str) else value
            if choices := get_args(_KINDS[key]):
                fits, remedy = value in choices, " or ".join(f'"{choice}"' for choice in choices)
            elif _KINDS[key] is bool:
                fits, remedy = type(value) is bool, "true or false, without quotes"
            else:
                fits, remedy = type(value) is int and value >= 0, "a whole number, 0 or more"
            if not fits:
                raise BadInput(f"{key} cannot be {value!r}; write {remedy}")
        return replace(self, **changes) if changes else self


_KINDS = {field.name: field.type for field in fields(House)}
