"""The state in which a table would restart, worked out without changing any file."""

import time
from dataclasses import replace
from pathlib import Path

from controller.journal.audit import snapshot
from controller.runtime.keys import with_keys
from controller.runtime.recorder import restored
from controller.runtime.wall_clock import day_of
from controller.settings.staff import Staff
from controller.table import facts
from controller.table.commands.devices import Start
from controller.table.dealer_view import DealerView
from controller.table.decide import decide
from controller.table.procedure import keys
from controller.table.public import public_view
from controller.table.state import Table
from controller.table.view import Clocks
from firmware_bridge.errors import BadInput


def status(data: Path) -> DealerView:
    table = restarted_table(data)
    now = time.time()
    clocks = Clocks(at=1000 * int(now), day=day_of(now))
    view = DealerView.of(public_view(table, clocks), staff=Staff(data).people)
    return with_keys(view, keys(table, view.step)).view


def restarted_table(data: Path) -> Table:
    """The table as a restart would leave it, under the settings that it last ran with."""
    with snapshot(data, untouched=True) as reader:
        reader.check_playable()
        reader.check_layout()
        stored = reader.facts_since_checkpoint(reader.tail())
    terms = [fact.terms for fact in stored if isinstance(fact, facts.TableStarted)]
    for fact in stored:
        if isinstance(fact, facts.Checkpoint | facts.Upgraded) and fact.shift:
            terms.append(fact.shift.terms)
    if not terms:
        raise BadInput(f"The table in {data} has never been started.")
    table = restored(reader.path, stored, terms[0])
    shift = table.shift
    start = Start("", shift.terms, shift.decks, shift.language, table=shift.table, menu=shift.menu)
    return decide(table, replace(start, spots=shift.spots)).table
