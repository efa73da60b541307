"""The judge's own finishing places, and the chip race as it is run on the felt."""

from collections.abc import Mapping
from random import Random


class Standings:
    """Players are known by name, since a late entrant may take the seat of one who is out."""

    def __init__(self) -> None:
        self._lasted: dict[str, tuple[float, int]] = {}  # when each went out, and with what chips
        self._exits = 0

    def enter(self, name: str) -> None:
        """Enter a player. One who re-enters loses the earlier place."""
        self._lasted[name] = float("inf"), 0

    def go_out(self, began_with: Mapping[str, int]) -> None:
        """Put out the players who bust in one hand, given the chips with which each began it."""
        self._exits += 1
        for name, chips in began_with.items():
            self._lasted[name] = self._exits, chips

    @property
    def out(self) -> list[str]:
        return sorted(self._lasted.keys() - self.playing)

    @property
    def playing(self) -> list[str]:
        return [name for name, (out_at, _) in self._lasted.items() if out_at > self._exits]

    @property
    def places(self) -> dict[str, int]:
        """Each finished player's place. Players who tie share the higher place."""
        playing = self.playing
        return {
            name: 1 + sum(other > mine for other in self._lasted.values())
            for name, mine in self._lasted.items()
            if name not in playing or len(playing) == 1 < len(self._lasted)
        }


def race(stacks: Mapping[int, int], chip: int, chance: Random) -> dict[int, int]:
    """Run a chip race, and return the new stacks.

    The odd chips are pooled to buy new ones, and half a chip's worth buys the last. The new chips
    go by the luck of the cards, at most one to a player. Whoever is left with nothing is given a
    chip.
    """
    odd = {seat: chips % chip for seat, chips in stacks.items() if chips % chip}
    prizes = (sum(odd.values()) + chip // 2) // chip
    winners = sorted(odd, key=lambda seat: chance.random() * odd[seat], reverse=True)[:prizes]
    return {
        seat: max(1, chips // chip + (seat in winners)) * chip for seat, chips in stacks.items()
    }
