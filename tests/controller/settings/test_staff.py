import json
import os
import pty
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import controller.settings.staff
from controller.journal.errors import DiskTrouble
from controller.rules.words import English, Refusal
from controller.settings.staff import FREE_TRIES, Person, Staff, WrongPin
from firmware_bridge.errors import BadInput
from tests.controller.journal.commands import doorcard


class Uptime:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Uptime()


@pytest.fixture
def start(tmp_path, clock):
    return lambda: Staff(tmp_path, cost=2, clock=clock, sync=False)


@pytest.fixture
def staff(start):
    staff = start()
    staff.add("Ann", "dealer", "1111")
    staff.add("Zoë", "floor", "90817263")
    return staff


def answer(staff, name, pin, role="dealer"):
    try:
        return staff.verify(name, pin, role)
    except Refusal as refusal:
        return English().spell(refusal.words)


def exhaust(staff):
    for _ in range(FREE_TRIES):
        with pytest.raises(WrongPin):
            staff.verify("Ann", "0000", "dealer")


def test_there_is_no_default_pin(start):
    assert start().people == ()
    assert answer(start(), "", "") == "Nobody of that name is on the staff"


def test_the_floor_may_deal_but_a_dealer_may_not_rule(staff):
    assert answer(staff, " ZOE\u0308 ", "90817263") == Person("Zoë", "floor")
    assert answer(staff, "Zoë", "90817263", "floor") == Person("Zoë", "floor")
    assert answer(staff, "Ann", "1111", "floor") == "Only the floor can do this"
    for pin in ("90817263", "", "1111\0", "\ud800"):
        assert answer(staff, "Ann", pin) == "Wrong PIN"


@pytest.mark.parametrize(
    ("name", "pin"),
    [
        *((name, "2222") for name in ("ann", " ", "x" * 41, "a\x1b[2J", "\udcff")),
        *(("Bo", pin) for pin in ("", "123", "1" * 13, "12a4", "1234\n", "١٢٣٤")),
    ],
)
def test_a_refused_person_changes_nothing(staff, name, pin):
    before = staff.path.read_bytes()
    with pytest.raises(Refusal):
        staff.add(name, "dealer", pin)
    assert staff.path.read_bytes() == before


def test_the_file_is_private_salted_and_holds_no_pin(staff):
    staff.add("Bo", "dealer", "1111")
    assert staff.path.stat().st_mode & 0o777 == 0o600
    assert "90817263" not in staff.path.read_text()
    assert len({each["digest"] for each in json.loads(staff.path.read_text())["accounts"]}) == 3


def test_guessing_waits_longer_each_time_and_a_restart_does_not_help(staff, start, clock):
    exhaust(staff)
    for wait in (30, 60, 120, 240, 480, 900, 900):
        assert answer(start(), "Ann", "1111") == f"Too many wrong PINs: wait {wait} seconds"
        assert answer(staff, "Zoë", "90817263") == Person("Zoë", "floor")
        clock.now += wait
        assert answer(start(), "Ann", "0000") == "Wrong PIN"
    clock.now += 900
    assert answer(staff, "Ann", "1111") == Person("Ann", "dealer")
    exhaust(staff)


def test_after_a_reboot_the_wait_runs_from_the_boot(staff, start, clock):
    exhaust(staff)
    clock.now = 29
    assert answer(start(), "Ann", "1111") == "Too many wrong PINs: wait 1 second"
    clock.now = 30
    assert answer(start(), "Ann", "1111") == Person("Ann", "dealer")


def test_setting_the_wall_clock_does_not_help(tmp_path, staff, monkeypatch):
    real = Staff(tmp_path, sync=False)
    exhaust(real)
    monkeypatch.setattr("time.time", lambda: 1e11)
    assert "Too many" in answer(real, "Ann", "1111")


def test_a_full_disk_gives_no_free_guess(staff, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(controller.settings.staff, "replacing", full)
    answers = {answer(staff, "Ann", pin) for pin in ("0000", "1111")}
    assert answers == {"No PIN can be checked until the disk is mended"}


def test_guesses_made_at_once_are_all_counted(staff, start):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda each: answer(each, "Ann", "0"), [staff, start()] * 20))
    assert answers.count("Wrong PIN") == FREE_TRIES


