"""A hand with trouble in it, as recall and the report tell it afterwards."""

import json
import re
from dataclasses import replace

import pytest

from controller.journal.audit import snapshot
from controller.rules.words import English
from hw_sim.rig import TERMS, Refused, Rig
from hw_sim.shift.soak import Soak
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import fixture

# Seat 1 has Ks Kd, seat 2 As 2d, and seat 3 Qh Qd. Then come the doors, and fourth street.
CARDS = ["Ks", "As", "Qh", "Kd", "2d", "Qd", "Kh", "3h", "8s", "7c", "9c", "4c", "5c"]
HIDDEN = {*CARDS[:6], "7c"}


def third_street(rig):
    deck = {card.face: card for card in rig.cards()}
    rig.load([*map(deck.pop, CARDS), *deck.values()])
    rig.key("start")
    for _ in range(9):
        rig.pull()
    rig.key("key_card", card="8s")


@pytest.fixture
def rig(data):
    """The first hand is troubled, and is amended in the middle of the second."""
    with Rig(terms=replace(TERMS, verify_decks=False), data=data) as rig:
        rig.key("sign_in", language="en")
        for seat, name in (1, "Al"), (2, "Bo"), (3, "Cy"):
            rig.key("sit", seat=seat, amount=10_000, name=name)
        rig.key("recount", seat=2, amount=9_700)
        rig.key("recount", seat=3, amount=9_000)
        rig.key("undo")
        third_street(rig)
        for key in "call", "bet", "undo", "call":
            rig.key(key)
        rig.key("floor_for_dispute")
        rig.key("correct_card", wrong="Kh", card="Jh")
        rig.key("clear_dispute")
        rig.pull()
        rig.key("one_too_many")
        rig.key("done")
        rig.key("kill", seat=3)
        rig.wait(60)
        rig.key("fold")
        rig.key("pay")
        rig.wait(120)
        third_street(rig)
        rig.key("amend", seat=2, other=1, amount=300)
        yield rig


def printed(data, *words):
    out = doorcard("journal", *words, "--json", "--data", data).out
    return [json.loads(line) for line in out.splitlines()]


def test_the_timeline_has_each_card_action_alarm_undo_and_ruling(rig, data):
    *_, result = printed(data, "recall", 1)
    told = [("! " if line["trouble"] else "") + line["text"] for line in result["timeline"]]
    assert told[:3] == ["Hand 1 begins", "Card 1. Seat 1: down card", "Card 2. Seat 2: down card"]
    assert told[9:] == [
        "Card 9. Seat 3: up card",
        "Seat 3: up card is keyed as 8s",
        "Seat 1: up card is Kh",
        "Seat 2: up card is 3h",
        "Seat 2 brings in $2",
        "Seat 3 completes to $4",
        "! Undo",
        "Taken back: Complete to $4",
        "Seat 3 calls $2",
        "The floor is called: A dispute",
        "! Correct a card, by Floor: Simulated",
        "Seat 1: up card is corrected from Kh to Jh",
        "The dispute is settled",
        "! Alarm: A card was drawn when none was due",
        "Card 10 is drawn, and held",
        "! Reported: One card too many",
        "Card 10. Burn",
        "Fourth street is in doubt, and its cards are keyed",
        "Ruling: The extra card is the next burn: burn no other",
        "! Kill a hand, by Floor: Simulated",
        "Seat 3's hand is dead",
        "Seat 1 folds",
        "Seat 2 is paid $7",
        "! Amend the last hand's award, by Floor: Simulated",
        "In hand 1, $3 goes from seat 2 to seat 1",
    ]
    times = [line["at"] for line in result["timeline"]]
    assert times == sorted(times)
    assert (times[0], times[-3]) == (result["began"], result["ended"])
    assert times[-5] < times[-4] and times[-3] < times[-2]
    text = doorcard("journal", "recall", 1, "--data", data).out
    assert f"! {times[-1][11:19]}  Amend the last hand's award" in text


def test_the_report_says_what_each_ruling_did_and_lists_corrections(rig, data, tmp_path):
    rows = printed(data, "report")
    assert [(row["what"], row["effect"]) for row in rows if row["section"] == "rulings"] == [
        ("Correct a card", "Seat 1: up card is corrected from Kh to Jh"),
        ("Kill a hand", "Seat 3's hand is dead"),
        ("Amend the last hand's award", "In hand 1, $3 goes from seat 2 to seat 1"),
    ]
    corrections = [row for row in rows if row["section"] == "corrections"]
    assert [(row["dealer"], row["seat"], row["player"], row["amount"]) for row in corrections] == [
        ("Dealer 1", 2, "Bo", -3),
        ("Dealer 1", 3, "Cy", -10),
        ("Dealer 1", 3, "Cy", 10),
    ]
    assert {"what": "sign_in", "words": "Dealer signed in"}.items() <= next(
        row for row in rows if row.get("by") == "Dealer 1"
    ).items()
    doorcard("journal", "report", "--data", data, "--html", tmp_path / "r.html")
    for text in (
        (tmp_path / "r.html").read_text(),
        doorcard("journal", "report", "--data", data).out,
    ):
        assert ("signed in" in text, "sign_in" in text) == (True, False)


def test_an_amendment_in_the_next_hand_is_exported_and_outlasts_a_restart(rig, data, tmp_path):
    rig.power_on()
    assert [seat["stack"] for seat in printed(data, "recall", 1)[-1]["seats"]] == [102, 98, 97]
    printed(data, "export", "--out", tmp_path / "a.phhs")
    assert "_amendments = [[2, 1, 3]]" in (tmp_path / "a.phhs").read_text()
    assert printed(data, "report")[0]["hands"] == 1
    assert printed(data, "backup", "--out", tmp_path / "copy")[0]["hand"] == 1


