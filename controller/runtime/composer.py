"""What the screen shows: the table's view, plus disk trouble, reminders and any open tool."""

from collections.abc import Callable
from dataclasses import replace

from controller.journal.errors import Damaged
from controller.rules.words import say
from controller.runtime.backups import closed_books
from controller.runtime.keys import Showing, Task, with_keys
from controller.runtime.recorder import Recorder
from controller.runtime.staffing import Staffing
from controller.runtime.tools.toolbox import Toolbox
from controller.runtime.upkeep import Upkeep
from controller.table.commands.base import Stamp
from controller.table.commands.floor import freeze_key
from controller.table.dealer_view import DealerView
from controller.table.procedure import keys
from controller.table.public import public_view
from controller.table.view import Clocks, Step


def compose(
    recorder: Recorder,
    clocks: Clocks,
    toolbox: Toolbox,
    upkeep: Upkeep,
    staffing: Staffing,
    begin_anew: Callable[[Stamp], None],
) -> Showing:
    table = recorder.table
    view = upkeep.view(DealerView.of(public_view(table, clocks)))
    books_closed = closed_books(table.shift) and not table.deal
    if books_closed and not recorder.halted and (head := recorder.head()):
        details = (*view.step.details, say("Journal head: {head}", head=head))
        view = replace(view, step=view.step._replace(details=details))
    if recorder.damage:
        anew = Task("new_journal", "choice", say("Open a new journal"), begin_anew, needs="floor")
        return with_keys(_damaged(view, recorder.damage), [anew])
    if recorder.halted:
        # The last state that reached the disk stays up, with nothing to press on it.
        remedy = say("Free some space or mend the card. Play goes on by itself, with no card lost")
        step = Step("halted", say("Stop: the disk is full or failing"), (remedy,))
        return with_keys(replace(view, step=step), [])
    if tool := toolbox.tool:
        floor = [freeze_key(table)._replace(where="floor")] if tool.allows_freeze else []
        # The office page needs these even while a tool is open.
        shown = replace(
            tool.view(view),
            backup=view.backup,
            clock_set_by=view.clock_set_by,
            floor_for=view.floor_for,
        )
        return with_keys(shown, [*tool.tasks(), *floor])
    step = view.step
    tasks = *upkeep.tasks(step), *toolbox.tasks(step), *staffing.tasks()
    return with_keys(replace(view, step=staffing.step(step)), [*keys(table, step), *tasks])


def _damaged(view: DealerView, damage: Damaged) -> DealerView:
    steps = (
        say("The damage is at entry {entry}", entry=damage.seq or "?"),
        say("The floor settles the pot by hand, and opens a new journal"),
        say("Then count and correct the stacks"),
    )
    return replace(view, step=Step("halted", say("Stop: the journal is damaged"), steps))
