"""Whatever is pressed or drawn, in whatever order."""

from typing import get_args

import pytest
from controller.table.events import Event
from controller.table.fold import apply

from controller.display.wire import view_bytes
from controller.table.procedure import keys
from controller.table.public import public_view
from controller.table.records import Cash, Reopened, Shift
from controller.table.state import Table
from hw_sim.rig import offers
from tests.controller.table.monkey import Monkey

RUNS = [(seed, madness) for seed in range(8) for madness in (0.05, 0.3)]


def chips_on_table(table):
    stacks = {seat: player.stack for seat, player in table.shift.players.items()}
    if deal := table.deal:
        for seat, stack in deal.betting.stacks.items():
            assert stack >= 0
            stacks[seat] = stack + deal.betting.paid[seat] + deal.withdrawn.get(seat, 0)
    return sum(stacks.values())


def check(monkey):
    table, view = monkey.table, monkey.view
    assert chips_on_table(table) == table.shift.books.expected()
    offered = {offer.key for offer in offers(view)}
    assert offered == {key.name for key in keys(table, view.step)}, "a key is out of reach"
    if deal := table.deal:
        shown = list(deal.public().values())
        assert len(shown) == len(set(shown)), "a card is in two places"
        for place, card in deal.felt.cards.items():
            if card.secret and place.seat not in deal.hand.tabled and not card.keyed:
                assert place not in deal.public(), "a card that was once face down is shown"
    if view.step.kind == "payout":
        paid = sum(share.amount for pot in view.pots for share in pot.shares)
        assert paid + view.rake == sum(deal.betting.paid.values())
        assert all(len(share.cards) in (0, 5, 10) for pot in view.pots for share in pot.shares)


@pytest.mark.parametrize(("seed", "madness"), RUNS)
def test_chips_are_conserved_and_no_card_is_doubled_or_leaked(seed, madness):
    monkey = Monkey(seed, madness)
    for _ in range(500):
        monkey.step()
        check(monkey)
    assert view_bytes(monkey.view)


@pytest.mark.parametrize(("seed", "madness"), RUNS)
def test_from_any_state_the_steps_alone_finish_the_hand(seed, madness):
    monkey = Monkey(seed, madness)
    for _ in range(5):
        monkey.madness = madness
        for _ in range(40):
            monkey.step()
        monkey.madness = 0
        for _ in range(1500):
            if monkey.table.deal is None:
                break
            monkey.step()
        assert monkey.table.deal is None, monkey.view.step


@pytest.mark.parametrize("seed", range(8))
def test_the_last_checkpoint_and_the_events_since_give_the_same_view(seed):
    monkey = Monkey(seed, 0.15)
    for _ in range(8):
        for _ in range(50):
            monkey.step()
        monkey.do(monkey.started)
        journal = monkey.journal
        standing = []
        for index, item in enumerate(journal):
            if isinstance(item, Shift):
                standing.append(index)
            elif isinstance(item, Reopened):
                standing = [i for i in standing if journal[i].hands < item.number]
        start = standing[-1] if standing else 0
        table = Table(journal[start] if standing else Shift(monkey.started.terms))
        for item in journal[start:]:
            if isinstance(item, get_args(Event)):
                table = apply(table, item)
        assert public_view(table) == monkey.view


@pytest.mark.parametrize("seed", range(4))
def test_an_event_never_changes_the_state_before_it(seed):
    monkey = Monkey(seed, 0.3)
    for _ in range(300):
        before, view = monkey.table, monkey.view
        monkey.step()
        assert public_view(before) == view


@pytest.mark.parametrize("seed", range(4))
def test_the_cash_records_add_up_to_the_books(seed):
    monkey = Monkey(seed, 0.3)
    for _ in range(400):
        monkey.step()
    shifts = [
        item.closed.books for item in monkey.journal if isinstance(item, Shift) and item.closed
    ]
    books = [*shifts, monkey.table.shift.books]
    for kind in "buy_in", "cash_out", "correction", "time_charge":
        cash = sum(
            item.amount for item in monkey.journal if isinstance(item, Cash) and item.kind == kind
        )
        assert cash == sum(getattr(each, kind + "s") for each in books)
