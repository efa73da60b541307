"""Turns what the devices report into the table's commands."""

import logging
from collections import deque
from dataclasses import replace
from math import inf

from controller.runtime.decks import Decks, PlainDecks
from controller.runtime.recorder import Recorder
from controller.runtime.sightings import Sightings
from controller.runtime.tools.toolbox import Toolbox
from controller.table.commands import devices
from controller.table.commands.shift import Record
from controller.table.facts import Noted
from firmware_bridge.signals import Draw, Health, Sighting, Stray

log = logging.getLogger("doorcard")

Report = Draw | Stray | Sighting | Health | Noted

PAUSE = 3.0  # seconds between two draws, in which a round of betting could be played

_FAILING = ("mute", "garbled", "driver")  # a failing reader goes back and forth between these


class Signals:
    """A queue of the devices' reports, which wait in order while the journal is halted."""

    def __init__(self, recorder: Recorder, decks: Decks, toolbox: Toolbox) -> None:
        self._recorder, self._decks, self._toolbox = recorder, decks, toolbox
        # Clear any fault left by the other kind of shoe, since no device here would clear it.
        absent = Health("reader" if isinstance(decks, PlainDecks) else "camera", None)
        self.waiting: deque[Report] = deque([absent])
        self.sightings = Sightings(recorder, decks)
        self._drawn_at = -inf
        self.loaded_at = -inf  # draws before this time were the shoe being loaded

    def drop_draws(self) -> None:
        self.waiting = deque(report for report in self.waiting if isinstance(report, Health))

    def take(self) -> None:
        """Give the oldest waiting report to the table."""
        recorder = self._recorder
        match report := self.waiting.popleft():
            case Noted():
                recorder.record(Record((report,)))
            case Health():
                self._health(report)
            case Sighting():
                self.sightings.add(report)
            case Draw() if recorder.table.shift.faults.get("sensor") == "blind":
                recorder.record(devices.ChangeDevice("sensor", None))
                self.waiting.appendleft(report)
            case _ if report.at < self.loaded_at:
                pass
            case Draw() if (tool := self._toolbox.tool) and not recorder.table.deal:
                tool.draw(report)
            case Draw():
                self.sightings.drawn(report.identity)
                paused, self._drawn_at = report.at - self._drawn_at > PAUSE, report.at
                recorder.record(replace(self._decks.identify(report), after_a_pause=paused))
            case Stray():
                recorder.record(devices.Stray())

    def _health(self, health: Health) -> None:
        device, trouble = health.device, health.trouble
        was = self._recorder.table.shift.faults.get(device)
        if trouble == was or (trouble in _FAILING and was in _FAILING):
            return
        if device == "sensor" and was == "blind" and trouble is None:
            return  # only a draw proves that the beam works again
        log.info("%s: %s", device, trouble or "working again")
        self._recorder.record(devices.ChangeDevice(device, trouble))
