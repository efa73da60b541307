"""Whatever is pressed or drawn, in whatever order."""

import ast
from pathlib import Path

import pytest

import controller
from controller.display.wire import view_bytes
from controller.table import facts
from controller.table.evolve import restore
from controller.table.phase import OutOfPhase
from hw_sim.rig import offers
from tests.controller.table.monkey import Monkey
from tests.controller.table.pressing import showing

RUNS = [(seed, madness) for seed in range(8) for madness in (0.05, 0.3)]


def chips_on_table(table):
    stacks = {seat: player.stack for seat, player in table.shift.players.items()}
    if deal := table.deal:
        for seat, stack in deal.betting.stacks.items():
            stacks[seat] = stack + deal.betting.paid[seat] + deal.out_of_play.get(seat, 0)
            assert stack >= 0
    assert all(stack >= 0 for stack in stacks.values())
    return sum(stacks.values()) + sum(player.bought for player in table.shift.players.values())


def check_no_read_has_moved_into_view(monkey):
    """From the facts alone: without a match, a read is shown only where it was first laid."""
    shown = [fact for fact in monkey.decided if isinstance(fact, facts.CardShown)]
    if not shown or not monkey.table.deal:
        return
    began = max(n for n, fact in enumerate(monkey.journal) if isinstance(fact, facts.HandBegan))
    hand = monkey.journal[began:]
    for fact in shown:
        card = monkey.table.deal.felt.lies[fact.place]
        given_up = (facts.Mucked, facts.Killed)
        for other in hand if fact.place.facing == "down" else ():
            folded = isinstance(other, facts.Acted) and other.action == "fold"
            assert not ((folded or isinstance(other, given_up)) and other.seat == fact.place.seat)
        first = next(f.place for f in hand if isinstance(f, facts.CardLaid) and f.card == card)
        matched = any(
            isinstance(f, facts.StreetProved) and (f.street, f.by) == (fact.place.street, "match")
            for f in hand
        )
        assert first == fact.place or matched, "a read was moved into view"


def check(monkey):
    table, view = monkey.table, monkey.view
    assert chips_on_table(table) == table.shift.books.expected()
    assert {offer.key for offer in offers(view)} == set(showing(table).keys), (
        "a key is out of reach"
    )
    check_no_read_has_moved_into_view(monkey)
    if not table.shift.tournament:
        assert all(seat.stack % table.smallest_chip == 0 for seat in view.seats)
    if deal := table.deal:
        assert all(chips % deal.terms.stakes.chip == 0 for chips in deal.betting.paid.values())
        assert all(chips % deal.terms.stakes.chip == 0 for chips in deal.betting.stacks.values())
        assert not deal.terms.level or not any(
            deal.terms.stakes.small_change(n) for n in deal.opening.values()
        )
        shown = list(deal.public().values())
        assert len(shown) == len(set(shown)), "a card is in two places"
        compared = [s.street for s in deal.evidence.signs if s.sign == "compared"]
        assert len(compared) == len(set(compared)), "a street was compared twice"
    if view.step.kind == "payout":
        paid = sum(share.amount for pot in view.pots for share in pot.shares)
        assert paid + view.rake + view.drop == sum(deal.betting.paid.values())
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
def test_the_last_checkpoint_and_the_facts_since_give_the_same_view(seed):
    monkey = Monkey(seed, 0.15)
    for _ in range(8):
        for _ in range(50):
            monkey.step()
        monkey.do(monkey.start)
        journal, standing = monkey.journal, [0]
        for index, fact in enumerate(journal):
            if isinstance(fact, facts.Checkpoint):
                standing.append(index)
            elif isinstance(fact, facts.HandReopened):
                standing[1:] = [n for n in standing[1:] if journal[n].shift.hands < fact.hand]
        table = restore(journal[standing[-1] :], monkey.start.terms)
        assert showing(table).view == monkey.view


@pytest.mark.parametrize("seed", range(4))
def test_a_command_never_changes_the_state_before_it(seed):
    monkey = Monkey(seed, 0.3)
    for _ in range(300):
        before, view = monkey.table, monkey.view
        monkey.step()
        assert showing(before).view == view


@pytest.mark.parametrize("seed", range(4))
def test_the_cash_entries_that_stand_add_up_to_the_books(seed):
    monkey = Monkey(seed, 0.3)
    for _ in range(400):
        monkey.step()
    journal = monkey.journal
    closings = facts.ShiftClosed, facts.TableCleared
    closed = [fact.closing.books for fact in journal if isinstance(fact, closings)]
    entered = [fact for fact in journal if isinstance(fact, facts.Cash)]
    undone = [cash for fact in journal if isinstance(fact, facts.Undone) for cash in fact.cash]
    for kind in "buy_in", "cash_out", "correction", "time_charge", "race":
        total = sum(cash.amount for cash in entered if cash.kind == kind)
        total -= sum(cash.amount for cash in undone if cash.kind == kind)
        books = [*closed, monkey.table.shift.books]
        assert total == sum(getattr(each, kind + "s") for each in books)


def test_a_fact_that_skips_a_phase_is_refused():
    monkey = Monkey(0, 0)
    while not monkey.table.deal:
        monkey.step()
    with pytest.raises(OutOfPhase):
        restore([*monkey.journal, facts.BettingOpened(3, 1)], monkey.start.terms)


def test_only_the_proof_looks_at_a_read():
    folder = Path(controller.__file__).parent
    looking = {
        path.relative_to(folder).as_posix()
        for room in ("table", "runtime", "display")
        for path in (folder / room).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and node.attr == "read" and "card" in ast.unparse(node)
    }
    assert looking == {"table/proof.py"}
