"""A table that is started again under another menu of games."""

from dataclasses import replace

import pytest

from controller.rules.house import Stakes
from controller.settings.shipped import SHIPPED_FILES
from controller.settings.table import load_settings
from firmware_bridge.errors import BadInput
from hw_sim.rig import TERMS, Rig

MIXED, BIG, RAZZ = load_settings(SHIPPED_FILES / "examples/mixed.toml").menu
[SUNDAY] = load_settings(SHIPPED_FILES / "examples/tournament.toml").menu


def restart(rig, *menu):
    rig.terms, rig.menu = menu[0].terms if menu else TERMS, menu
    rig.power_on()


def seat_two(rig, chips=100_00):
    rig.key("sign_in", language="en")
    rig.key("by_hand")
    for seat in 1, 2:
        rig.key("sit", seat=seat, amount=chips)


@pytest.fixture
def rig():
    with Rig() as rig:
        yield rig


def test_a_first_menu_opens_with_its_first_game_and_the_players_are_told(rig):
    seat_two(rig)
    restart(rig, RAZZ, MIXED)
    assert (rig.view.step.kind, rig.view.game) == ("new_game", "razz")


def test_the_game_in_play_goes_on_wherever_it_stands_in_the_menu(rig):
    restart(rig, RAZZ, MIXED)
    seat_two(rig)
    restart(rig, BIG, RAZZ)
    assert (rig.view.step.kind, rig.view.spread) == ("load", "Razz 4/8")


def test_new_stakes_under_the_same_name_are_announced(rig):
    restart(rig, RAZZ)
    seat_two(rig)
    restart(rig, replace(RAZZ, terms=replace(RAZZ.terms, stakes=Stakes(100, 300, 600, 1200, 100))))
    assert (rig.view.step.kind, rig.view.limits) == ("new_game", (600, 1200))


def test_a_hand_in_play_stays_the_game_that_it_was(rig):
    restart(rig, RAZZ)
    seat_two(rig)
    rig.key("start")
    restart(rig, MIXED)
    assert (rig.view.game, rig.view.hands_left) == ("razz", None)
    rig.key("void")
    assert (rig.view.game, rig.view.hands_left) == ("stud_hi_lo", 8)


def test_cash_on_the_table_stops_a_start_that_has_only_a_tournament(rig):
    seat_two(rig)
    with pytest.raises(BadInput, match="cash the players out"):
        restart(rig, SUNDAY)
    restart(rig)
    assert rig.view.seats[0].stack == 100_00


@pytest.mark.parametrize("menu", [(), (MIXED,), (replace(SUNDAY, levels=SUNDAY.levels[:1]),)])
def test_a_tournament_is_not_lost_to_settings_that_lack_it_or_its_level(rig, menu):
    restart(rig, SUNDAY)
    seat_two(rig)
    rig.key("set_clock", level=2, minutes=5)
    with pytest.raises(BadInput, match="“Sunday Stud” is not over"):
        restart(rig, *menu)
    restart(rig, SUNDAY)
    assert rig.view.level[:2] == (2, 300)
    rig.key("end_tournament")
    restart(rig)
    assert (rig.view.currency, rig.view.seats[0].state) == ("USD", "empty")


def test_levels_that_are_changed_before_the_first_hand_set_the_clock_anew(rig):
    restart(rig, SUNDAY)
    seat_two(rig)
    restart(rig, replace(SUNDAY, levels=tuple(replace(each, minutes=5) for each in SUNDAY.levels)))
    assert rig.view.level[:2] == (1, 300)
