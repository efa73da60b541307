"""The games of the simulated room, which are handed to its tables in turn."""

from dataclasses import replace

from controller.rules.house import Rake, Stakes
from controller.settings.shipped import SHIPPED_FILES
from controller.settings.table import load_settings
from controller.table.terms import Spread, Terms
from hw_sim.rig import TERMS


def spreads() -> list[Spread]:
    mixed, hi_lo, razz = _example("mixed.toml")
    jackpots = load_settings(SHIPPED_FILES / "examples/jackpots.toml").terms.jackpots
    mixed, hi_lo = (replace(s, terms=replace(s.terms, jackpots=jackpots)) for s in (mixed, hi_lo))
    [tournament] = _example("tournament.toml")
    stakes = Stakes(ante=5_00, bring_in=10_00, small_bet=30_00, big_bet=60_00, chip=5_00)
    high = Terms(stakes, game="stud_high", time_charge=10_00)
    euros = replace(TERMS, currency="EUR", rake=Rake(basis_points=500, step=1_00, cap=4_00))
    return [hi_lo, mixed, tournament, razz, Spread(high), Spread(euros)]


def _example(name: str) -> tuple[Spread, ...]:
    return load_settings(SHIPPED_FILES / "examples" / name).menu
