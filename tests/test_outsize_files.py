"""Every kind of file that people write, with values far past its limits.

Each must be refused in a few plain words. Values that would cost gigabytes or minutes, if they got
past their limit, are read in another process under a cap on memory and processor time.
"""

import json
import resource
import subprocess
import sys
from itertools import product

import pytest

from controller.settings.staff import Staff
from firmware_bridge.deck import load_decks
from firmware_bridge.errors import BadInput
from hw_sim.kit.bench_file import load_bench
from hw_sim.kit.settings import make_deck
from tests.controller.journal.commands import doorcard
from tests.controller.phh.hands import toml

MEMORY, SECONDS = 500 * 2**20, 10
STAKES = "[stakes]\nchip = 1\nante = 1\nsmall_bet = 4\nbig_bet = 8\n"
DOORCARD = "from controller.cli import main; main()"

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
COSTLY = ("tiny", "98 kB dotted")


def refusal(*arguments, capped=False):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    if capped:
        command = [sys.executable, "-c", DOORCARD, *map(str, arguments)]
        ran = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
        status, said = ran.returncode, ran.stdout + ran.stderr
    else:
        status, out, err = doorcard(*arguments)
        said = out + err
    assert status == 2, said
    assert "Traceback" not in said
    assert len(said) < 600
    return said


def refusal_by(load, path):
    """Bench files and decks are read on the way to real devices, so here they are only loaded."""
    with pytest.raises(BadInput) as caught:
        load(path)
    assert len(str(caught.value)) < 600
    return str(caught.value)


def settings(path, rest, capped=False):
    path.write_text(f"{STAKES}bring_in{rest}")
    return refusal("selftest", "--quick", "--config", path, "--data", path.parent, capped=capped)


def house(path, rest, capped=False):
    path.write_text(f"max_raises{rest}")
    return refusal("check", "--house", path, "unread.phh", capped=capped)


def bench(path, rest, capped=False):
    path.write_text(f"[controller]\nscreen{rest}")
    return refusal_by(load_bench, path)


def hand(path, rest, capped=False):
    path.write_text(toml().replace("bring_in = 2", f"bring_in{rest}"))
    return refusal("check", path, capped=capped)


@pytest.mark.parametrize(
    ("read", "case"),
    [
        *[(hand, case) for case in OUTSIZE],
        *product([settings, house], ["hex", "dotted", *COSTLY]),
        *product([bench], ["hex", "dotted"]),
    ],
)
def test_a_toml_file(tmp_path, read, case):
    rest, why = OUTSIZE[case]
    said = read(tmp_path / "file.toml", rest, capped=case in COSTLY)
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
    assert why in refusal("check", tmp_path / "hand.phh")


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
    assert why in refusal("staff", "list", "--data", tmp_path)


@pytest.mark.parametrize(
    "written", ["9" * 5000, "1e-999999999", "[" * 90_000, " " * 200_000 + "1"], ids=len
)
def test_a_deck_file(tmp_path, written):
    path = make_deck("pn532", "blue").save(tmp_path)
    path.write_text(path.read_text().replace('"version": 1', f'"version": {written}'))
    assert "enrol the deck again" in refusal_by(load_decks, tmp_path)
