"""The frozen package against the engine that it replaces.

Commit 56bd31e wrote moments.json.xz, and it is never made again. Seeded dealers pressed keys at
random. Each run holds the entries from a checkpoint, and where that commit's table stood after so
many of them.
"""

import ast
import dataclasses
import json
import lzma
import traceback
from pathlib import Path

import pytest

from controller.journal import v1
from controller.journal.v1.replay import CannotFollow, last_state

RUNS = json.loads(lzma.decompress(Path(__file__).with_name("moments.json.xz").read_bytes()))
OLD_KEYS = """
    absent all_in all_in_for amend ante_all_in as_all_in as_shown bet bet_big boxed burn_doubled
    burn_missed by_hand call cash_out catch_up clock close confirm correct_card count deal_in done
    down_card_astray exposed_hole fold fouled_deck freeze in_order joker key_card kill language
    misdeal more_behind move muck muck_seat no_card one_too_many other_deck out_of_turn overrule pay
    play_on premature present pushed_back recount rekey report_misdeal reshuffled set_aside
    seventh_up show show_seat sign_in sign_out sit sit_out start street_is_out stuck_together
    time_taken top_up two_at_once undo unfreeze upcard_astray uphold verified verify verify_again
    void wrong_bring_in wrong_count
"""


def plain(value):
    """As the fixture spells it."""
    if dataclasses.is_dataclass(value):
        return plain(vars(value))
    if isinstance(value, dict):
        if any(isinstance(key, tuple) for key in value):
            return plain(list(value.items()))
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, set | frozenset):
        return plain(sorted(value))
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return value


def up_to(key):
    """For every press of this key, the entries that end with it."""
    for run in RUNS:
        for index, (_, body) in enumerate(run["entries"]):
            if body.get("key") == key:
                yield run["entries"][: index + 1]


def test_every_table_stands_where_the_release_left_it():
    for number, run in enumerate(RUNS):
        for length, expected in run["moments"]:
            assert plain(last_state(run["entries"][:length])) == expected, (number, length)


def test_the_moments_press_every_old_key():
    pressed = {body["key"] for run in RUNS for kind, body in run["entries"] if kind == "Pressed"}
    assert pressed == set(OLD_KEYS.split())


@pytest.mark.parametrize("key", ["pay", "void", "misdeal", "amend", "close"])
def test_a_press_whose_checkpoint_was_lost_does_not_count(key):
    entries = next(up_to(key))
    assert last_state(entries) == last_state(entries[:-1])
    with pytest.raises(CannotFollow):
        last_state([*entries, ("Pressed", {"key": "freeze"})])


def test_an_empty_journal_is_an_empty_table():
    found = last_state([])
    assert (found.shift.players, found.shift.hands, found.hand) == ({}, 0, None)


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("Pressed", {"key": "correct_card", "answers": {"wrong": "Qh", "card": "Qh"}}),
        ("Pressed", {"key": "Qh"}),
        ("Pressed", {"key": "call"}),
        ("Drawn", {"card": "Qh"}),
        ("Drawn", ["Qh"]),
        ("Shift", {"Qh": 1}),
        ("Qh", {}),
    ],
)
def test_an_entry_that_cannot_be_followed_is_not_quoted(kind, body):
    entries = [*next(up_to("start")), (kind, body)]
    with pytest.raises(CannotFollow, match=f"entry {len(entries)} ") as raised:
        last_state(entries)
    assert "Qh" not in "".join(traceback.format_exception(raised.value))


def test_nothing_that_may_change_is_imported():
    imported = set()
    for path in Path(v1.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    outside = {name for name in imported if not name.startswith(v1.__name__)}
    assert outside == {"collections.abc", "copy", "dataclasses", "itertools", "typing"}
