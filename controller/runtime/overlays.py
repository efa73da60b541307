"""What the runtime adds to the table's view, since the table knows no disk and no errand."""

from controller.journal.store import Damaged
from controller.rules.words import say
from controller.runtime.decks import Decks
from controller.runtime.errands import errand_offers
from controller.runtime.recorder import Recorder
from controller.table.view import Offer, Step, View


def between_hands(view: View, recorder: Recorder, decks: Decks) -> View:
    offers = tuple(errand_offers(recorder, decks))
    view = view._replace(menus={**view.menus, "table": (*view.menus["table"], *offers)})
    if view.step.kind == "verify_deck" and not decks.names:
        enrol = next(offer for offer in offers if offer.key == "enrol")
        return view._replace(keys={**view.keys, "next": enrol})
    if view.step.kind == "closed" and (head := recorder.head()):
        details = (*view.step.details, say("Journal head: {head}", head=head))
        return view._replace(step=view.step._replace(details=details))
    return view


def halted(view: View, damage: Damaged | None) -> View:
    """The last state that reached the disk stays up, with nothing to press on it."""
    if damage is None:
        remedy = say("Free some space or mend the card. Play goes on by itself, with no card lost")
        step = Step("halted", say("Stop: the disk is full or failing"), (remedy,))
        return view._replace(step=step, keys={}, choices=(), menus={})
    steps = (
        say("The damage is at entry {entry}", entry=damage.seq or "?"),
        say("The floor settles the pot by hand, and opens a new journal"),
        say("Then count and correct the stacks"),
    )
    anew = Offer("new_journal", say("Open a new journal"), needs="floor")
    step = Step("halted", say("Stop: the journal is damaged"), steps)
    return view._replace(step=step, keys={}, choices=(anew,), menus={})
