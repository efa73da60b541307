"""The shape of a named mistake or fault."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hw_sim.shift.dealer import Dealer

# It does the damage on the felt, yields, and then tells the table as a dealer would.
Script = Callable[[Dealer], Iterator[None]]
When = Callable[[Dealer], object]


class Mishap(NamedTuple):
    name: str
    summary: str
    when: When  # whether it can happen now
    script: Script
    odds: float  # of happening at any one such moment, once it is due in a hand


class Mishaps(dict[str, Mishap]):
    def add(self, when: When, odds: float = 0.25) -> Callable[[Script], Script]:
        def register(script: Script) -> Script:
            self[script.__name__] = Mishap(
                script.__name__, script.__doc__ or "", when, script, odds
            )
            return script

        return register
