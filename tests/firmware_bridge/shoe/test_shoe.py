"""Shoe trouble, through each real driver."""

import random

import pytest

from firmware_bridge.repair import POWER_OFF
from firmware_bridge.shoe.shoe import Shoe
from firmware_bridge.signals import Draw
from hw_sim.devices.shoe import SimCard
from tests.firmware_bridge.dealing import Dealing
from tests.firmware_bridge.readers.rigs import READERS


@pytest.fixture(params=READERS)
def kind(request):
    return request.param


@pytest.fixture(params=["pull", "mouth"])
def layout(request):
    return request.param


@pytest.fixture(params=[True, False], ids=["skipping", "every look"])
def table(request, kind, layout):
    return Dealing(kind, layout, skip=request.param)


def test_sixty_milliseconds_at_three_cards_a_second(table):
    chance = random.Random(5)
    for _ in range(52):
        table.shoe.gap = chance.uniform(0.24, 0.2533)
        table.shoe.pull(0.08)  # 60 ms of it in the field
    assert table.told() == list(range(52))
    assert table.troubles("reader") == table.troubles("sensor") == []


@pytest.mark.parametrize("options", [{"seconds": 0.9}, {"linger": 0.06}])
def test_slow_pulls_and_tags_that_linger(table, options):
    table.deal(8, **options)
    # A CR95HF may not have told this card from the next before it has left.
    overlap = "linger" in options and (table.sim.kind, table.shoe.layout) == ("cr95hf", "mouth")
    told = table.told()
    assert len(told) == 8
    assert all(t == n or (overlap and t in ("several", "unread")) for n, t in enumerate(told))


@pytest.mark.parametrize(
    ("mishap", "told"),
    [
        ("pull_unread", ["unread", 2]),
        ("pull_two", ["several", 3]),
        ("half_pull", ["unread", 1]),
        ("finger", ["unread", 1]),
        ("pull_missed", ["stray", 2]),
    ],
)
def test_a_mishap_is_told_and_shifts_nothing(table, mishap, told):
    table.deal(1)
    getattr(table.shoe, mishap)()
    table.deal(1)
    assert table.told() == [0, *told]


def test_two_at_once_are_never_taken_for_one(sample, kind, layout):
    for seed in sample(range(8), 2):
        table = Dealing(kind, layout, seed=seed)
        for _ in range(25):
            table.shoe.pull_two()
        assert table.told() == ["several"] * 25


def test_two_stuck_together_look_like_one(table):
    table.shoe.pull_stuck()
    table.deal(1)
    assert table.told() in ([0, 2], [1, 2])


def test_a_card_pushed_back_is_drawn_again(table):
    first, second = table.shoe.pull(), table.shoe.pull()
    table.shoe.push_back(second)
    table.shoe.push_back(first)
    table.deal(3)
    assert table.told() == [0, 1, "returned", "returned", 0, 1, 2]


def test_an_earlier_card_pushed_back_is_no_draw(table):
    first, _ = table.shoe.pull(), table.shoe.pull()
    table.shoe.push_back(first)
    assert table.told() == [0, 1, "unread"]


def test_a_dead_card_pushed_back_does_not_give_away_the_waiting_one(kind, layout):
    table = Dealing(kind, layout, dead={0})
    table.shoe.push_back(table.shoe.pull())
    assert table.told() == ["unread", "unread"]


def test_a_card_drawn_in_an_outage_and_pushed_back_gives_nothing_away(table):
    table.sim.inject("reader-dead")
    _, second = table.shoe.pull(), table.shoe.pull()
    table.sim.settle()
    table.sim.mend()
    table.sim.run(2)
    table.shoe.push_back(second)
    assert table.told() == ["unread"] * 3


@pytest.mark.parametrize("gap", [0.25, 1.0])
@pytest.mark.parametrize("dead", [{1}, {1, 2}, {0}])
def test_the_card_behind_a_dead_tag_is_not_taken_for_it(kind, layout, dead, gap):
    table = Dealing(kind, layout, dead=dead)
    table.shoe.gap = gap
    table.deal(7)
    unread = set(dead)
    # A reader that may have gone blind is restarted, and a quick dealer pulls two cards meanwhile.
    if gap < POWER_OFF and layout == "pull" and len(dead) == 2:
        unread |= {3, 4}
    if gap < POWER_OFF and layout == "mouth" and 1 in dead:
        unread |= {2, 3}
    assert table.told() == ["unread" if place in unread else place for place in range(7)]


def test_a_card_waved_past_is_a_stray_and_a_phone_is_nothing(table):
    table.shoe.wave(table.sim.cards("red")[0])
    table.shoe.wave(SimCard(None, "08a1b2c3", kind="phone"))
    table.deal(1)
    assert table.told() == ["stray", 0]


def test_a_flickering_tag_is_dealt_once_and_never_by_a_finger(kind):
    table = Dealing(kind, "mouth")
    table.sim.inject("flickering-tag")
    for place in range(25):
        table.sim.run(1 + place / 80)
        table.shoe.finger()
        table.deal(1)
    told = table.told()
    assert told[::2] == ["unread"] * 25
    assert all(card in (place, "unread") for place, card in enumerate(told[1::2]))
    assert told.count("unread") < 30


