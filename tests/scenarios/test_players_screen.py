"""What the players' screen says, and what it keeps to itself."""

import json

import pytest

from firmware_bridge.faces import FACES
from tests.scenarios.dealing import STACKS, betting_on, finish, quick_hand, to_payout, to_showdown
from tests.scenarios.test_tournament import SUNDAY, enter, fold_round


def says(table):
    view = table.players_screen
    return [view["says"], *view["details"]]


def faces(table):
    text = json.dumps(table.players_screen, ensure_ascii=False)
    return [face for face in FACES if f'"{face}"' in text] + [s for s in "♣♦♥♠" if s in text]


def test_it_follows_a_hand_and_shows_no_card_or_stack_before_the_payout(table):
    table.seat({1: 317, 2: 317, 3: 317})
    assert says(table) == ["Open seats: 4, 5, 6, 7 and 8"]
    table.start({1: "Ks Kd Kh", 2: "As 2d 3h", 3: "Qh Qd 8s"})
    assert says(table) == ["Dealing"]
    table.deal()
    assert says(table) == ["Seat 2 brings in $2"]
    table.play("2 brings in, 3 completes")
    table.press("clock")
    table.wait(10)
    view = table.players_screen
    assert (view["says"], view["turn"], view["countdown"]) == ("Seat 1: $4 to call", 1, 20)
    assert (view["pot_text"], [seat["bet"] for seat in view["seats"][:3]]) == (
        "$3",
        [None, 200, 400],
    )
    assert "31" not in json.dumps(view) and faces(table) == []


def test_a_showdown_gives_the_five_cards_of_each_half_until_the_next_deal(table):
    betting_on(table, 7)
    assert says(table) == ["Seat 1: check or bet", "Bets of $8"]
    to_showdown(table)
    table.play("1 shows, 2 shows")
    assert (says(table), faces(table)) == (["Seat 3: show or muck"], [])
    to_payout(table)
    wins = [
        (w["seat"], w["half"], " ".join(w["cards"]), w["amount"])
        for w in table.players_screen["wins"]
    ]
    assert wins == [(1, "High", "Ks Kh Kd 9d 9c", 500), (2, "Low", "7d 4c 3h 2d As", 400)]
    table.press("pay")
    assert len(faces(table)) == 10
    table.start()
    assert faces(table) == []


def test_a_hand_that_is_won_by_folds_shows_no_card(table):
    table.seat(STACKS)
    quick_hand(table)
    assert [(win["seat"], win["cards"]) for win in table.players_screen["wins"]] == [(2, [])]


def test_an_alarm_and_a_ruling_are_not_passed_on(table):
    betting_on(table, 4)
    table.draw()
    assert table.screen.alarms
    shown = json.dumps(table.players_screen, ensure_ascii=False)
    assert not any(alarm in shown for alarm in table.screen.alarms)
    table.press("fouled_deck")
    assert (says(table), table.players_screen["turn"]) == (["The floor is called"], None)


@pytest.mark.parametrize("in_mid_hand", [False, True])
def test_no_tool_or_menu_changes_it(table, in_mid_hand):
    betting_on(table, 3)
    finish(table)
    if in_mid_hand:
        table.start()
        table.deal()
        table.press("freeze")
    before = table.players_screen
    for key in "recall", "hidden", "timeline":
        table.press(key)
        assert table.players_screen == before
    assert table.screen.view["banner"]


@pytest.mark.table(games=[{"name": "Cards", "cards_only": True}])
def test_with_cards_only_it_leaves_out_what_is_not_kept(table):
    table.seat([1, 2, 3])
    table.start({1: "Ks Kd Kh", 2: "As 2d 3h", 3: "Qh Qd 8s"})
    table.deal()
    view = table.players_screen
    assert (view["says"], view["pot"], view["pot_text"]) == ("Seat 2 brings in $2", None, "")
    for key in "fold_1", "fold_3":
        table.press(key)
    assert [(win["seat"], win["amount"]) for win in table.players_screen["wins"]] == [(2, None)]


@pytest.mark.table(games=[SUNDAY | {"game": "razz"}])
def test_a_tournament_has_its_clock_the_next_level_and_the_players_left(table):
    enter(table)
    table.start()
    table.wait(30)
    view = table.players_screen
    assert (view["level"]["text"], view["players_left"]) == ("Level 1", 3)
    assert view["level"]["seconds"] == table.screen.level["seconds"] <= 90
    assert (view["next_level"], view["seats"][0]["stack_text"]) == ("200 / 400, ante 50", "975")
    table.wait(100)
    assert table.players_screen["next_level"] == "Break, then 400 / 800, ante 100"


@pytest.mark.table(games=[SUNDAY])
def test_a_tournament_that_is_over_says_so_whoever_is_signed_in(table):
    enter(table)
    fold_round(table)
    for key in "end_tournament", "sign_out":
        table.press(key)
    assert says(table) == ["The tournament is over"]


def test_an_amended_award_and_a_closed_table_are_not_shown_as_they_were(table):
    betting_on(table, 3)
    finish(table)
    table.press("amend", seat=1, other=3, amount=5)
    assert table.players_screen["wins"] == []
    table.press("close")
    assert not any(seat["open"] for seat in table.players_screen["seats"])
