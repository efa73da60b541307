"""Every kind of file that people write, with values far past its limits.

Each is read by a real command under a cap on memory and processor time, and must be refused in a
few plain words.
"""

import json
import resource
import subprocess
import sys

import pytest

from controller.settings.staff import Staff
from hw_sim.kit.settings import make_deck
from tests.controller.phh.hands import toml

MEMORY, SECONDS = 500 * 2**20, 10
STAKES = "[stakes]\nchip = 1\nante = 1\nsmall_bet = 4\nbig_bet = 8\n"
DOORCARD = "from controller.cli import main; main()"
# Bench files and decks are read on the way to real devices, so they are read here without them.
READ = """
import pathlib, sys
from controller.cli.common import launch
from {module} import {function}
launch(lambda: {function}(pathlib.Path(sys.argv[1])))
"""

LONG, DEEP = "over 100 digits", "nested over 16 deep"
# What follows a real key of the file, and the refusal.
OUTSIZE = {
    "hex": (" = 0x" + "f" * 5000, LONG),
    "digits": (" = " + "9" * 5000, LONG),
    "decimals": (" = 2." + "0" * 5000 + "1", LONG),
    "tiny": (" = 1e-999999999", LONG),
    "exponent": (" = 1e" + "9" * 30, LONG),
    "hex in a list": (" = [[0x" + "f" * 5000 + "]]", LONG),
    "dotted": (".a" * 990 + " = 1", DEEP),
    "98 kB dotted": (".a" * 49_000 + " = 1", DEEP),
    "dotted in quotes": (""" . "\\"" . '.'""" * 7000 + " = 1", DEEP),
    "inline tables": (" = " + "{a=" * 300 + "1" + "}" * 300, DEEP),
    "lists": (" = " + "[" * 40_000, DEEP),
}


def refusal(program, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    command = [sys.executable, "-c", program, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    said = result.stdout + result.stderr
    assert result.returncode == 2, said
    assert "Traceback" not in said
    assert len(said) < 600
    return said


def settings(path, rest):
    path.write_text(f"{STAKES}bring_in{rest}")
    return refusal(DOORCARD, "selftest", "--quick", "--config", path, "--data", path.parent)


def house(path, rest):
    path.write_text(f"max_raises{rest}")
    return refusal(DOORCARD, "check", "--house", path, "unread.phh")


def bench(path, rest):
    path.write_text(f"[controller]\nscreen{rest}")
    return refusal(READ.format(module="hw_sim.kit.bench_file", function="load_bench"), path)


def hand(path, rest):
    path.write_text(toml().replace("bring_in = 2", f"bring_in{rest}"))
    return refusal(DOORCARD, "check", path)


@pytest.mark.parametrize(
    ("read", "case"),
    [
        *[(hand, case) for case in OUTSIZE],
        *[
            (read, case)
            for read in (settings, house, bench)
            for case in ("hex", "tiny", "dotted", "98 kB dotted")
        ],
    ],
)
def test_a_toml_file(tmp_path, read, case):
    rest, why = OUTSIZE[case]
    said = read(tmp_path / "file.toml", rest)
    assert "file.toml" in said
    assert why in said


@pytest.mark.parametrize("read", [settings, house, bench])
def test_a_long_key_is_not_echoed_whole(tmp_path, read):
    assert "is not a" in read(tmp_path / "file.toml", "x" * 90_000 + " = 1")


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"actions": ["p1 cbr 4." + "0" * 900_000 + "1"]}, LONG),
        ({"actions": ["p1 f"] * 200_000}, "at most 1,000,000 characters"),
        ({"variant": "x" * 900_000}, "only these are played here"),
    ],
    ids=["bet", "hand", "variant"],
)
def test_a_hand_with_long_texts(tmp_path, changes, why):
    (tmp_path / "hand.phh").write_text(toml(**changes))
    assert why in refusal(DOORCARD, "check", tmp_path / "hand.phh")


@pytest.mark.parametrize(
    ("key", "written", "why"),
    [
        ("cost", "3", "accounts.0.cost"),
        ("cost", str(2**30), "accounts.0.cost"),
        ("failures", "-1", "accounts.0.failures"),
        ("failed_at", "NaN", "accounts.0.failed_at"),
        ("name", '"\\u001b[2J"', "accounts.0.name"),
        ("cost", "9" * 5000, "is not valid"),
        ("cost", "[" * 90_000, "is not valid"),
        ("salt", '"' + "0" * 3_000_000 + '"', "over 2,000,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_staff_file(tmp_path, key, written, why):
    staff = Staff(tmp_path, cost=2)
    staff.add("Ann", "floor", "1234")
    roster = json.loads(staff.path.read_text())
    roster["accounts"][0][key] = "HERE"
    staff.path.write_text(json.dumps(roster).replace('"HERE"', written))
    assert why in refusal(DOORCARD, "staff", "list", "--data", tmp_path)


@pytest.mark.parametrize(
    "written", ["9" * 5000, "1e-999999999", "[" * 90_000, " " * 200_000 + "1"], ids=len
)
def test_a_deck_file(tmp_path, written):
    path = make_deck("pn532", "blue").save(tmp_path)
    path.write_text(path.read_text().replace('"version": 1', f'"version": {written}'))
    program = READ.format(module="firmware_bridge.deck", function="load_decks")
    assert "enrol the deck again" in refusal(program, tmp_path)
