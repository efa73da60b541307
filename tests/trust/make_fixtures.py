"""Make the fixtures of a new format: `python -m tests.trust.make_fixtures tests/fixtures/v3`.

Those of a released version are never made again: that every release opens them is the test.
"""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

from controller.journal.audit import snapshot
from controller.settings.staff import Staff
from controller.table.facts import DeckEnrolled
from hw_sim.rig import Rig
from hw_sim.shift.rooms import drawn_terms
from hw_sim.shift.soak import Soak

HANDS = 12
PERSON = "Пит-босс", "floor", "20304050"


def seen(rig):
    """What any release must make of the folder."""
    with snapshot(rig.data) as reader:
        paid = [[seat.closing for seat in reader.hand(n + 1).seats] for n in range(HANDS)]
    seats = [[s.stack, s.bet, [card.face for card in s.cards]] for s in rig.view.seats]
    return {"head": rig.journal.head(), "paid": paid, "hand": rig.view.hand, "seats": seats}


def make(folder):
    with Rig(terms=replace(drawn_terms(Random(1)), time_charge=0), seed=1) as rig:
        Staff(rig.data).add(*PERSON)
        soak = Soak(rig, 1, "all")
        rig.journal.append(DeckEnrolled("green"))
        while rig.view.step.kind != "payout":
            soak.dealer.step()
        for key in "pay", "undo":  # so that the journal holds a reopened hand
            rig.key(key)
        soak.dealer.step()
        soak.run(HANDS - 1)
        for key in "sign_in", "recall", "hidden", "leave":
            rig.key(key, **{"language": "en"} if key == "sign_in" else {})
        while rig.view.step.kind != "act" or soak.dealer.felt.street < 4:
            soak.dealer.step()
        expected = seen(rig)
        assert expected["hand"] == HANDS + 1
        rig.power_off()
        skipped = shutil.ignore_patterns("*.lock", "*-wal", "*-shm")
        shutil.copytree(rig.data, folder, ignore=skipped, dirs_exist_ok=True)
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    make(Path(sys.argv[1]))
