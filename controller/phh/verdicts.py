"""Checks each hand of some PHH files, and prints the verdicts for `check` and `replay`."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from controller.phh.history import Amount, History, Malformed, hands_in, read_history
from controller.phh.referee import Illegal, Outcome, Referee
from controller.rules.house import House

# Plays a legal history another way, such as on a simulated table, and returns the stacks in units.
Play = Callable[[History], Sequence[int]]


class CheckedHand(NamedTuple):
    file: str
    hand: int | None  # None if the whole file is unusable
    status: int = 0  # 1: the rules or the recorded stacks disagree; 2: unusable
    stacks: Sequence[Amount | None] = ()  # None is unknown
    error: str = ""
    action: int | None = None
    unfinished: bool = False
    rake: Amount = 0  # a rake that the record does not state, but that its results imply

    def as_json(self) -> str:
        fields = {"file": self.file, "hand": self.hand, "ok": not self.status}
        if self.status:
            fields |= {"action": self.action, "error": self.error}
        if self.unfinished:
            fields["unfinished"] = True
        text = json.dumps(fields)
        if not self.stacks:
            return text
        # Written out by hand, since a float would round a large exact amount.
        rake = f', "rake": {_spelt(self.rake)}' if self.rake else ""
        return f'{text[:-1]}{rake}, "finishing_stacks": {_listed(self.stacks)}}}'

    def as_text(self) -> str:
        where = self.file
        if self.hand is not None:
            where += f", hand {self.hand}"
        if self.action:
            where += f", action {self.action}"
        if self.error:
            text = f"{where}: {self.error}"
        elif self.unfinished:
            text = f"{where}: ok but unfinished, stacks so far {_listed(self.stacks)}"
        else:
            rake = f", after a rake of {_spelt(self.rake)}" if self.rake else ""
            text = f"{where}: ok, stacks {_listed(self.stacks)}{rake}"
        return "".join(letter if letter.isprintable() else "?" for letter in text)


def _listed(amounts: Iterable[Amount | None]) -> str:
    return f"[{', '.join(map(_spelt, amounts))}]"


def _spelt(amount: Amount | None) -> str:
    if isinstance(amount, Decimal):
        return f"{amount.normalize():f}"
    return "null" if amount is None else str(amount)


def verdicts(files: Iterable[str], house: House, play: Play | None = None) -> Iterator[CheckedHand]:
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


def _verdict(file: str, number: int, history: History, play: Play | None) -> CheckedHand:
    outcome, rake = Referee(history).play(), 0
    if history.rake is None and (missing := _missing_chips(history, outcome)):
        raked = history._replace(rake=missing)
        if not _disagreement(raked, after_rake := Referee(raked).play()):
            history, outcome, rake = raked, after_rake, missing
    if play:
        outcome = outcome._replace(stacks=list(play(history)))
    error = _disagreement(history, outcome)
    return CheckedHand(
        file,
        number,
        status=1 if error else 0,
        stacks=_stacks(history, outcome),
        error=error,
        unfinished=not outcome.finished,
        rake=rake * history.unit,
    )


def _stacks(history: History, outcome: Outcome) -> list[Amount | None]:
    return [
        None if seat in history.unknown_stacks else chips * history.unit
        for seat, chips in enumerate(outcome.stacks, 1)
    ]


def _missing_chips(history: History, outcome: Outcome) -> int:
    """How much less the record pays than the rules do, in units, if the pot holds that much."""
    pot = sum(outcome.winnings)
    if history.winnings:
        missing = pot * history.unit - sum(history.winnings)
    else:
        both = zip(_stacks(history, outcome), history.finishing_stacks or (), strict=False)
        missing = sum(
            ours - theirs for ours, theirs in both if ours is not None and theirs is not None
        )
    units = int(missing // history.unit)
    return units if 0 < units <= pot else 0


def _disagreement(history: History, outcome: Outcome) -> str:
    """How the recorded stacks or winnings differ from the rules' result, or "" if they do not."""
    stacks, recorded = _stacks(history, outcome), history.finishing_stacks
    if recorded and recorded != stacks and not all(map(_agree, stacks, recorded)):
        ours = "The rules pay" if outcome.finished else "The hand is unfinished with"
        return f"{ours} {_listed(stacks)}, but the record has {_listed(recorded)}"
    if history.winnings:
        won = [chips * history.unit for chips in outcome.winnings]
        if won != history.winnings:
            recorded_wins = _listed(history.winnings)
            return f"The rules give winnings of {_listed(won)}, but the record has {recorded_wins}"
    return ""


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
