"""No run of presses without the floor's PIN undoes a ruling, or changes a place but by play.

What must hold is worked out here from the facts and the public view, and not by `authority`.
"""

from collections import Counter

import pytest

from controller.table import authority, facts
from controller.table.decide import Press
from hw_sim.rig import offers
from tests.controller.table.monkey import Monkey
from tests.controller.table.pressing import press
from tests.sampling import one_in

RULINGS = (
    *("correct_card", "kill", "amend", "remove", "end_tournament", "pause_clock", "re_enter"),
    *("misdeal", "close"),
)


class Meddler(Monkey):
    """The floor rules now and then, and in between a dealer tries every key that needs no PIN."""

    def __init__(self, seed):
        self.met = Counter()
        self.cards, self.dead, self.paused = set(), set(), False
        super().__init__(2 * seed + 1, madness=0)

    def step(self):
        chance = self.chance
        allowed = [offer for offer in offers(self.view) if not offer.refusal]
        rulings = [offer for offer in allowed if offer.key in RULINGS]
        draw = chance.random()
        if not self.view.level and (games := [o for o in allowed if o.key == "choose_game"]):
            self._open_a_tournament(games[0])
        elif rulings and draw < (0.04 if self.table.deal else 0.2):
            self.do(self.press(chance.choice(rulings)))
        elif draw < 0.5 and (mild := [offer for offer in allowed if not offer.needs]):
            self.do(self.press(chance.choice(mild)))
        else:
            super().step()

    def _open_a_tournament(self, choose):
        for seat, player in self.table.shift.players.items() if self.view.dealer else ():
            self.do(press(self.table, "cash_out", seat=seat, amount=player.stack))
        self.do(press(self.table, choose.key, by="Floor", game="C"))
        super().step()

    def do(self, command):
        before = getattr(self, "view", None), self.table
        super().do(command)
        if isinstance(command, Press) and self.decided:
            if command.key.needs == "floor":
                self._note_the_ruling(command)
            else:
                self._check(*before)
        elif not isinstance(command, Press):
            self.cards &= self._faces()  # a device's doubt is no press
        if not self.table.deal:
            self.cards, self.dead = set(), set()

    def _faces(self):
        return {
            (seat.number, slot, card.face)
            for seat in self.view.seats
            for slot, card in enumerate(seat.cards)
        }

    def _note_the_ruling(self, command):
        name, answers = command.key.name, command.answers
        self.met[name] += 1
        if name == "correct_card":
            self.cards |= {card for card in self._faces() if card[2] == answers["card"]}
        if name == "kill":
            self.dead.add(answers["seat"])
        # The floor may take back its own rulings.
        self.cards &= self._faces()
        self.dead &= {seat.number for seat in self.view.seats if seat.state == "dead"}
        if name in ("pause_clock", "run_clock", "choose_game"):
            self.paused = name == "pause_clock"

    def _check(self, view, table):
        now, shift = self.view, self.table.shift
        if self.table.deal:
            holding = {seat.number for seat in now.seats if seat.cards}
            kept = {card for card in self.cards if card[0] in holding}
            assert kept <= self._faces(), "the floor's card was changed"
            assert all(now.seats[s - 1].state == "dead" for s in self.dead), "a dead hand came back"
        was, paid = table.shift.last_paid, shift.last_paid
        if was and paid and was.number >= paid.number:
            assert paid == was, "an award was changed"
        if not (shift.tournament and table.shift.tournament):
            return
        assert not (self.paused and now.level.running), "a paused clock was started"
        if not any(isinstance(fact, facts.HandEnded) for fact in self.decided):
            assert places(shift) == places(table.shift), "a place was changed"
        played = any(isinstance(fact, facts.Acted) for fact in self.decided)
        if table.deal and self.table.deal and not played:
            out = [s for s in now.seats if s.state in ("folded", "dead", "mucked") and not s.stack]
            assert not any(view.seats[s.number - 1].stack for s in out), "a player was taken out"
        if table.shift.last:
            assert shift.last_player == table.shift.last_player, "a late player was seated"


def places(shift):
    return [(finish.place, finish.player) for finish in shift.tournament.finishes]


def run(seeds, steps=400):
    met = Counter()
    for seed in seeds:
        meddler = Meddler(seed)
        for _ in range(steps):
            meddler.step()
        met += meddler.met
    return met


def test_no_run_of_a_dealers_presses_undoes_a_ruling_or_changes_a_place():
    assert set(RULINGS) <= set(run(range(12)))


@pytest.mark.parametrize(
    ("guard", "caught"),
    one_in(
        2,
        [
            ("_changes_a_ruled_card", "the floor's card"),
            ("_places", "a place was changed"),
            ("_empties_a_stack", "taken out"),
        ],
    ),
)
def test_the_property_fails_without_each_guard(monkeypatch, guard, caught):
    monkeypatch.setattr(authority, guard, lambda *_: {})
    with pytest.raises(AssertionError, match=caught):
        run(range(60))


if __name__ == "__main__":
    print(dict(run(range(1000))))
