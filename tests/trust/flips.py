"""Flip each bit of a journal's schema in turn, and start on it: `python -m tests.trust.flips`."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

from controller.journal.store import Journal
from controller.runtime.composer import compose
from controller.runtime.decks import TaggedDecks
from controller.runtime.recorder import Recorder
from controller.runtime.staffing import Staffing
from controller.runtime.tools.toolbox import Toolbox
from controller.runtime.upkeep import Upkeep
from controller.runtime.wall_clock import WallClock
from controller.settings.staff import Staff
from controller.table.commands.devices import Start
from controller.table.view import STOPPED
from hw_sim.rig import TERMS, VERSION
from tests.controller.journal.samples import fixture

PAGE = 4096


def first_screen(data):
    with Journal(data, sync=False) as journal:
        recorder = Recorder(journal, Start(VERSION, TERMS, ("blue", "red")))
        upkeep = Upkeep(recorder, WallClock.simulated(), journal.now, installed=False)
        recorder.start()
        toolbox = Toolbox(recorder, TaggedDecks(data / "none"))
        staffing = Staffing(recorder, Staff(data))
        return compose(recorder, STOPPED, toolbox, upkeep, staffing, print).view


def flips(whole, bits):
    """`bits` says which to flip of the byte at an offset. Returns the count of each outcome."""
    raw, outcomes = (whole / "journal.db").read_bytes(), Counter()
    data = shutil.copytree(whole, whole.with_name("flipped"))
    sound = first_screen(data)
    # The schema's rows fill the first page from its end, and its header says how far.
    for at in range(int.from_bytes(raw[105:107]), PAGE):
        for bit in bits(at):
            shutil.rmtree(data)
            data.mkdir()
            (data / "journal.db").write_bytes(
                raw[:at] + bytes([raw[at] ^ 1 << bit]) + raw[at + 1 :]
            )
            view = first_screen(data)
            if view == sound:
                outcomes["harmless"] += 1
            else:
                assert view.step.words.template == "Stop: the journal is damaged", (at, bit)
                outcomes["damaged"] += 1
    return outcomes


if __name__ == "__main__":
    for version in 1, 2:
        with tempfile.TemporaryDirectory() as folder:
            whole = fixture(version, Path(folder, "whole"))
            print(f"Format {version}:", dict(flips(whole, lambda _: range(8))))
