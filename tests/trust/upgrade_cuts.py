"""Cut the power at each write of the upgrade: `python -m tests.trust.upgrade_cuts`."""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random

from controller.journal.audit import snapshot, verify
from controller.journal.head import Head
from controller.journal.store import Journal
from controller.runtime.recorder import Recorder
from controller.runtime.status import status
from controller.table.commands.devices import Start
from hw_sim.rig import TERMS, VERSION
from tests.controller.journal.samples import fixture
from tests.trust.disk import on_test_disk


def stopped(data):
    return fixture(1, data)


def crashed(data):
    """With its last entries in the log alone."""
    running = fixture(1, data.with_name("running"))
    with closing(sqlite3.connect(running / "journal.db", isolation_level=None)) as db:
        db.executescript("""
            CREATE TEMP TABLE last AS SELECT * FROM entries ORDER BY seq DESC LIMIT 9;
            DROP TRIGGER no_deletion;
            DELETE FROM entries WHERE seq IN (SELECT seq FROM last);
            PRAGMA wal_checkpoint(TRUNCATE);
            INSERT INTO entries SELECT * FROM last;
        """)
        return shutil.copytree(running, data)


def restored(data):
    """A backup has no log until it is first written to."""
    with closing(sqlite3.connect(fixture(1, data) / "journal.db")) as db:
        db.execute("PRAGMA journal_mode = DELETE")
    return data


def start(data):
    with Journal(data) as journal:
        recorder = Recorder(journal, Start(VERSION, TERMS, ("blue", "red")))
        recorder.start()
        assert not recorder.halted
        return recorder.table


def survives(disk, writes):
    if not (pid := os.fork()):
        disk.plug_in()
        os.environ["DISK_KILL_AT"] = str(writes)
        try:
            start(disk.data)
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert code <= 0
    return code == 0


def cuts(disk, old):
    """Returns how many of the cuts left each format."""
    head, view = Head.parse(json.loads((old / "expected.json").read_text())["head"]), status(old)
    left = {1: 0, 2: 0}
    for writes in count(1):
        shutil.rmtree(disk.data)
        shutil.copytree(old, disk.data)
        disk.settle()
        if survives(disk, writes):
            break
        disk.lose_power(Random(writes))
        back = status(disk.data)
        assert (back.seats, back.pots) == (view.seats, view.pots), writes
        left[1 + upgrades(disk.data)] += 1
        assert start(disk.data).playing.number == view.hand
        assert verify(disk.data, [head]).fault is None
        assert upgrades(disk.data) == 1
    return left


def upgrades(data):
    with snapshot(data) as reader:
        return len(reader.db.execute("SELECT seq FROM entries WHERE kind = 'upgraded'").fetchall())


def main(disk):
    states = {state.__name__: state for state in (stopped, crashed, restored)}
    for state in map(states.get, sys.argv[1:] or states):
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps({state.__name__: cuts(disk, state(Path(folder, "data")))}))


if __name__ == "__main__":
    on_test_disk(main)
