"""What each ruling did, told ahead of time at the table, since telling one replays its hand.

The words may change with a release, so they are filed under the release that told them. Any other
neither shows nor verifies them, and tells the ruling itself.
"""

from contextlib import suppress
from importlib.metadata import version

from controller.journal.chain import Chain
from controller.journal.entries import Row
from controller.journal.errors import Damaged
from controller.journal.reader import UNREADABLE
from controller.journal.schema import Json
from controller.reports.timeline import effect
from controller.room.digest import storable
from controller.table import facts

RELEASE = version("doorcard")


def told(chain: Chain, row: Row) -> Json | None:
    """For an entry with a ruling: its words, by release and by what the chips stand for."""
    with suppress(Damaged, *UNREADABLE):
        found = chain.facts(row)
        [hand] = {fact.hand for fact in found if isinstance(fact, facts.Incident) and fact.by}
        before = next(chain.rows(chain.checkpoint_before(hand)))
        faces = [fact for fact in found if isinstance(fact, facts.CardShown | facts.CardKeyed)]
        # A room lacks version 1's presses. And how the hand ends says if a down card is named.
        if before.version_1 or any(face.place.facing not in ("up", "common") for face in faces):
            return None
        for fact in chain.facts(before):
            if isinstance(fact, facts.Checkpoint | facts.TableStarted):
                unit = (fact.shift if isinstance(fact, facts.Checkpoint) else fact).terms.unit
                return {RELEASE: {unit: storable(effect(chain, hand, row.seq))}}
    return None


def is_true(chain: Chain, seq: int, hand: int, words: object) -> bool:
    """`words` is what was filed under this release."""
    with suppress(*UNREADABLE):
        return isinstance(words, dict) and all(
            text == storable(effect(chain, hand, seq)) for text in words.values()
        )
    return False
