"""Joins the beam and the reader into draws. It does no I/O, but is told what happened, and when.

The beam counts cards and the reader names them. Every passage of the beam becomes one Draw, in
order, whatever the reader does. Every card that comes and goes without a passage becomes a Stray. A
beam that was stuck has counted nothing, so its clearing is not a passage.
"""

from collections import deque
from collections.abc import Sequence
from math import inf

from firmware_bridge.errors import Trouble
from firmware_bridge.shoe.beam import GLITCH, STUCK, Beam, Passage
from firmware_bridge.shoe.layout import LayoutCheck
from firmware_bridge.shoe.verdict import (
    GONE,
    LEAD,
    LINGER,
    UNSEEN,
    Evidence,
    Layout,
    Verdict,
    Visit,
    judge_mouth,
    judge_pull,
)
from firmware_bridge.signals import Draw, Health, Signal, Stray

BLINK = 0.04  # no card can pass unseen in an outage as short as this
DEADLINE = 1.5  # a draw is unread if the reader has not settled it by then
VANISHED = 0.5  # seconds unseen after which a waiting card casts doubt on the reader
FORGET = 2.0  # a card that comes back sooner than this never really left
RECALL = 8  # how many past draws are remembered, to recognise a card pushed back
BLIND_AFTER = 3  # a device that misses this many cards in a row is blind


