"""What a camera shoe gives away of each face: `python -m tests.trust.faces --layout mouth`.

Anyone at the table sees whether a card went unread, and when the lamps moved on.
"""

import argparse
from collections import defaultdict
from random import Random
from statistics import mean

from firmware_bridge.signals import Draw
from tests.firmware_bridge.dealing import Dealing


def draws(layout, decks, seconds):
    """Each card's face, the face behind it, whether it went unread, and its delay in ms."""
    for seed in range(decks):
        table, chance = Dealing("camera", layout, seed=seed), Random(seed)
        cards = chance.sample(table.cards, 52)
        table.shoe.load(cards)
        table.sim.run(1)
        table.sim.hardware.reload()
        for place, card in enumerate(cards[:-1]):
            table.sim.run(chance.uniform(0.25, 0.35))
            table.signals.clear()
            table.times.clear()
            table.shoe.pull(seconds)
            table.sim.settle()
            told = zip(table.signals, table.times, strict=True)
            draw, at = next((signal, at) for signal, at in told if isinstance(signal, Draw))
            if place >= 3:  # the first wait while the layout is proved
                yield card.face, cards[place + 1].face, not draw.identity, 1000 * (at - draw.at)


def spread(pairs):
    """The faces with the least and the greatest means."""
    values = defaultdict(list)
    for face, value in pairs:
        values[face].append(value)
    means = sorted((mean(each), face) for face, each in values.items())
    return " ... ".join(
        ", ".join(f"{face} {value:.1f}" for value, face in end) for end in (means[:2], means[-4:])
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layout", choices=["pull", "mouth"], default="pull")
    parser.add_argument("--decks", type=int, default=40)
    parser.add_argument("--pull", type=float, default=0.08, help="seconds that a pull takes")
    flags = parser.parse_args()
    faces, behind, unread, delays = zip(*draws(flags.layout, flags.decks, flags.pull), strict=True)
    percent = [100 * each for each in unread]
    by_chance = Random(0).sample(faces, len(faces))
    print(f"{sum(unread)} of {len(faces)} went unread")
    for name, values in ("% unread", percent), ("ms of delay", delays):
        for by, keys in ("face", faces), ("the face behind", behind), ("chance alone", by_chance):
            print(f"{name}, by {by}: {spread(zip(keys, values, strict=True))}")
