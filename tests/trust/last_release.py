"""A room of release 0.2.0, upgraded: `python -m tests.trust.last_release`, from a git checkout.

That release's own code makes the room, and has every mishap that it could not withstand. This one
upgrades it, and does what `verify` advises. Then tables of that release play on and send, by `sync`
and by their uplink. With `--fixture` it also saves the room as it was before the upgrade.
"""

import argparse
import json
import logging
import lzma
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

from controller.room import admin, delivery, feed
from controller.room.errors import RoomTrouble
from hw_sim.postgres import ScratchPostgres, programs
from tests.controller.journal.commands import doorcard
from tests.controller.room.rooms import Room, following, own_report, until, written

RELEASE = "3115bba"
HERE = Path(__file__).parent
FIXTURE = HERE.parent / "fixtures/room-v1.sql.xz"
START = 1_790_000_000
# The hands that were really played at each table.
PLAYED = {"Stud 1": 3, "Stud 2": 3, "Stud 3": 1, "Mixed": 3, "Restored": 5}


def have_mishaps(owner, folder):
    """Run by the old release. Gives the tables' addresses."""
    from ledger import Table

    chance, office = Random(1), admin.init(owner)
    urls = {name: admin.add(owner, name) for name in (*PLAYED, "Razz")}

    def play(table, hands):
        for _ in range(hands):
            table.play()
        delivery.sync(table.data, urls[table.name])

    one, two, razz, restored = (
        Table(name, folder / name, chance, START + 5000 * n)
        for n, name in enumerate(["Stud 1", "Stud 2", "Razz", "Restored"])
    )
    play(two, 2)
    for _ in range(3):
        one.play()
    delivery.sync(one.data, urls["Stud 2"])  # the wrong address
    play(one, 0)

    play(razz, 2)
    razz.rename("Mixed")  # by adding it again
    play(razz, 1)

    two.stop()
    shutil.copytree(two.data, folder / "Stud 3/data")  # a new table, from a copy of its card
    three = Table("Stud 3", folder / "Stud 3", chance, START + 50_000)
    two.start()
    play(two, 1)
    play(three, 1)

    play(restored, 3)
    restored.back_up()
    restored.play()
    restored.close()
    play(restored, 0)
    restored.restore()
    assert restored.amend()
    restored.play()
    restored.close()
    play(restored, 0)
    for table in one, two, three, razz, restored:
        table.stop()
    return {"office": office, **urls}


def play_on(urls, folder):
    """Run by the old release, after the upgrade. Gives what a wrong address is told."""
    from ledger import Table

    table = Table("Stud 1", folder / "Stud 1", Random(2), START + 100_000)
    table.play()
    table.amend()
    assert delivery.sync(table.data, urls["Stud 1"]).taken
    with following(urls["Stud 1"], feed.beside(table.data, lambda: None)):
        table.play()
        table.close()
        query = "SELECT 1 FROM journals WHERE table_name = 'Stud 1' AND last_entry = %s"
        until(lambda: Room.sql(None, query, len(written(table.data)), url=urls["office"]))
    table.stop()
    try:
        delivery.sync(table.data, urls["Mixed"])
    except RoomTrouble as refusal:
        old_office = doorcard("room", "report", "--database", urls["office"])
        return {"wrong_address": str(refusal), "old_office": old_office.err}
    raise AssertionError("a journal was taken under another table's name")


def verdicts(url):
    ran = doorcard("room", "verify", "--database", url, "--json")
    assert ran.out, ran.err
    return {each["table"]: each for each in map(json.loads, ran.out.splitlines())}


def follow_the_advice(owner):
    """Run each command that `verify` gives, until it gives no more. Returns those commands."""
    commands = []
    while advice := re.search(
        "`doorcard (room disown .*?) --reason TEXT`",
        " ".join(each["fault"] or "" for each in verdicts(owner).values()),
    ):
        assert advice[1] not in commands
        commands.append(advice[1])
        ran = doorcard(*shlex.split(advice[1]), "--reason", "Advised", "--database", owner)
        assert ran.status == 0, ran.err
    return commands


def _by_the_old_release(source, step, *values):
    command = [sys.executable, __file__, "--step", step, *map(str, values)]
    environment = os.environ | {"PYTHONPATH": str(source)}
    ran = subprocess.run(command, cwd=source, env=environment, stdout=subprocess.PIPE, check=True)
    return json.loads(ran.stdout)


def check(folder, owner, fixture):
    source = folder / "release"
    source.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=HERE.parents[1])
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    urls = _by_the_old_release(source, "have_mishaps", owner, folder)
    if fixture:
        dump = [programs() / "pg_dumpall", "--no-role-passwords", "--dbname", owner]
        signed_in = os.environ | {"PGPASSWORD": urlsplit(owner).password}
        FIXTURE.write_bytes(lzma.compress(subprocess.check_output(dump, env=signed_in)))
    assert admin.init(owner) is None
    advised = follow_the_advice(owner)
    told = _by_the_old_release(source, "play_on", json.dumps(urls), folder)
    room = Room(owner)
    room.office = urls["office"]
    hands = dict(room.sql("SELECT table_name, count(*) FROM hands GROUP BY 1"))
    assert hands == PLAYED | {"Stud 1": 5}, hands
    assert room.report(table="Stud 1") == own_report(folder / "Stud 1/data")
    assert [name for name, each in verdicts(room.office).items() if not each["ok"]] == ["Restored"]
    return {"advised": advised, **told, "hands": hands}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fixture", action="store_true")
    parser.add_argument("--step", nargs=3, help=argparse.SUPPRESS)
    flags = parser.parse_args()
    if flags.step:
        logging.disable()
        assert Path(admin.__file__).is_relative_to(Path.cwd()), "this is not the old release"
        step, given, folder = flags.step
        if step == "have_mishaps":
            print(json.dumps(have_mishaps(given, Path(folder))))
        else:
            print(json.dumps(play_on(json.loads(given), Path(folder))))
    else:
        with ScratchPostgres() as scratch, tempfile.TemporaryDirectory() as scratch_folder:
            print(json.dumps(check(Path(scratch_folder), scratch.url, flags.fixture), indent=1))
