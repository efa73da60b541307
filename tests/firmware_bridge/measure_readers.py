"""The figures of docs/readers.md: python -m tests.firmware_bridge.measure_readers"""

import random
import time
from itertools import count

from firmware_bridge.shoe.layout import ENOUGH
from hw_sim.hardware import SimHardware
from tests.firmware_bridge.dealing import Dealing
from tests.firmware_bridge.readers.rigs import READERS, rig

DECKS = 20


def look_ms(kind, tags):
    bench = rig(kind)
    bench.field += bench.cards[:tags]
    bench.reader.open()
    bench.reader.look()
    began = bench.clock.now()
    bench.reader.look()
    return 1000 * (bench.clock.now() - began)


def delays(kind, layout, pull):
    """From beam clear to each draw, at about three cards a second. None if any is not read.

    The first few are left out, since they wait while the layout is proved.
    """
    waits = []
    for seed in range(DECKS):
        table, chance, ends = Dealing(kind, layout, seed=seed, skip=False), random.Random(seed), []
        for _ in range(50):
            table.shoe.gap = chance.uniform(0.32, 0.345) - pull
            table.shoe.pull(pull)
            ends.append(table.shoe.busy_until)
        if table.told() != list(range(50)):
            return None
        waits += [at - end for at, end in zip(table.times[-50:], ends, strict=True)][ENOUGH:]
    return sorted(waits)


def idle_percent(kind):
    """Of a core, with real threads and a card waiting. The simulated chip's share is included."""
    sim = SimHardware(kind, lambda signal: None, layout="mouth", realtime=True)
    sim.shoe.load(sim.cards("blue"))
    sim.run(1.5)
    began = time.process_time()
    sim.run(5)
    used = time.process_time() - began
    sim.close()
    return 100 * used / 5


if __name__ == "__main__":
    for kind in READERS:
        print(f"{kind}: a look takes {look_ms(kind, 0):.1f} ms, {look_ms(kind, 1):.1f} with a tag")
        for layout in "pull", "mouth":
            shortest = 2 + next(ms for ms in count(60, -2) if not delays(kind, layout, ms / 1000))
            waits = delays(kind, layout, 0.08)
            slow = 1000 * waits[len(waits) * 99 // 100]
            print(f"  {layout}: shortest pull {shortest} ms; clear to draw {slow:.0f} ms (p99)")
        print(f"  idle: {idle_percent(kind):.1f}% of a core")
