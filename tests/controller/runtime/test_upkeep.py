"""The table's clock and its backups, as the dealer sees them."""

import json
import time
from dataclasses import replace
from datetime import datetime
from random import Random

import pytest

from controller.display.wire import view_bytes
from controller.journal import backup_status
from controller.journal.audit import snapshot
from controller.journal.backup import backup
from controller.room.status import status_of
from controller.rules.words import English
from controller.runtime import wall_clock
from controller.runtime.wall_clock import WallClock
from firmware_bridge.errors import BadInput
from hw_sim.rig import TERMS, Refused, Rig, offer
from tests.controller.journal.samples import fixture, stored
from tests.trust.ledger import Table

OFF = datetime(2030, 5, 4, 2, 0).timestamp()  # where a Pi's time stood still
TRUE = {"day": 4, "month": 5, "year": 2030, "time": "18:00"}
HOUR = 3600


class Pi(Rig):
    """A table that takes its system's clock for a real one, which nothing keeps at first."""

    kept, behind = False, 0

    def _date(self):
        return OFF + self.clock.now() - self.behind

    def _wall_clock(self):
        return WallClock(self._date, self.clock.now, lambda: self.kept)

    def reboot(self):
        self.power_off()
        self.wall = self._wall_clock()
        self.power_on()


@pytest.fixture
def pi():
    with Pi(terms=replace(TERMS, verify_decks=False)) as pi:
        pi.key("sign_in", language="en")
        for seat in 1, 2:
            pi.key("sit", seat=seat, amount=10_000)
        yield pi


def steps(rig):
    notes = [fact for fact in stored(rig.data) if getattr(fact, "what", "") == "clock"]
    return [(note.by, note.detail) for note in notes]


def shows(rig):
    return f"{datetime.fromtimestamp(rig.journal.now()):%d %H:%M}"


def status(rig):
    return status_of(json.loads(view_bytes(rig.view)))


def test_no_hand_begins_until_the_time_is_keyed_and_the_step_is_journalled(pi):
    assert (pi.view.step.kind, offer(pi.view, "start")) == ("set_time", None)
    assert all(ask.default is None for ask in offer(pi.view, "set_time").asks)
    pi.key("set_time", **TRUE)
    assert steps(pi) == [("Dealer 1", "From 2030-05-04 02:00 to 2030-05-04 18:00")]
    assert "set to 2030-05-04 18:00" in English().spell(pi.view.step.details[-1])
    assert status(pi)["clock_set_by"] == pytest.approx(16 * HOUR, abs=60)
    pi.key("start")
    pi.key("void")
    assert pi.journal.hand(1).began / 1000 == pytest.approx(OFF + 16 * HOUR, abs=60)


@pytest.mark.parametrize(
    ("wrong", "about"),
    [
        ({"day": 32}, "day"),
        ({"day": 10**17}, "day"),
        ({"month": 13}, "month"),
        ({"year": 1970}, "year"),
    ],
)
def test_a_date_that_cannot_be_is_refused(pi, wrong, about):
    for _ in range(2):
        with pytest.raises(Refused) as refusal:
            pi.key("set_time", **TRUE | wrong)
        assert (refusal.value.words.about, pi.view.step.kind) == (about, "set_time")


def test_an_unlikely_date_is_asked_about_once_and_the_floor_can_correct_it(pi):
    for keyed, by in (TRUE | {"year": 31}, "Dealer 1"), (TRUE, "Floor"):
        with pytest.raises(Refused, match="Is it really"):
            pi.key("set_time", **keyed)
        pi.key("set_time", **keyed)
        assert steps(pi)[-1][0] == by
    assert shows(pi) == "04 18:00"


def test_a_hand_in_play_goes_on_after_a_power_cut_from_the_time_of_its_last_entry(pi):
    pi.key("set_time", **TRUE)
    pi.key("start")
    pi.reboot()
    assert (pi.view.step.kind != "set_time", shows(pi)) == (True, "04 18:00")
    pi.key("void")
    assert pi.view.step.kind == "set_time"


