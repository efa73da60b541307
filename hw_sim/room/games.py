"""The games of the simulated room, which are handed to its tables in turn."""

from dataclasses import replace

from controller.rules.house import Rake, Stakes
from controller.settings.shipped import SHIPPED_FILES
from controller.settings.table import load_settings
from controller.table.terms import Spread, Terms
from hw_sim.rig import TERMS


def spreads() -> list[Spread]:
    mixed, hi_lo, razz = _example("mixed.toml")
    [tournament] = _example("tournament.toml")
    high = Terms(Stakes(5_00, 10_00, 30_00, 60_00, 5_00), game="stud_high", time_charge=10_00)
    euros = replace(TERMS, currency="EUR", rake=Rake(500, 1_00, 4_00))
    return [hi_lo, mixed, tournament, razz, Spread(high), Spread(euros)]


def _example(name: str) -> tuple[Spread, ...]:
    return load_settings(SHIPPED_FILES / "examples" / name).menu
