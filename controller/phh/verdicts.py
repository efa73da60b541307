"""One verdict for each hand of some files, as `check` and `replay` print them."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from controller.phh.history import Amount, History, Malformed, hands_in, read_history
from controller.phh.referee import Illegal
from controller.rules.house import House

Play = Callable[[History], Sequence[int]]  # the finishing stacks, in units; raises Illegal


class CheckedHand(NamedTuple):
    file: str
    hand: int | None  # None if the whole file is unusable
    status: int = 0  # 1: the rules or the recorded stacks disagree; 2: unusable
    stacks: Sequence[Amount | None] = ()  # None is unknown
    error: str = ""
    action: int | None = None

    def as_json(self) -> str:
        fields = {"file": self.file, "hand": self.hand, "ok": not self.status}
        if self.status:
            fields |= {"action": self.action, "error": self.error}
        text = json.dumps(fields)
        if not self.stacks:
            return text
        # Written out by hand, since a float would round a large exact amount.
        return f'{text[:-1]}, "finishing_stacks": {_listed(self.stacks)}}}'

    def as_text(self) -> str:
        where = self.file
        if self.hand is not None:
            where += f", hand {self.hand}"
        if self.action:
            where += f", action {self.action}"
        text = f"{where}: {self.error or 'ok, stacks ' + _listed(self.stacks)}"
        return "".join(letter if letter.isprintable() else "?" for letter in text)


def _listed(amounts: Iterable[Amount | None]) -> str:
    return f"[{', '.join(map(_spelt, amounts))}]"


def _spelt(amount: Amount | None) -> str:
    if isinstance(amount, Decimal):
        return f"{amount.normalize():f}"
    return "null" if amount is None else str(amount)


def verdicts(files: Iterable[str], house: House, play: Play) -> Iterator[CheckedHand]:
    for file in files:
        try:
            for number, fields in hands_in(Path(file)):
                try:
                    if isinstance(fields, Malformed):
                        raise fields
                    yield _verdict(file, number, read_history(fields, house), play)
                except (Malformed, Illegal) as error:
                    status = 2 if isinstance(error, Malformed) else 1
                    yield CheckedHand(file, number, status, error=str(error), action=error.position)
        except Malformed as error:
            yield CheckedHand(file, None, 2, error=str(error))


def _verdict(file: str, number: int, history: History, play: Play) -> CheckedHand:
    stacks = [
        None if seat in history.unknown_stacks else chips * history.unit
        for seat, chips in enumerate(play(history), 1)
    ]
    recorded = history.finishing_stacks
    if recorded is None or recorded == stacks or all(map(_agree, stacks, recorded)):
        return CheckedHand(file, number, stacks=stacks)
    error = f"The rules pay {_listed(stacks)}, but the record has {_listed(recorded)}"
    return CheckedHand(file, number, 1, stacks, error)


def _agree(paid: Amount | None, recorded: Amount | None) -> bool:
    return paid is None or recorded is None or paid == recorded


def report(found: Iterable[CheckedHand], as_json: bool) -> int:
    """Print each verdict as it comes. Returns the exit status."""
    status = good = count = 0
    for verdict in found:
        print(verdict.as_json() if as_json else verdict.as_text(), flush=True)
        status = max(status, verdict.status)
        count += 1
        if verdict.status == 0:
            good += 1
    if not as_json and count > 1:
        print(f"{good} of {count} ok")
    return status
