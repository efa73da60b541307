from decimal import Decimal
from random import Random

import pytest

from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES
from firmware_bridge.lamps.seats import Lamp
from hw_sim.kit import lamps
from hw_sim.kit.stacking import dealing_order, stacked

pytestmark = pytest.mark.table(stakes={"chip": 0.05, "ante": 0.5})


def test_hands_are_stacked_in_the_order_of_dealing_with_burns():
    order = dealing_order({5: "2c 3c 4c 5c 6c", 2: "10H, jh, Q♥ Kh"})
    assert " ".join(order) == "Th 2c Jh 3c Qh 4c ?? Kh 5c ?? 6c"


def test_a_stacked_deck_is_whole_and_follows_its_seed():
    one, same, other = (stacked("As ?? Kd", FACES, Random(seed)) for seed in (1, 1, 2))
    assert sorted(one) == sorted(FACES)
    assert (one[0], one[2]) == ("As", "Kd")
    assert one == same != other


@pytest.mark.parametrize(
    ("top", "why"), [("As as", "twice"), ("1s", "not a card"), ("?? " * 53, "not so many")]
)
def test_an_impossible_stack_is_refused(top, why):
    with pytest.raises(BadInput, match=why):
        stacked(top, FACES, Random(0))


@pytest.mark.parametrize("lamp", Lamp)
def test_each_rhythm_is_told_from_any_moment_of_the_bar(lamp):
    for start in range(24):
        levels = [lamp.value[(start + n) // 4 % 6] for n in range(lamps.GLANCES)]
        assert lamps.rhythm(levels) == lamp.name.lower()


@pytest.mark.table(stakes={"ante": 0.1})
def test_a_tests_settings_overrule_its_modules_and_amounts_stay_exact(table):
    table.seat({1: 10.15, 2: Decimal("20.05")})
    table.start()
    assert table.screen.stacks == {1: Decimal("10.05"), 2: Decimal("19.95")}


def test_the_kits_own_checks_can_fail(table):
    table.seat({1: 100, 2: 100})
    table.start({1: "?? ?? 2c", 2: "?? ?? Ah"})
    table.deal()
    with pytest.raises(AssertionError, match="Seat 1 brings in"):
        table.play("2 brings in")
    with pytest.raises(AssertionError, match=r"the key reads Bring in \$2"):
        table.play("1 checks")
    with pytest.raises(AssertionError, match="accepted call"):
        table.refused("call")
    with pytest.raises(AssertionError, match="Still, after 1 s"):
        table.until(lambda screen: screen.kind == "payout", 1)
    with pytest.raises(AssertionError, match="its answers are seat, amount"):
        table.press("top_up", seat=1)
    table.cut_power()
    with pytest.raises(AssertionError, match="dark"):
        table.press("call")


@pytest.mark.table(decks={"verify": True})
def test_a_card_that_is_named_only_in_a_text_counts_as_seen(table):
    table.seat({})
    table.stack(["??"] * 51 + ["Th"])
    table.draw(51)
    assert table.screen.faces == {"Th"}


@pytest.mark.parametrize(
    ("deed", "name", "remedy"),
    [
        ("inject", "reader-ded", "reader-dead"),
        ("mishap", "thumb", "finger"),
        ("push", "check", "call"),
        ("play", "1 limps", "calls"),
    ],
)
def test_an_unknown_name_is_answered_with_the_known_ones(table, deed, name, remedy):
    with pytest.raises(BadInput, match=remedy):
        getattr(table, deed)(name)
