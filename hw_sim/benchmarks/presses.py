"""How many taps a hand takes, for a dealer who takes the fewest that the view offers."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from controller.phh.history import Action, History
from controller.phh.referee import Illegal, Referee
from controller.phh.verdicts import verdicts
from controller.rules.house import House
from controller.table.dealer_view import DealerView, Offer
from firmware_bridge.errors import BadInput
from hw_sim.benchmarks.measure import Measure
from hw_sim.benchmarks.settling import pokerkit_hands
from hw_sim.replay import Replay
from hw_sim.rig import Rig, offer
from hw_sim.seat_readers import EVERY_SPOT

SIMULATED = 200  # hands
_BETWEEN_HANDS = ("sign_in", "sit", "cash_out")
_BETTING = ("bring_in", "call", "bet", "fold")


def measures(scale: float, paths: Sequence[str] = ()) -> Iterator[Measure]:
    with tempfile.TemporaryDirectory() as folder:
        if paths:
            files = [file for path in paths for file in _files(Path(path))]
        else:
            files = [Path(folder, "hands.phhs")]
            files[0].write_text(pokerkit_hands(round(SIMULATED * scale), seed=1))
        hands, fewest = count_taps(files, Skipping)
        _, in_turn = count_taps(files, Replay)
        tables = {  # each with its limit, which is for hands that people really played
            "with a shoe alone": (fewest, 16),
            "with seat readers": (count_taps(files, Skipping, EVERY_SPOT)[1], 14),
            "with cards only": (count_taps(files, CardsOnly)[1], 13),
            "with both": (count_taps(files, CardsOnly, EVERY_SPOT)[1], 6),
        }
    name = f"presses a hand, {hands:,} {'given' if paths else 'simulated'} hands"
    ours = fewest.total() / hands
    yield Measure(name, ours, in_turn.total() / hands, "taps", "keying each turn", 1)
    for table, (taps, limit) in tables.items():
        name, target = f"the same, {table}", 1 if paths else None
        yield Measure(name, taps.total() / hands, limit, "taps", "the limit", target)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if file.suffix.lower() in (".phh", ".phhs"))
    if not files:
        raise BadInput(f"{path} holds no .phh or .phhs file.")
    return files


def count_taps(
    files: Sequence[Path], dealer: type[Replay], spots: Sequence[int] = ()
) -> tuple[int, Counter[str]]:
    """Count the hands, and the taps by key. Each hand must pay the stacks in its record."""
    hands = 0
    with _CountingRig(spots) as rig:
        for verdict in verdicts(map(str, files), House(), dealer(rig).play):
            if verdict.status:
                raise BadInput(verdict.as_text())
            hands += 1
    return hands, rig.taps


class _CountingRig(Rig):
    def __init__(self, spots: Sequence[int]) -> None:
        super().__init__(spots=spots)
        self.taps: Counter[str] = Counter()

    def key(self, key: str, /, who: str | None = None, **answers: int | str) -> None:
        if (found := offer(self.view, key)) and key not in _BETWEEN_HANDS:
            # The page skips a question that has only one answer.
            questions = sum(len(ask.options) != 1 for ask in found.asks)
            opens_by_itself = key == "key_card"
            self.taps[key] += questions if opens_by_itself else 1 + questions
        super().key(key, who, **answers)


class Skipping(Replay):
    """Keys a run of checks or folds, and the act that ends it, with one tap where it can."""

    def play(self, history: History) -> list[int]:
        self._actions = history.actions
        self._keyed_to = 0  # the position of the last action that a tap has covered
        return super().play(history)

    def _act(self, action: Action) -> None:
        if action.verb in _BETTING and action.position <= self._keyed_to:
            return
        if self._mucked(action):
            return
        if action.verb not in _BETTING or not self._skip_from(action):
            super()._act(action)

    def _skip_from(self, first: Action) -> bool:
        view = self.rig.view
        later = (action for action in self._actions if action.position >= first.position)
        round_ = list(takewhile(lambda action: action.verb in _BETTING, later))
        facing_a_bet = first.verb == "bring_in" or any(seat.bet for seat in view.seats)
        idle = ("bring_in", "fold") if facing_a_bet else ("call",)  # with no bet, a call is a check
        skipped = list(takewhile(lambda action: action.verb in idle, round_))
        covered = round_[: len(skipped) + 1]
        if len(skipped) == len(round_):
            found = offer(view, "rest_fold") or offer(view, "checked_round")
        else:
            found = _offer_for(view, covered[-1])
        folds = tuple(action.seat for action in skipped if action.verb == "fold")
        if not skipped or not found or found.folds != folds:
            return False
        self.rig.key(found.key)
        if self.rig.view.step.kind == "all_in_or_more":
            self.rig.key("all_in")
        self._keyed_to = covered[-1].position
        return True


class CardsOnly(Replay):
    """Keys only folds and hands. The screen has no stacks, so its winners are checked instead."""

    cards_only = True

    def play(self, history: History) -> list[int]:
        self._shown = {action.seat for action in history.actions if action.verb == "show"}
        super().play(history)
        outcome = Referee(history).play()
        named = {share.seat for pot in self.rig.view.pots for share in pot.shares}
        if outcome.finished and not (named and all(outcome.winnings[seat - 1] for seat in named)):
            raise Illegal(f"The table names the winners {sorted(named)}", len(history.actions))
        return outcome.stacks

    def _deal(self, street: list[Action]) -> None:
        if self.rig.view.step.kind == "act" and self.rig.view.step.warns:
            self.rig.key("end_round")
        super()._deal(street)

    def _act(self, action: Action) -> None:
        if action.verb == "fold" and not self._mucked(action):
            self.rig.key(f"fold_{action.seat}")

    def _finish(self, position: int) -> None:
        """Hands are tabled only after seventh street, whenever the record has them."""
        rig = self.rig
        for seat in sorted(range(1, 9), key=self._shown.__contains__):  # the mucks come first
            if not offer(rig.view, f"show_{seat}"):
                continue
            if seat not in self._shown:
                if not self._mucked(Action(position, "muck", seat)):
                    rig.key(f"muck_{seat}")
                continue
            if not (rig.view.step.kind == "show" and rig.view.step.seat == seat):
                rig.key(f"show_{seat}")
            rig.key("key_card", card=self._cards[seat][0])
            self._follow()
        rig.key("pay")


def _offer_for(view: DealerView, action: Action) -> Offer | None:
    """A later seat's call or bet, unless it is the big bet on an open pair."""
    found = offer(view, f"{action.verb}_{action.seat}")
    if found and action.verb == "bet" and action.total > found.label.values["amount"]:
        return None
    return found
