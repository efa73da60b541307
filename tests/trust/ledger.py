"""A simulated table, and a ledger of what was really played on it.

The ledger is written from the dealer's own presses and the screen. It reads no journal, and is not
put back by a restore. The last release can run this too.
"""

import shutil
from collections import Counter
from dataclasses import dataclass, field, replace

from controller.journal.backup import backup
from hw_sim.rig import TERMS, Rig, offer

RAKED = replace(
    TERMS,
    verify_decks=False,
    rake=replace(TERMS.rake, basis_points=2000, step=100, cap=300),
    drop=replace(TERMS.drop, amount=100),
)


@dataclass
class Hand:
    number: int
    ended: float  # seconds since 1970, by the table's clock
    rake: int
    drop: int
    won: Counter  # by seat


@dataclass
class Ledger:
    hands: list[Hand] = field(default_factory=list)
    shifts: list[Counter] = field(default_factory=list)
    open_shift: Counter = field(default_factory=Counter)


class _Rig(Rig):
    def __init__(self, table, seed):
        self._table = table
        super().__init__(terms=RAKED, name=table.name, data=table.data, seed=seed)

    def _date(self):
        return self._table.clock_at_start + self.clock.now()


class Table:
    def __init__(self, name, folder, chance, clock):
        self.name, self.ledger, self._chance = name, Ledger(), chance
        self.data, self._backup = folder / "data", folder / "backup"
        self.clock_at_start, self.rig = clock, None
        self._last = self._last_in_backup = None  # the hand that the floor may amend
        self._restores = 0
        self.start()

    def start(self):
        self.rig = _Rig(self, self._chance.randrange(1000))

    def stop(self):
        self.clock_at_start = self.now + 30
        self.rig.close()

    @property
    def now(self):
        return self.clock_at_start + self.rig.clock.now()

    def set_clock(self, at):
        self.clock_at_start += at - self.now

    def _key(self, key, **answers):
        self.rig.wait(0.5)
        self.rig.key(key, **answers)

    def _open(self):
        if not self.rig.view.dealer:
            self._key("sign_in", language="en")

    def buy_in(self, seat, amount=10_000):
        self._open()
        self._key("sit", seat=seat, amount=amount)
        self.ledger.open_shift["buy_ins"] += amount

    def change_a_player(self):
        self._open()
        seat = self.rig.view.seats[2]
        if seat.state == "empty":
            self.buy_in(3, 100 * self._chance.randint(80, 200))
        else:
            self._key("cash_out", seat=3, amount=seat.stack)
            self.ledger.open_shift["cash_outs"] += seat.stack

    def play(self, meanwhile=lambda: None):
        """One player brings in, the next completes, and the others fold."""
        rig = self.rig
        for seat in rig.view.seats[:2]:
            if seat.state == "empty":
                self.buy_in(seat.number)
        self._open()
        cards = rig.cards()
        self._chance.shuffle(cards)
        rig.load(cards)
        self._key("start")
        while rig.view.step.kind == "deal":
            door = rig.pull()
        self._key("key_card", card=door.face)
        meanwhile()
        self._key("call")
        self._key("bet")
        while rig.view.step.kind == "act":
            self._key("fold")
        view = rig.view
        self._key("pay")
        won = Counter({seat.number: seat.wins for seat in view.seats if seat.wins})
        self._last = Hand(view.hand, self.now, view.rake, view.drop, won), won.copy()
        self.ledger.hands.append(self._last[0])
        self.ledger.open_shift.update(hands=1, rake=view.rake, drop=view.drop)

    def amend(self):
        """A dollar goes between seats 1 and 2. The floor knows only what the table knows."""
        self._open()
        if not (self._last and offer(self.rig.view, "amend")):
            return False
        hand, as_the_table_has_it = self._last
        giver = next((seat for seat in (1, 2) if as_the_table_has_it[seat] >= 100), None)
        if giver:
            self._key("amend", seat=giver, other=3 - giver, amount=100)
            hand.won = as_the_table_has_it - Counter({giver: 100}) + Counter({3 - giver: 100})
            self._last = hand, hand.won.copy()
        return bool(giver)

    def close(self):
        self._open()
        self._key("close")
        self.ledger.shifts.append(self.ledger.open_shift)
        self.ledger.open_shift = Counter()

    def back_up(self):
        """A backup stops at the last finished hand, or at a later close or amendment."""
        if self._last:
            backup(self.data, self._backup)
            self._last_in_backup = self._last

    @property
    def has_backup(self):
        return bool(self._last_in_backup)

    def restore(self):
        """Gives the folder that was replaced."""
        self.stop()
        self._restores += 1
        old = self.data.rename(self.data.with_name(f"replaced-{self._restores}"))
        shutil.copytree(self._backup, self.data, ignore=shutil.ignore_patterns("earlier-*"))
        self._last = self._last_in_backup
        self.start()
        return old

    def rename(self, name):
        self.stop()
        self.name = name
        self.start()