def test_a_reader_that_goes_blind_under_a_finger_is_found_out(kind):
    table = Dealing(kind, "mouth")
    table.sim.inject("reader-blind")
    table.shoe.finger()
    assert table.told() == [0, "stray"]


def test_chatter_is_one_draw_and_a_glitch_is_none(table):
    table.sim.inject("beam-chatter")
    table.deal(5)
    table.shoe.finger(0.005)
    assert table.told() == list(range(5))


def test_cards_past_a_dead_beam_are_strays_and_the_sensor_is_blind(table):
    table.sim.inject("beam-dead")
    table.deal(4)
    assert table.told() == ["stray"] * 4
    assert table.troubles("sensor") == ["blind"]
    table.sim.mend()
    table.deal(1)
    assert table.told()[4:] == [4]
    assert table.troubles("sensor") == ["blind", None]


def test_a_stuck_beam_is_reported_and_so_are_the_cards_that_pass_it(table):
    table.sim.inject("beam-stuck")
    table.sim.run(3.1)
    assert table.troubles("sensor") == ["stuck"]
    table.deal(2)
    assert table.told() == ["stray"] * 2
    assert table.sim.hardware.still_since is None
    table.sim.mend()
    table.sim.run(0.5)
    assert table.sim.hardware.still_since is not None
    table.deal(1)
    assert table.told()[2:] == [2]
    assert table.troubles("sensor") == ["stuck", None]


@pytest.mark.parametrize("pulled", [False, True])
def test_clearing_a_stuck_beam_is_no_draw(table, pulled):
    if pulled:
        table.shoe.pull(8)  # the card itself blocks the beam, and then comes out
    else:
        table.shoe.finger(4)
    assert table.told() == ["stray"] * pulled
    assert table.troubles("sensor") == ["stuck", None]
    table.deal(1)
    assert table.told()[-1] == int(pulled)


def test_a_dead_card_that_passed_a_stuck_beam_gives_nothing_away_when_pushed_back(kind, layout):
    table = Dealing(kind, layout, dead={0})
    table.shoe.push_back(table.shoe.pull(8))
    assert [told for told in table.told() if told != "stray"] == ["unread"]


@pytest.mark.parametrize("through_beam", [False, True])
def test_after_loading_the_same_cards_are_dealt_again(table, through_beam):
    table.deal(3)
    table.shoe.load(table.cards[2::-1] + table.cards[3:], through_beam=through_beam)
    table.sim.run(0.6)
    table.sim.hardware.reload()
    table.signals.clear()
    table.deal(4)
    assert table.told() == [2, 1, 0, 3]


def test_the_shoe_is_not_still_until_the_draw_is_decided(table):
    sim = table.sim
    before = sim.hardware.still_since
    table.shoe.pull()
    while not table.signals:
        sim.run(0.005)
        assert table.signals or sim.hardware.still_since in (None, before)
        before = sim.hardware.still_since
    assert sim.hardware.still_since == table.signals[0].at


@pytest.mark.parametrize(
    ("looks", "draw"),
    [
        ([["As"], ["As"], []], Draw(1.1, "As")),
        ([["As"], [], []], Draw(1.1, None, "unread")),
        ([["As"], ["As"], ["Ah"]], Draw(1.1, None, "several")),
    ],
)
def test_so_many_looks_must_agree(looks, draw):
    shoe = Shoe("pull", 0, agree=2)
    shoe.see(0.9, 0.91, [])
    shoe.sample(1, True)
    for n, faces in enumerate(looks):
        shoe.see(1.02 + n / 40, 1.03 + n / 40, faces)
    assert shoe.sample(1.1, False) + shoe.sample(1.115, False) == []
    assert shoe.see(1.11, 1.12, []) + shoe.see(1.4, 1.41, []) == [draw]


def test_a_draw_does_not_wait_for_ever_on_a_reader_that_hangs():
    shoe = Shoe("pull", 0)
    shoe.see(0.9, 0.91, [])
    for now, broken in (1, True), (1.1, False), (1.2, False):
        assert shoe.sample(now, broken) == []
    assert shoe.sample(3, False) == [Draw(1.1, None, "unread")]


def test_any_run_of_mishaps_gives_one_draw_a_passage_and_no_wrong_card(sample, kind, layout):
    for seed in sample(range(12), 4):
        chance = random.Random(seed)
        table = Dealing(kind, layout, dead=chance.sample(range(1, 30), 3), seed=seed)
        table.sim.inject(chance.choice(["flickering-tag", "beam-chatter", "stale-reply"]))
        shoe, passed, last = table.shoe, [], None
        moves = ["pull"] * 4 + ["pull_unread", "half_pull", "finger", "push_back", "pull_missed"]
        for move in chance.choices(moves, k=30):
            if move != "push_back":
                last = getattr(shoe, move)()
            elif last:
                last = shoe.push_back(last)
            else:
                continue
            if move == "pull_missed":
                last = None
            else:
                passed.append(last and last.tag)
            table.sim.run(shoe.busy_until - table.sim.clock.now() + chance.choice([0, 0.3, 1.5]))
        table.told()
        draws = [signal.identity for signal in table.signals if isinstance(signal, Draw)]
        assert all(drawn in (None, tag) for drawn, tag in zip(draws, passed, strict=True))
        assert any(draws)
