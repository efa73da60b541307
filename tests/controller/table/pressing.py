"""A table with no devices, journal or clock."""

from controller.runtime.keys import with_keys
from controller.table.commands.base import Stamp
from controller.table.dealer_view import DealerView
from controller.table.decide import Press
from controller.table.procedure import keys
from controller.table.public import public_view


def showing(table):
    view = DealerView.of(public_view(table))
    return with_keys(view, keys(table, view.step))


def press(table, name, /, by="Dealer", **answers):
    key = showing(table).keys[name]
    return Press(key, answers, Stamp(0, key.needs and by, "why"))