@pytest.mark.parametrize("keyed", [False, True])
def test_a_time_server_takes_over_when_it_first_answers(pi, keyed):
    if keyed:
        pi.key("set_time", **TRUE)
    pi.kept, pi.behind = True, -17 * HOUR
    pi.wait(1)
    assert (pi.view.step.kind, shows(pi), pi.view.clock_set_by) == ("load", "04 19:00", 0)
    assert steps(pi)[-1][0] is None


@pytest.mark.parametrize("running", [False, True])
def test_a_kept_clock_is_asked_about_only_if_it_is_earlier_than_the_last_entry(pi, running):
    pi.kept = True
    pi.reboot()
    assert (pi.view.step.kind, offer(pi.view, "set_time")) == ("load", None)
    pi.behind = HOUR
    pi.wait(1) if running else pi.reboot()
    assert pi.view.step.kind == "set_time"
    pi.key("set_time", **TRUE | {"time": "01:00"})
    assert (pi.view.step.kind, pi.view.clock_set_by) == ("load", 0)


def test_a_journal_of_an_older_format_gets_its_index_of_times(tmp_path):
    with Rig(data=fixture(2, tmp_path / "data")) as rig, snapshot(rig.data) as reader:
        assert reader.db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'by_time'").fetchall()


def test_what_keeps_a_system_s_clock(tmp_path, monkeypatch):
    monkeypatch.setattr(wall_clock, "SYNCHRONISED", answered := tmp_path / "synchronized")
    monkeypatch.setattr(wall_clock, "REAL_TIME_CLOCK", chip := tmp_path / "since_epoch")
    assert not wall_clock.system_clock_is_kept()
    chip.write_text("41\n")  # a Pi 5 with no battery
    assert not wall_clock.system_clock_is_kept()
    chip.write_text(f"{time.time():.0f}\n")
    assert wall_clock.system_clock_is_kept()
    chip.unlink()
    answered.touch()
    assert wall_clock.system_clock_is_kept()


@pytest.fixture
def installed(tmp_path, monkeypatch):
    monkeypatch.setattr(Rig, "installed", True)
    table = Table("One", tmp_path, Random(0), OFF)
    table.play()
    yield table
    table.stop()


def notice(table):
    table.rig.wait(3)
    told = [each.template for each in table.rig.view.step.details if "backup" in each.template]
    return status(table.rig).get("backup"), told[0] if told else None


def test_each_close_asks_for_a_backup_and_one_that_fails_is_shown(installed, tmp_path):
    data = installed.data
    assert not backup_status.is_wanted(data)
    installed.close()
    assert backup_status.is_wanted(data)
    with pytest.raises(BadInput):
        backup(data, data / "staff.json")
    assert notice(installed) == ("failed", "Tell the floor: the backup failed")
    in_mid_hand = []
    installed.play(lambda: in_mid_hand.append(notice(installed)))
    assert in_mid_hand == [("failed", None)]
    installed.rig.wait(900)
    assert backup_status.is_wanted(data)
    backup(data, tmp_path / "safe")
    assert notice(installed) == (None, None)
    installed.close()
    assert backup_status.is_wanted(data)


def test_books_that_a_change_of_chips_closes_are_backed_up_too(installed):
    rig = installed.rig
    for seat in rig.view.seats[:2]:
        rig.wait(1)
        rig.key("cash_out", seat=seat.number, amount=seat.stack)
    installed.back_up()
    rig.terms = replace(rig.terms, currency="EUR")
    rig.power_on()
    assert backup_status.is_wanted(installed.data)


def test_a_backup_that_never_begins_has_failed_and_a_slow_one_has_not(installed):
    installed.close()
    for _ in range(3):
        installed.rig.wait(60)
    assert notice(installed)[0] == "failed"
    backup_status.begin(installed.data)
    installed.close()
    for _ in range(3):
        installed.rig.wait(60)
    assert notice(installed)[0] is None


def test_a_start_asks_for_what_was_missed_and_a_day_old_hand_is_overdue(installed):
    installed.back_up()
    installed.rig.power_on()
    installed.set_clock(OFF + 100 * HOUR)
    assert (notice(installed), backup_status.is_wanted(installed.data)) == ((None, None), False)
    installed.play()
    installed.rig.power_on()
    assert backup_status.is_wanted(installed.data)
    installed.set_clock(OFF + 127 * HOUR)
    assert notice(installed) == ("overdue", "Tell the floor: the backup is overdue")