def test_each_change_reaches_the_journal_once_even_if_it_fails_first(staff):
    def failing(*_):
        raise DiskTrouble

    staff.remove("ann")
    with pytest.raises(DiskTrouble):
        staff.record_changes(failing)
    notes = []
    for _ in range(2):
        staff.record_changes(notes.extend)
    changes = ["Ann was added as dealer", "Zoë was added as floor", "Ann was removed"]
    assert notes == changes


@pytest.mark.parametrize("text", ["", "[]", '{"version": 2}'])
def test_a_damaged_file_lets_nobody_in_and_is_not_written_over(staff, start, text):
    people = staff.people
    staff.path.write_text(text)
    assert staff.people == people
    assert "No PIN" in answer(staff, "Ann", "1111")
    with pytest.raises(BadInput, match="damaged"):
        start()
    assert staff.path.read_text() == text


def test_a_running_table_sees_what_the_commands_do(staff, tmp_path):
    assert len(staff.people) == 2
    at = ("--data", tmp_path)
    added = doorcard("staff", "add", "Bo", "--role", "Floor", *at, stdin="\ufeff0042\r\n")
    assert added.status == 0
    assert doorcard("staff", "remove", "Ann", *at).status == 0
    assert staff.people == (("Zoë", "floor"), ("Bo", "floor"))
    assert answer(staff, "Bo", "0042", "floor") == ("Bo", "floor")
    listed = doorcard("staff", "list", "--json", *at).out.splitlines()
    assert json.loads(listed[1]) == {"name": "Bo", "role": "floor"}
    assert doorcard("staff", "add", "Cy", *at) == (2, "", "A PIN has 4 to 12 digits.\n")
    assert doorcard("staff", "remove", "Cy", *at).status == 2


def test_a_mistyped_folder_gets_no_staff(tmp_path):
    for command in ("add", "Bo"), ("remove", "Bo"), ("list",):
        ran = doorcard("staff", *command, "--data", tmp_path / "tabel", stdin="1234")
        assert ran.status == 2 and "There is no folder" in ran.err
    assert not any(tmp_path.iterdir())


def test_another_user_may_not_take_over_the_file(staff, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: tmp_path.stat().st_uid + 1)
    for command in ("add", "Bo"), ("remove", "Ann"):
        assert "as its owner" in doorcard("staff", *command, "--data", tmp_path, stdin="1234").err
    assert len(staff.people) == 2


def test_a_typed_pin_is_not_echoed(tmp_path):
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-c", "from controller.cli import main; main()", "staff", "add"]
    with subprocess.Popen(
        [*command, "Bo", "--data", tmp_path],
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        start_new_session=True,
    ) as process:
        seen = b""
        for prompt in (b"PIN: ", b"confirmation: "):
            while not seen.endswith(prompt):
                seen += os.read(keyboard, 100)
            os.write(keyboard, b"4711\n")
        while b"on the staff" not in seen:
            seen += os.read(keyboard, 100)
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == 0
    assert b"4711" not in seen


def test_a_staff_file_that_was_edited_by_hand(tmp_path):
    staff = Staff(tmp_path, cost=2)
    staff.add("Ann Lee", "floor", "1234")
    text = staff.path.read_text().replace("floor", "Floor").replace("Ann ", "Ann\N{NO-BREAK SPACE}")
    staff.path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert Staff(tmp_path).verify("Ann Lee", "1234", "floor") == ("Ann Lee", "floor")


def test_a_terminal_that_lacks_a_letter_still_lists_the_name(tmp_path):
    Staff(tmp_path, cost=2).add("Zoë", "floor", "1234")
    program = "from controller.cli import main; main()"
    command = [sys.executable, "-c", program, "staff", "list", "--data", tmp_path]
    listed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert listed.split() == [b"floor", rb"Zo\xeb"]
