import shutil
from string import Formatter

import pytest

from controller.display import catalogues
from controller.display.catalogues import TRANSLATED, messages, read
from controller.display.language import LOCALES, Language
from controller.rules.words import say, say_n

REMEDY = "run `python -m controller.display.catalogues`, and fill in what it adds"


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def marks(template):
    return {(name, mark) for _, name, mark, _ in Formatter().parse(template) if name is not None}


@pytest.mark.parametrize("code", TRANSLATED)
def test_every_message_is_translated_and_none_is_obsolete(code):
    catalogue = read(code)
    done = {m.id for m in catalogue if m.id and all(forms(m.string)) and not m.fuzzy}
    assert done == {message for message, _ in messages()}, REMEDY
    assert len(done) == len(catalogue) and not catalogue.obsolete, REMEDY


@pytest.mark.parametrize("code", TRANSLATED)
def test_translations_keep_their_placeholders(code):
    catalogue = read(code)
    for message in list(catalogue)[1:]:
        translations = forms(message.string)
        assert len(translations) == (catalogue.num_plurals if message.pluralizable else 1)
        for translation in translations:
            assert marks(translation) == marks(forms(message.id)[-1]), message.id


def test_each_language_has_its_own_plurals():
    def spelled(code, *counts):
        words = (say_n("{n} card to go", "{n} cards to go", n) for n in counts)
        return [Language(code).spell(each).split()[-1] for each in words]

    assert spelled("ru", 1, 2, 5, 11, 21, 22) == [
        "карта",
        "карты",
        "карт",
        "карт",
        "карта",
        "карты",
    ]
    assert spelled("it", 1, 2, 21) == ["carta", "carte", "carte"]


def test_words_within_words_are_translated():
    undo = say("Undo: {what}", what=say("Call {amount:money}", amount=450))
    assert Language("it", "EUR").spell(undo) == "Annulla: Chiama 4,50\xa0€"


def test_a_template_that_is_not_literal_is_reported(tmp_path):
    (tmp_path / "table.py").write_text('say("Fold")\nsay(f"Seat {seat}")', encoding="utf-8")
    with pytest.raises(ValueError, match=r"table\.py:2"):
        list(messages(tmp_path))


def test_an_update_adds_the_new_and_drops_the_old(tmp_path, monkeypatch):
    shutil.copy(LOCALES / "it.po", tmp_path)
    said = [("Fold", "a.py"), ("Misère", "a.py"), (("{n} ace", "{n} aces"), "a.py")]
    monkeypatch.setattr(catalogues, "LOCALES", tmp_path)
    monkeypatch.setattr(catalogues, "messages", lambda: said)
    assert catalogues.update("it") == 2
    assert [m.string for m in read("it")][1:] == ["Passa", "", ("", "", "")]
