"""Seven or eight players can run the deck short."""

from tests.scenarios.dealing import call_round, to_payout


def play(table, players, until=7, folds_on_fifth=0):
    """Returns the burn cards."""
    table.seat(dict.fromkeys(range(1, players + 1), 100))
    table.start()
    burns = []
    for street in range(3, until):
        burns += table.draw() if street > 3 else []
        table.deal()
        if street == 5 and folds_on_fifth:
            for key in "bet", *["fold"] * folds_on_fifth:
                table.press(key)
        call_round(table)
    assert table.screen.stub == len(table.stub)
    return burns


def pays_every_chip(table, players):
    to_payout(table, felt={})
    table.press("pay")
    assert sum(table.screen.stacks.values()) == 100 * players


def test_a_stub_of_two_more_than_the_hands_is_dealt_as_usual(table):
    play(table, 7, folds_on_fifth=1)
    assert (table.screen.stub, table.screen.says) == (8, "Burn")
    table.deal()
    assert len(table.stub) == 1
    pays_every_chip(table, 7)


def test_the_burns_are_shuffled_in_and_pass_the_shoe_again_as_no_duplicates(table):
    burns = play(table, 7)
    assert table.screen.says == "Reshuffle the stub"
    assert "Take the 3 burn cards" in table.screen.details
    table.reshuffle(burns, top=["??", *burns])
    table.press("next")
    assert (table.screen.stub, table.screen.says) == (10, "Burn")
    table.deal()
    assert not table.screen.alarms
    assert not table.seen & set(burns)
    to_payout(table, felt={})
    assert [table.screen.cards[seat].split()[6] for seat in (1, 2, 3)] == burns


def test_eight_hands_share_a_common_card_after_a_reshuffle(table):
    burns = play(table, 8)
    table.reshuffle(burns)
    table.press("next")
    [burn] = table.draw()
    assert table.screen.says == "Common card, face up"
    [common] = table.draw()
    assert (table.screen.common, table.screen.proof) == ("??", True)
    table.press("key_card", card=common)
    assert table.screen.common == common
    pays_every_chip(table, 8)
    assert burn not in table.seen


def test_with_three_in_the_stub_the_common_card_needs_no_reshuffle_and_plays_for_all(table):
    table.seat(dict.fromkeys(range(1, 9), 100))
    others = dict.fromkeys(range(2, 7), "?? ?? ?? ?? ?? ??") | dict.fromkeys((7, 8), "?? " * 5)
    table.start({1: "As Ks Qs Qh Qd Js Ts"} | others)
    for _ in range(2):
        table.deal()
        call_round(table)
    table.deal()
    while table.screen.kind == "act":
        table.press("fold" if table.screen.seat > 6 else "call")
    table.deal()
    call_round(table)
    assert (table.screen.stub, table.screen.says) == (3, "Burn")
    table.deal()
    assert table.screen.common == "Ts"
    to_payout(table, felt={})
    high = table.screen.view["pots"][0]["shares"][0]
    assert (high["seat"], high["hand"]) == (1, "Royal flush")


def test_a_card_set_aside_can_leave_sixth_street_short(table):
    burns = play(table, 8, until=5)
    burns += table.draw(2)[:1]
    table.press("boxed", draw=1)
    table.press("next")
    table.deal()
    call_round(table)
    assert "Take the 2 burn cards" in table.screen.details
    table.reshuffle(burns)
    table.press("next")
    table.deal(confirm=False)
    assert table.screen.proof
    assert table.screen.stub == len(table.stub) == 2