class Shoe:
    def __init__(self, layout: Layout, now: float, agree: int = 1) -> None:
        """`agree` is how many looks must show a card before it is believed."""
        self.suspect = False  # the reader may have gone blind; whoever repairs it clears this
        self._mouth = layout == "mouth"
        self._agree = agree
        self._beam = Beam()
        self._layout = LayoutCheck(layout)
        self._pending: Passage | None = None
        self._visits: dict[str, Visit] = {}
        self._out: deque[tuple[str, ...]] = deque(maxlen=RECALL)
        self._lost: set[str] = set()  # cards that left the mouth without a draw
        self._still = now
        self._cleared = -inf  # the end of the last passage decided
        self._looked = -inf  # when the last good poll began
        self._answered = -inf  # when the last good poll ended
        self._watching = inf  # since when the reader has answered with no outage
        self._distrust = False  # the next read is to be reported as unread
        self._unproven: str | None = None  # the last card drawn, if none has taken its place
        self._empty_draws = 0
        self._strays: set[str] = set()
        self._sensor: Trouble | None = None
        self._signals: list[Signal] = []

    @property
    def still_since(self) -> float | None:
        return None if self.busy or self._layout.on_trial else self._still

    @property
    def busy(self) -> bool:
        return self._beam.broke is not None or self._pending is not None

    @property
    def moving(self) -> bool:
        return self.busy and not self._beam.stuck

    @property
    def reader_blind(self) -> bool:
        return self._empty_draws >= BLIND_AFTER

    @property
    def wrong_layout(self) -> bool:
        return self._layout.wrong

    @property
    def wants_looks(self) -> bool:
        """Whether another look could decide something, even if it shows the same as the last."""
        if self._pending is not None or self.suspect or self._layout.on_trial:
            return True
        if self._beam.broke is not None and not self._beam.stuck:
            return False
        return any(v.left is not None and not v.strayed for v in self._visits.values())

    @property
    def due(self) -> float | None:
        """When the beam next needs a sample, even if the pin has not changed."""
        return self._beam.due

    def reload(self) -> None:
        """Note that the shoe was filled, so cards that were drawn may be in it again."""
        self._out.clear()
        self._lost.clear()
        self._unproven = None
        self._distrust = False
        self._strays.clear()
        self._visits = {key: v for key, v in self._visits.items() if v.left is None}

    def sample(self, now: float, broken: bool) -> list[Signal]:
        """One sample of the beam."""
        beam = self._beam
        was_stuck = beam.stuck
        passage = beam.sample(now, broken)
        self._layout.give_up(now - DEADLINE)
        if self._pending:
            overtaken = passage or (broken and beam.broke is not None and now > beam.broke + GLITCH)
            if overtaken or now > self._pending.cleared + DEADLINE:
                self._give_up(self._pending)
        if beam.stuck:
            self._report_sensor("stuck")
        elif passage:
            self._strays.clear()
            self._report_sensor(None)
            if was_stuck:
                self._freed(passage)
            else:
                self._pending = passage
                self._decide(passage)
        return self._flush()

    def see(self, began: float, ended: float, identities: Sequence[str]) -> list[Signal]:
        """Take one good poll of the reader."""
        self._looked, self._answered = began, ended
        self._watching = min(self._watching, began)
        self._layout.see(began, identities)
        for identity in identities:
            self._empty_draws = 0
            visit = self._visits.get(identity)
            if visit is None or (visit.left is not None and began - visit.left > FORGET):
                visit = self._visits[identity] = Visit(identity, ended)
            elif visit.left is not None:
                gap = began - max(visit.left, self._watching)
                visit.patience = min(max(visit.patience, 2 * gap), FORGET / 2)
                if visit.strayed and self._mouth:
                    visit.arrived = ended
                visit.left, visit.strayed = None, False
            visit.looks += 1
            if self._out and identity in self._out[-1] and not self.busy:
                self._seen_again(visit, began)
        for visit in self._visits.values():
            if visit.left is None and visit.identity not in identities:
                visit.left = began
        if self._pending:
            self._decide(self._pending)
        elif self._beam.broke is None or self._beam.stuck:
            self._find_strays(began)
        return self._flush()

    def miss(self, now: float) -> list[Signal]:
        """Note that the reader has not answered since its last good poll."""
        if now - self._answered > BLINK:
            self._watching = inf
            self._layout.give_up(inf)
            for visit in self._visits.values():
                if visit.left is None:
                    visit.left = self._answered
            if self._pending:
                self._decide(self._pending)
        return self._flush()

    def _seen_again(self, visit: Visit, now: float) -> None:
        """Handle a card that was thought to be out, but is in view with the beam clear."""
        if visit.identity == self._unproven and visit.looks >= self._agree:
            self._unproven = None
            self._take_back([visit])
            self._signals.append(Stray(now))
        elif not self._mouth and now > self._cleared + LINGER:
            self._layout.doubt()

    def _freed(self, blockage: Passage) -> None:
        """Handle a stuck beam's clearing. Any number of cards may have left unread meanwhile."""
        self._out.append((UNSEEN,))
        self._distrust |= self._mouth and self._watching > blockage.broke
        self._unproven = None
        self._still = blockage.cleared

    def _decide(self, passage: Passage) -> None:
        if self._watching > passage.broke or passage.cleared - passage.broke >= STUCK:
            self._give_up(passage)
        elif self._looked >= passage.cleared and self._beam.broke is None:
            here, gone = self._around(passage)
            calm = self._cleared + LINGER
            out = [tuple(self._lost), *self._out] if self._lost else self._out
            seen = Evidence(passage, self._looked, here, gone, out, calm, self._agree)
            verdict = judge_mouth(seen) if self._mouth else judge_pull(seen)
            if verdict is None:
                return
            self._layout.weigh(seen, verdict.identity)
            if verdict.identity and self._distrust:
                self._distrust = False
                verdict = Verdict(doubt="unread", out=verdict.out)
            if self._mouth:
                # An empty mouth looks just like a reader that has gone blind, so restart it to see.
                self._unproven = None if here else verdict.identity
                self.suspect |= self._unproven is not None
            if not here and not gone:
                self._empty_draws += 1
                self.suspect |= self._empty_draws % 2 == 0
            if verdict.out is None:
                self._take_back(here if self._mouth else gone)
            self._draw(passage, verdict, gone)

    def _give_up(self, passage: Passage) -> None:
        _, gone = self._around(passage)
        went = tuple(v.identity for v in gone if not self._mouth or v.arrived <= passage.broke)
        if self._mouth and not went and self._watching > passage.broke and not self._unproven:
            self._distrust = True  # An unseen card that is pushed back would pass for the next one.
        self._unproven = None
        self._draw(passage, Verdict(doubt="unread", out=(*went, UNSEEN)), gone)

    def _around(self, passage: Passage) -> tuple[list[Visit], list[Visit]]:
        """The cards in view now, and those that left with this passage."""
        here, gone = [], []
        for visit in self._visits.values():
            if visit.left is None:
                here.append(visit)
            elif self._watching > passage.broke and not visit.strayed:
                gone.append(visit)  # during an outage we cannot tell when it left
            elif visit.left < self._cleared + LINGER:
                continue  # it belongs to the passage before
            elif visit.left >= passage.broke - (visit.patience if self._mouth else LEAD):
                gone.append(visit)
        return here, gone

    def _take_back(self, visits: list[Visit]) -> None:
        for visit in visits:
            for went in [went for went in self._out if visit.identity in went]:
                place = self._out.index(went)
                self._out[place] = tuple(other for other in went if other != visit.identity)
                if not self._out[place]:
                    del self._out[place]

    def _draw(self, passage: Passage, verdict: Verdict, gone: list[Visit]) -> None:
        for visit in gone:
            del self._visits[visit.identity]
        for visit in self._visits.values():
            if visit.left is not None and not visit.strayed:
                self._stray(visit, visit.left)
        if verdict.out is not None:
            self._out.append(verdict.out)
        self._signals.append(Draw(passage.cleared, verdict.identity, verdict.doubt, verdict.again))
        self._still = self._cleared = passage.cleared
        self._pending = None

    def _find_strays(self, now: float) -> None:
        visits = list(self._visits.values())
        for visit in visits:
            if visit.left is None:
                self._lost.discard(visit.identity)
                continue
            away = now - max(visit.left, self._watching)
            if visit.strayed:
                if away > FORGET:
                    del self._visits[visit.identity]
            elif away < visit.patience:
                continue
            elif not self._mouth or any(other.left is None for other in visits):
                self._stray(visit, visit.left)
            elif away >= max(VANISHED, visit.patience):
                # An empty mouth is believed only from a reader that has just been restarted.
                if self._watching > visit.left:
                    self._stray(visit, visit.left)
                else:
                    self.suspect = True
        if len(self._strays) >= BLIND_AFTER and not self._beam.stuck:
            self._report_sensor("blind")

    def _stray(self, visit: Visit, at: float) -> None:
        visit.strayed = True
        if self._mouth:
            self._lost.add(visit.identity)
        last = self._out[-1] if self._out else ()
        drawn = (visit.identity in last or UNSEEN in last) and at < self._cleared + GONE
        if visit.looks >= self._agree and not drawn:
            self._signals.append(Stray(at))
            self._strays.add(visit.identity)

    def _report_sensor(self, trouble: Trouble | None) -> None:
        if trouble != self._sensor:
            self._sensor = trouble
            self._signals.append(Health("sensor", trouble))

    def _flush(self) -> list[Signal]:
        signals, self._signals = self._signals, []
        return self._layout.release(signals)
