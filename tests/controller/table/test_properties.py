"""Whatever is pressed or drawn, in whatever order."""

import ast
import re
from collections import Counter
from dataclasses import fields
from pathlib import Path

import pytest

import controller
from controller.display.wire import view_bytes
from controller.rules.betting import Betting
from controller.rules.hand import Hand
from controller.rules.moves import Move
from controller.table import facts
from controller.table.evolve import restore
from controller.table.felt import Evidence, Felt
from controller.table.phase import OutOfPhase
from controller.table.records import Shift
from controller.table.state import Deal, Table
from hw_sim.rig import offers
from tests.controller.table.monkey import Monkey
from tests.controller.table.pressing import showing

RUNS = [
    pytest.param(seed, madness, marks=[pytest.mark.long] * (seed > 1))
    for seed in range(8)
    for madness in (0.05, 0.3)
]


def chips_on_table(table):
    stacks = {seat: player.stack for seat, player in table.shift.players.items()}
    if deal := table.deal:
        for seat, stack in deal.betting.stacks.items():
            stacks[seat] = stack + deal.betting.paid[seat] + deal.out_of_play.get(seat, 0)
            assert stack >= 0
    assert all(stack >= 0 for stack in stacks.values())
    return sum(stacks.values()) + sum(player.bought for player in table.shift.players.values())


def check_that_each_read_shown_was_proved(monkey):
    """From the facts alone, and from the card that the monkey keyed."""
    shown = [fact for fact in monkey.decided if isinstance(fact, facts.CardShown)]
    if not shown or not monkey.table.deal:
        return
    began = max(n for n, fact in enumerate(monkey.journal) if isinstance(fact, facts.HandBegan))
    hand = monkey.journal[began:]
    keyed = {(f.place, f.face) for f in hand if isinstance(f, facts.CardKeyed)}
    proved = {place for f in hand if isinstance(f, facts.StreetProved) for place in f.places}
    for fact in shown:
        if (fact.place, fact.face) in keyed:
            continue
        assert fact.place in proved and fact.place.slot != 6, "a read was shown with no proof"
        given_up = (facts.Mucked, facts.Killed)
        for other in hand if fact.place.facing == "down" else ():
            folded = isinstance(other, facts.Acted) and other.action == "fold"
            assert not ((folded or isinstance(other, given_up)) and other.seat == fact.place.seat)
    if any(isinstance(fact, facts.StreetProved | facts.Tabled) for fact in monkey.decided):
        tapped = monkey.command.answers["card"]
        on_screen = {face.face for face in monkey.table.deal.felt.faces.values()}
        assert tapped in on_screen, "reads were shown, and the keyed card is none of them"


def check(monkey):
    table, view = monkey.table, monkey.view
    assert chips_on_table(table) == table.shift.books.expected()
    assert {offer.key for offer in offers(view)} == set(showing(table).keys), (
        "a key is out of reach"
    )
    check_that_each_read_shown_was_proved(monkey)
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
        assert max(Counter(deal.evidence.missed_proofs).values(), default=0) <= 2
        assert max(Counter(deal.evidence.missed_hands).values(), default=0) <= 3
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


def everything_in(thing):
    """A copy of each value that can be reached from a table, its reads and undo points too."""
    if isinstance(thing, dict):
        return [(key, everything_in(value)) for key, value in thing.items()]
    if isinstance(thing, list | tuple):
        return [everything_in(each) for each in thing]
    if isinstance(thing, set):
        return frozenset(thing)
    if isinstance(thing, Table | Shift | Deal | Felt | Evidence | Move):
        return [everything_in(getattr(thing, field.name)) for field in fields(thing)]
    if isinstance(thing, Hand | Betting):
        return everything_in(vars(thing))
    assert thing.__hash__ or thing.__dataclass_params__.frozen, f"a {type(thing)} can change"
    return thing


def test_a_command_never_changes_the_state_before_it(sample):
    for seed in range(4):
        monkey, checked = Monkey(seed, 0.3), set(sample(range(300), 25))
        for step in range(300):
            before, then = monkey.table, step in checked and everything_in(monkey.table)
            monkey.step()
            assert not then or everything_in(before) == then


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


LOOK_UPS = "read_of", "held_seventh"
WITH_A_READ = "CardDrawn", "HoleCardMissed"  # in each it is the second field


def looks_at_a_read(source):
    nodes = list(ast.walk(ast.parse(source)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}  # as a file's read() is
    for node in nodes:
        match node:
            case ast.Attribute(attr="read" | "reads") if node not in called:
                return True
            case ast.Attribute(attr=name) | ast.Name(id=name) if name in LOOK_UPS:
                return True
            case ast.MatchClass(kind, fields, names) if ast.unparse(kind).endswith(WITH_A_READ):
                if len(fields) > 1 or "read" in names:
                    return True
            case ast.Call(ast.Name("getattr"), [_, ast.Constant("read" | "reads"), *_]):
                return True
    return False


def test_only_the_proof_looks_at_a_read():
    folder = Path(controller.__file__).parent
    looking = {
        path.relative_to(folder).as_posix()
        for room in ("table", "runtime", "display")
        for path in (folder / room).rglob("*.py")
        if looks_at_a_read(path.read_bytes())
    }
    assert looking == {"table/proof.py", "table/reads.py"}


@pytest.mark.parametrize(
    "source",
    [
        "face = fact.read",
        "face = table.reads[1]",
        "face = reads.read_of(table, 1)",
        "face = getattr(fact, 'read')",
        "match fact:\n case facts.CardDrawn(card, face): pass",
        "match fact:\n case facts.HoleCardMissed(read=face): pass",
    ],
)
def test_each_way_to_a_read_is_noticed(source):
    assert looks_at_a_read(source)


def test_only_the_proof_says_what_is_trusted():
    trust = (
        "Anomaly|Street(Proved|Doubted|Closed)|HandsDoubted|Card(Shown|Keyed|Questioned|Checked)"
        "|CardSighted|SightingsDoubted"
    )
    yields = re.compile(rf"(?<!case )facts\.({trust}|FaceWithdrawn)\w*\(")
    files = (Path(controller.__file__).parent / "table").rglob("*.py")
    deciding = {f.name for f in files if f.parent.name != "evolve" and yields.search(f.read_text())}
    assert deciding == {"proof.py"}
