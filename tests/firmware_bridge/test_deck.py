import json

import pytest

from firmware_bridge.deck import Deck, Enrolment, KnownTag, load_decks
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES


def deck(name, first=0):
    return Deck(name, {f"04ab{first + n:010x}": face for n, face in enumerate(FACES)})


def test_decks_are_saved_for_their_owner_alone(tmp_path):
    folder = tmp_path / "decks"
    assert load_decks(folder) == {}
    decks = {"blue": deck("blue"), "Красная 2": deck("Красная 2", 100)}
    for each in *decks.values(), decks["blue"]:
        assert each.save(folder).stat().st_mode & 0o777 == 0o600
    assert load_decks(folder) == decks
    assert len(list(folder.iterdir())) == 2
    assert "04ab" not in repr(decks)


def test_a_failed_save_keeps_the_old_deck(tmp_path, monkeypatch):
    deck("blue").save(tmp_path)

    def full(fd):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        deck("blue", 100).save(tmp_path)
    assert load_decks(tmp_path) == {"blue": deck("blue")}


def test_a_file_as_an_editor_saves_it(tmp_path):
    path = deck("blue").save(tmp_path)
    path.write_text("\ufeff" + path.read_text().replace("04ab", "04AB"), newline="\r\n")
    assert load_decks(tmp_path) == {"blue": deck("blue")}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "another version"),
        ({"faces": {"04ab00000000aa": "As"}}, "each of the 52"),
        ({"faces": []}, "not a deck"),
        ({"faces": {face: face for face in FACES}}, "hex"),
        ({"name": "../x"}, "name"),
        ({"name": "red"}, "a tag of the deck blue"),
        ({"padding": "x" * 200_000}, "too large"),
    ],
)
def test_a_bad_file_is_named_and_no_tag_is(tmp_path, change, cause):
    record = json.loads(deck("blue").save(tmp_path).read_text())
    (tmp_path / "other.json").write_text(json.dumps(record | change))
    with pytest.raises(BadInput, match=cause) as caught:
        load_decks(tmp_path)
    assert "other.json" in str(caught.value)
    assert "04ab" not in str(caught.value)


def test_enrolment_walks_through_the_faces():
    red, blue = deck("red", 100), deck("blue")
    enrolment = Enrolment("blue", [red, deck("blue", 10)])
    enrolment.back()
    enrolment.take("a1b2c3d4")
    for tag, where in ("a1b2c3d4", "this deck"), (next(iter(red.faces)), "the deck red"):
        with pytest.raises(KnownTag, match=where):
            enrolment.take(tag)
    with pytest.raises(BadInput, match="52"):
        enrolment.deck()
    enrolment.back()
    for done, (tag, face) in enumerate(blue.faces.items()):
        assert (enrolment.wanted, enrolment.progress) == (face, (done, 52))
        enrolment.take(tag)
    assert enrolment.wanted is None
    assert enrolment.deck() == blue


def test_a_damaged_card_is_replaced():
    blue = deck("blue")
    enrolment = Enrolment("Blue", [blue], replace="Th")
    assert (enrolment.wanted, enrolment.progress) == ("Th", (0, 1))
    with pytest.raises(KnownTag):
        enrolment.take(next(iter(blue.faces)))
    enrolment.take("a1b2c3d4")
    assert enrolment.deck().faces.items() - blue.faces.items() == {("a1b2c3d4", "Th")}
    with pytest.raises(BadInput, match="no deck named red"):
        Enrolment("red", [blue], replace="Th")
