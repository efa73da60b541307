"""Deal before each simulated webcam, cleanly and with slips, and hold each read to the truth.

The figures of docs/evidence.md:
python -m tests.firmware_bridge.camera.webcams --decks 10 --seed 100
"""

import argparse
from collections import Counter
from dataclasses import replace
from random import Random

from firmware_bridge.signals import Draw
from hw_sim.devices.webcam import GOOD, ORDINARY
from hw_sim.measuring import GAPS, SLOWEST
from tests.firmware_bridge.dealing import Dealing
from tests.firmware_bridge.shoe.misset import slip_about

BUILDS = {
    "ordinary, mouth": (ORDINARY, "mouth"),
    "ordinary at 20 frames/s, mouth": (replace(ORDINARY, rate=20), "mouth"),
    "good, pull": (GOOD, "pull"),
}


def pull_all(table, chance):
    passed = []
    while table.shoe.cards:
        table.shoe.gap = chance.uniform(*GAPS)
        passed.append(table.shoe.pull(0.08 * chance.uniform(1, SLOWEST)))
    return passed


def deal(webcam, layout, moves, seed):
    """One deck."""
    chance = Random(seed)
    table = Dealing("camera", layout, seed=seed, skip=False)
    table.sim.device.webcam = webcam
    table.sim.restart()
    table.shoe.load(chance.sample(table.cards, 52))
    table.sim.run(1.5)
    table.sim.hardware.reload()
    table.signals.clear()
    passed = moves(table, chance)
    table.told()
    reads = [signal.identity for signal in table.signals if isinstance(signal, Draw)]
    return Counter(
        "unread" if read is None else "right" if card and read == card.face else "wrong"
        for read, card in zip(reads, passed, strict=True)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decks", type=int, default=5, help="and five times as many short runs")
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    for name, build in BUILDS.items():
        for moves, runs in (pull_all, flags.decks), (slip_about, 5 * flags.decks):
            seeds = range(flags.seed, flags.seed + runs)
            counts = sum((deal(*build, moves, seed) for seed in seeds), Counter())
            print(f"{name}, {moves.__name__}: {dict(counts)}", flush=True)
