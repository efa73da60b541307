"""What a room receives of two hands that differ only in their hidden cards.

`python -m tests.trust.room_pairs --pairs 300`. The hands are those of pairs.py. Each goes to a real
database, and all that this then holds is compared, with the status of every view on the way.
Left out are the times, the ids of tables and journals, and the salted digests with the links that
cover them.
"""

import argparse
import json
import sys
from collections import Counter
from random import Random

import psycopg
from psycopg.rows import dict_row

from controller.journal.audit import snapshot
from controller.room import delivery
from controller.room.status import status_of
from firmware_bridge.defaults import DEFAULT_LAMPS
from hw_sim.postgres import ScratchPostgres
from tests.controller.room.rooms import Room, opened_body
from tests.trust.pairs import READERS, Hand, other_hidden_cards

TIMES = {"at", "began", "ended", "playing", "received"}
IDS = {"journal", "table_id", "last_told_in", "arrival"}
DIGESTS = {"seal", "link"}


class SentHand(Hand):
    def __init__(self, room, name, seed, swaps=None, until_tabled=False):
        self._room, self._name = room, name
        super().__init__(seed, READERS, DEFAULT_LAMPS, swaps, until_tabled)
        views = [json.loads(what) for channel, _, what in self.left if channel == "page"]
        self.received["status"] = [status_of(view) for view in views]

    def _play(self, chance):
        try:
            super()._play(chance)
        finally:  # also when it is stopped at the first show
            delivery.sync(self.rig.data, self._room.url(self._name))
            self.received = self._held()
            with snapshot(self.rig.data) as reader:
                self.reads = [row.hidden.face for row in reader.rows() if row.hidden]

    def _held(self):
        with psycopg.connect(self._room.owner, row_factory=dict_row) as db:
            query = "SELECT journal FROM doorcard.tables WHERE name = %(name)s"
            journal = db.execute(query, {"name": self._name}).fetchone()
            return {
                name: _masked(
                    db.execute(
                        f"SELECT * FROM doorcard.{name} WHERE journal = %(journal)s"
                        " ORDER BY seq, 3",
                        journal,
                    ).fetchall()
                )
                for name in ("entries", "facts", "records", "hands")
            }


def _masked(value):
    match value:
        case bytes():
            return _masked(opened_body(value))
        case list():
            return [_masked(each) for each in value]
        case dict():
            left_out = TIMES | IDS | DIGESTS
            return {name: None if name in left_out else _masked(v) for name, v in value.items()}
    return value


def compare(database, seeds):
    room, counts, leaks = Room(database), Counter(), []
    for seed in seeds:
        chance = Random(seed)
        hand = SentHand(room, f"{seed}", seed)
        twin = SentHand(room, f"{seed} twin", seed, other_hidden_cards(hand.seen, chance))
        counts.update(pairs=1, reads_differed=hand.reads != twin.reads)
        for name, received in hand.received.items():
            counts[name] += len(received)
            if received != twin.received[name]:
                leaks.append(f"seed {seed}: {name}")
        if hand.at_first_show:  # the cards that were tabled in the end are secret until then, too
            swaps = other_hidden_cards(hand.at_first_show[1], chance)
            early = SentHand(room, f"{seed} early", seed, swaps, until_tabled=True)
            counts.update(pairs_until_tabled=1)
            for name, received in early.received.items():
                if received != hand.received[name][: len(received)]:
                    leaks.append(f"seed {seed}: {name}, before the first show")
        if sys.stderr.isatty():
            print(counts["pairs"], "pairs", end="\r", file=sys.stderr)
    return {**counts, "leaks": leaks}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0, help="of the first pair")
    flags = parser.parse_args()
    with ScratchPostgres() as scratch:
        result = compare(scratch.new_database(), range(flags.seed, flags.seed + flags.pairs))
    print(json.dumps(result))
    sys.exit(bool(result["leaks"]))