def test_a_hand_that_was_tabled_in_error_is_hidden_again(data):
    with Rig(terms=replace(TERMS, verify_decks=False), data=data) as rig:
        rig.key("sign_in", language="en")
        for seat in 1, 2, 3:
            rig.key("sit", seat=seat, amount=10_000)
        third_street(rig)
        for key in "call", "fold", "fold":
            rig.key(key)
        rig.key("show_seat", seat=2)
        rig.key("key_card", card="2d")
        assert rig.view.seats[1].cards[0].face == "As"
        rig.key("undo")
        rig.key("pay")
    told = doorcard("journal", "recall", 1, "--data", data).out
    assert "Seat 2: down card is ??" in told
    assert not HIDDEN & set(re.findall(r"\w+", told))


def test_a_miss_is_on_record_and_a_card_that_was_held_unshown_is_not(data, tmp_path):
    with Rig(terms=replace(TERMS, verify_decks=False), data=data) as rig:
        rig.key("sign_in", language="en")
        for seat in 1, 2, 3:
            rig.key("sit", seat=seat, amount=10_000)
        third_street(rig)
        while (step := rig.view.step).kind != "show":
            if step.kind == "deal":
                last = rig.pull().face
            else:
                rig.key("key_card", card=last) if step.proof else rig.key("call")
        held = rig.shoe.cards[0].face
        rig.key("key_card", card=held)
        for key in "muck", "muck", "pay":
            rig.key(key)
    told = doorcard("journal", "recall", 1, "--data", data).out
    assert f"A card keyed for seat {step.seat} is none of its hole cards" in told
    assert held not in told
    with snapshot(data) as reader:
        assert not any(f"'{held}'" in str(row.json()) for row in reader.rows())


def test_no_timeline_of_a_faulty_shift_names_a_card_that_the_screen_did_not(data):
    shown = {}
    with Rig(data=data, seed=5) as rig:

        def note(view):
            cards = (view.common, *(card for seat in view.seats for card in seat.cards))
            shown.setdefault(view.hand, set()).update(card.face for card in cards if card)
            shown[view.hand] |= soak.dealer.felt.mistapped  # these tell nothing of any card

        soak = Soak(rig, 5, "all")
        rig.watch(note)
        soak.run(12)
    for number in range(1, 13):
        told = " ".join(line["text"] for line in printed(data, "recall", number)[-1]["timeline"])
        assert set(re.findall(r"\b[2-9TJQKA][cdhs]\b", told)) <= shown[number]


def test_a_hand_of_version_1_has_its_cards_actions_and_rulings_too(data):
    *steps, result = printed(fixture(1, data), "recall", 8)
    told = [line["text"] for line in result["timeline"]]
    acts = r"Seat \d (brings|checks|calls|bets|completes|raises|folds|shows|takes)"
    assert [text.split(", all-in")[0] for text in told if re.match(acts, text)] == [
        step["step"].split(";")[0] for step in steps if re.match(acts, step["step"])
    ]
    assert told[4:7] == [
        "Alarm: A draw was not read",
        "Card 3. Seat 3: down card",
        "Reported: Joker",
    ]
    assert told[-3:] == ["Undo, by Floor: Simulated", "Hand 8 is reopened", "Seat 3 is paid $49"]
    seen = {card for seat in result["seats"] for card in seat["cards"] if card}
    assert set(re.findall(r"\b[2-9TJQKA][cdhs]\b", " ".join(told))) == seen


# On the dealer's screen


def details(rig):
    return [English().spell(words) for words in rig.view.step.details]


def faces(rig):
    return {card.face for seat in rig.view.seats for card in seat.cards}


def test_the_screen_goes_to_a_time_and_pages_through_the_timeline(rig, data):
    *_, result = printed(data, "recall", 1)
    rig.key("void")
    rig.key("recall")
    assert rig.view.hand == 2
    hour = (int(result["began"][11:13]) + 12) % 24
    with pytest.raises(Refused, match="No hand was played at"):
        rig.key("go_to_time", time=f"{hour}:00")
    rig.key("go_to_time", time=result["began"][11:16])
    began = result["began"][:19].replace("T", " ")
    assert details(rig) == [f"Hand 1, {began}", "6 incidents: see the timeline"]
    rig.key("timeline")
    told = details(rig)
    while "next" in rig.view.keys:
        rig.key("forward")
        told += details(rig)
    assert told == [f"{line['at'][11:19]} {line['text']}" for line in result["timeline"]]
    rig.key("incident")
    assert any(text.endswith(" Undo") for text in details(rig))


def test_hidden_cards_carry_a_banner_and_close_after_a_minute_without_a_press(rig):
    rig.key("freeze")
    rig.key("recall")
    assert (rig.view.hand, rig.view.banner, rig.view.countdown) == (1, None, None)
    rig.key("hidden")
    rig.wait(50)
    assert (faces(rig) >= set(CARDS[:6]), rig.view.countdown) == (True, 10)
    rig.key("timeline")
    rig.wait(59)
    assert rig.view.banner.template == "Hidden cards are showing"
    rig.wait(2)
    assert (faces(rig) & HIDDEN, rig.view.banner, rig.view.countdown) == (set(), None, None)
    rig.key("back")
    assert not faces(rig) & HIDDEN
    for key in "hidden", "hide":
        rig.key(key)
    assert not faces(rig) & HIDDEN
