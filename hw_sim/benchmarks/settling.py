"""`doorcard check` against PokerKit, each as a whole process on the same hands."""

import random
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from hw_sim.benchmarks.measure import Measure

RUNS = 5

_POKERKIT = """
import sys, pokerkit
with open(sys.argv[1], "rb") as file:
    for history in pokerkit.HandHistory.load_all(file):
        *_, state = history
        assert state.stacks == history.finishing_stacks
"""
_DOORCARD = "from controller.cli import main; main()"


def pokerkit_hands(count: int, seed: int, variant: str = "F7S/8") -> str:
    """Hands that PokerKit deals, runs and pays, of the kind on which it and our rules agree.

    Those have deep stacks, at most six players, and stakes that leave no odd chip.
    """
    from pokerkit import Automation, HandHistory

    random.seed(seed)  # PokerKit shuffles with the module's generator
    manual = {Automation.HOLE_CARDS_SHOWING_OR_MUCKING}
    rules: Any = HandHistory.game_types[variant]
    game = rules(tuple(set(Automation) - manual), True, 120, 240, 480, 960)
    histories = []
    for _ in range(count):
        players, folding = random.randint(2, 6), random.choice([0, 0.1, 0.3, 0.5])
        state = game(120_000, players)
        while state.status:
            if state.can_show_or_muck_hole_cards(True):
                state.show_or_muck_hole_cards(True)
            elif random.random() < 0.3 and state.can_complete_bet_or_raise_to():
                state.complete_bet_or_raise_to()
            elif state.can_post_bring_in():
                state.post_bring_in()
            elif state.checking_or_calling_amount and random.random() < folding:
                state.fold()
            else:
                state.check_or_call()
        with warnings.catch_warnings(action="ignore"):
            histories.append(
                HandHistory.from_game_state(game, state, finishing_stacks=state.stacks)
            )
    return str(HandHistory.dumps_all(histories))


def measures(scale: float) -> Iterator[Measure]:
    count = round(1500 * scale)
    with tempfile.TemporaryDirectory() as folder:
        hands = Path(folder, "hands.phhs")
        hands.write_text(pokerkit_hands(count, seed=1))
        # The two run in turn, so that a busy moment falls on both.
        runs = [
            (_seconds(_DOORCARD, "check", "--json", str(hands)), _seconds(_POKERKIT, str(hands)))
            for _ in range(RUNS if scale == 1 else 1)
        ]
    ours, theirs = map(median, zip(*runs, strict=True))
    name = f"settling {count:,} hands"
    yield Measure(name, count / ours, count / theirs, "hands/s", "PokerKit", 12, at_least=True)


def _seconds(program: str, *arguments: str) -> float:
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", program, *arguments], check=True, stdout=subprocess.DEVNULL
    )
    return time.perf_counter() - began
