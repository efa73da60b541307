"""The pushing module, simulated at its serial port."""

from functools import reduce
from operator import xor

from hw_sim.devices.chip import SerialChip

EVERY = 0.014  # seconds between frames


class SimPushing(SerialChip):
    BAUD = 115200
    due = 0.0

    def choose(self, cards):
        return cards[0]

    def parse(self, now):
        self.received = b""

    def advance(self, now):
        if now >= self.due and (cards := self.tags(now, now)):
            self.due, tag = now + EVERY, bytes.fromhex(self.choose(cards).tag)
            self.send(bytes([2, *tag, reduce(xor, tag), 3]), now)


class SimPushingInTurn(SimPushing):
    turn = 0

    def choose(self, cards):
        self.turn += 1
        return cards[self.turn % len(cards)]
