"""What the shoe itself reported of each street, and so which slips no table could have seen."""

from math import inf

from firmware_bridge.signals import Draw, Health, Signal, Stray

# The most cards that a doubtful draw can have added to the felt.
_MOST = {None: 1, "unread": 1, "several": 2, "returned": -1}


class Witness:
    def __init__(self) -> None:
        self._beam_out = False
        self.clear()

    def clear(self) -> None:
        """A new hand."""
        self._street = 3
        self._heard: dict[int, list[float | None]] = {}
        self._cards: dict[int, int] = {}

    def hear(self, signal: Signal) -> None:
        match signal:
            case Draw(doubt=None):
                self._note(None)
            case Draw():
                self._note(_MOST[signal.doubt])
            case Stray():
                self._note(1)
            case Health(device="sensor"):
                self._beam_out = signal.trouble is not None
                self._note(inf)
            case Health(device="reader" | "camera"):  # the buttons and lamps tell nothing of a card
                self._note(0)

    def power_cut(self) -> None:
        self._note(inf)

    def _note(self, cards: float | None) -> None:
        """None is a clean read. For any other report, the most cards that it can stand for."""
        self._heard.setdefault(self._street, []).append(cards)

    def expect(self, street: int, cards: int) -> None:
        self._cards[street] = cards

    def end(self, street: int) -> None:
        """Play has gone on from this street's deal, so what is heard now bears on the next."""
        if self._street <= street:
            self._street = street + 1
            if self._beam_out:
                self._note(inf)

    def _quiet(self, street: int) -> bool:
        """The shoe gave one clean read for each of its cards, and nothing else."""
        return street in self._cards and self._heard.get(street) == [None] * self._cards[street]

    def looked_right(self, street: int) -> bool:
        """It was quiet, and the street before had as many clean reads as cards."""
        before = self._heard.get(street - 1, [])
        return self._quiet(street) and before.count(None) == self._cards.get(street - 1)

    def could_not_tell(self, street: int) -> bool:
        """It looked right, and the first later street that was not quiet did not come up short."""
        if not self.looked_right(street):
            return False
        for later in range(street + 1, self._street):
            if not self._quiet(later):
                most = sum(1 if cards is None else cards for cards in self._heard.get(later, ()))
                return most >= self._cards[later]
        return True
