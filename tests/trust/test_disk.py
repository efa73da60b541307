"""Power cuts and disk trouble, each in a process that has disk.c beneath it."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from controller.journal.audit import verify
from hw_sim.rig import TERMS, Rig
from hw_sim.shift.soak import Soak
from tests.controller.journal.samples import tamper


@pytest.fixture
def script(program, pytestconfig):
    program("cc")

    def run(name, *arguments):
        command = [sys.executable, "-m", f"tests.trust.{name}", *arguments]
        return subprocess.run(
            command, cwd=pytestconfig.rootpath, capture_output=True, text=True, timeout=300
        )

    return run


@pytest.mark.parametrize(
    "flags", [pytest.param([], marks=pytest.mark.long), ["--power"]], ids=["killed", "power lost"]
)
def test_nothing_acknowledged_is_lost_or_doubled(script, flags):
    ran = script("kills", "--kills", "40", *flags)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    result = json.loads(ran.stdout)
    assert sum(result["kills"].values()) == 40
    assert {"level's end", "chip race"} <= result["kills"].keys()
    assert min(result["settled"], *result["unanswered"].values()) > 0


def test_without_the_sync_a_power_cut_does_lose_events(script):
    ran = script("kills", "--kills", "40", "--power", "--no-sync")
    assert "lost: " in json.loads(ran.stdout)["violations"][0]


@pytest.mark.parametrize("trouble", ["full", "failing", "stalled"])
def test_play_stops_and_goes_on_with_no_card_lost(script, trouble):
    ran = script("troubles", trouble)
    assert ran.returncode == 0, ran.stderr


def test_no_deck_changes_without_a_record_of_who_did_it(script):
    ran = script("troubles", "enrolling")
    assert ran.returncode == 0, ran.stderr


def test_a_damaged_journal_leaves_the_last_state_up_until_the_floor_opens_another(tmp_path):
    with Rig(terms=replace(TERMS, verify_decks=False), data=tmp_path) as rig:
        soak = Soak(rig, 3, "none")
        soak.play_hand()
        while rig.view.step.kind != "act":
            soak.step()
        before = rig.view
        soak.step()
        rig.power_off()
        last = verify(tmp_path).entries
        tamper(tmp_path, f"UPDATE entries SET body = x'00' WHERE seq = {last}")
        damaged = (tmp_path / "journal.db").read_bytes()
        rig.power_on()
        view = rig.view
        assert (view.step.kind, view.step.details[0].values) == ("halted", {"entry": last})
        assert (view.seats, view.pots) == (before.seats, before.pots)
        rig.key("new_journal")
        assert rig.view.step.kind != "halted"
    (kept,) = tmp_path.glob("damaged-*/journal.db")
    assert kept.read_bytes() == damaged
    assert verify(kept.parent).entry == last
    assert verify(tmp_path).fault is None


def test_a_power_cut_at_any_write_of_the_upgrade_loses_nothing(script, sample):
    ran = script("upgrade_cuts", *sample(["stopped", "crashed", "restored"], 1))
    assert ran.returncode == 0, ran.stderr
    for line in ran.stdout.splitlines():
        (left,) = json.loads(line).values()
        assert min(left.values()) > 3  # before the new format is safe, and after
