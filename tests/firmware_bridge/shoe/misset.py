"""Deal with `layout` set wrongly, and count the wrong reads.

The figures of docs/readers.md: python -m tests.firmware_bridge.shoe.misset --deals 200 --seed 5000
"""

import argparse
from collections import Counter
from dataclasses import replace
from random import Random

from firmware_bridge.signals import Draw
from tests.firmware_bridge.dealing import Dealing
from tests.firmware_bridge.readers.rigs import SHOES

OTHER = {"pull": "mouth", "mouth": "pull"}
MOVES = ["pull"] * 8 + ["pull_unread"] * 2 + ["half_pull", "finger", "push_back", "pull_missed"]


def deal(kind, layout, setting, seed, runs):
    """A new driver knows nothing of its shoe, so it is given short runs, and restarted often."""
    chance = Random(seed)
    table = Dealing(kind, layout, seed=seed, setting=setting)
    sim, shoe, counts = table.sim, table.shoe, Counter()
    if chance.random() < 0.8:
        sim.inject("flickering-tag")
    if chance.random() < 0.2:
        sim.inject("beam-chatter")
    for _ in range(runs):
        dead = chance.choice([0, 0.1, 0.4])
        cards = chance.sample(table.cards, 20)
        shoe.load(replace(card, tag=None) if chance.random() < dead else card for card in cards)
        sim.run(shoe.busy_until - sim.clock.now() + chance.uniform(0, 0.6))
        if chance.random() < 0.6:
            sim.restart()
        sim.hardware.reload()
        table.signals.clear()
        passed = slip_about(table, chance)
        table.told()
        draws = [signal.identity for signal in table.signals if isinstance(signal, Draw)]
        for identity, card in zip(draws, passed, strict=True):
            right = card and (card.face if kind == "camera" else card.tag)
            counts["unread" if identity is None else "right" if identity == right else "wrong"] += 1
    return counts


def slip_about(table, chance):
    """For each break of the beam, the card that came out, if one did."""
    shoe, passed, last = table.shoe, [], None
    for move in chance.choices(MOVES, k=chance.randint(2, 12)):
        shoe.pull_seconds = chance.uniform(0.08, 0.2)
        if move != "push_back":
            last = getattr(shoe, move)()
        elif last:
            last = shoe.push_back(last)
        else:
            continue
        if move == "pull_missed":
            last = None
        else:
            passed.append(last)
        table.sim.run(shoe.busy_until - table.sim.clock.now() + chance.choice([0, 0.3, 0.9]))
    return passed


def deals(kind, layout, setting, seeds, runs=4):
    return sum((deal(kind, layout, setting, seed, runs) for seed in seeds), Counter())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100, help="for each shoe and layout")
    parser.add_argument("--seed", type=int, default=0, help="of the first deal")
    parser.add_argument("--shoe", choices=SHOES, nargs="+", default=SHOES)
    flags = parser.parse_args()
    seeds = range(flags.seed, flags.seed + flags.deals)
    for kind in flags.shoe:
        for layout, setting in OTHER.items():
            print(f"{kind}, {layout} set to {setting}:", dict(deals(kind, layout, setting, seeds)))
