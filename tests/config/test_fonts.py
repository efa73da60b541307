"""Every character that the dealer's screen can show is in a font that the manual installs."""

import html
import re
import subprocess
import unicodedata
from pathlib import Path

import pytest
from babel.numbers import list_currencies

from controller.display.catalogues import TRANSLATED, messages, read
from controller.display.language import LANGUAGES, Language
from controller.display.server import STATIC
from controller.settings.shipped import SHIPPED_FILES
from firmware_bridge.faces import FACES
from tests.boot import manual


@pytest.fixture(scope="module")
def lacking(program):
    """The characters of a text that none of those fonts has."""
    packages = re.findall(r"fonts-\S+", " ".join(manual.step(2)))
    listing = subprocess.check_output([program("dpkg"), "--listfiles", *packages], text=True)
    query = program("fc-query"), "--format=%{charset} ", *re.findall(r"\S+\.ttf", listing)
    drawn = set()
    for run in subprocess.check_output(query, text=True).split():
        first, _, last = run.partition("-")
        drawn.update(map(chr, range(int(first, 16), int(last or first, 16) + 1)))

    def lacking(text):
        return {
            sign for sign in set(text) - drawn if unicodedata.category(sign) not in ("Cc", "Cf")
        }

    return lacking


def test_the_check_can_fail(lacking):
    assert lacking("Fold 札") == {"札"}


def test_the_words_in_each_language(lacking):
    texts = [str(message) for message, _ in messages()]
    texts += [str(message.string) for code in TRANSLATED for message in read(code)]
    for code, name in LANGUAGES.items():
        texts += [name, Language(code).cards(FACES), Language(code).listing("abc")]
    assert lacking("".join(texts)) == set()


def test_the_pages_own_signs(lacking):
    text = "".join(
        path.read_text(encoding="utf-8")
        for path in (*STATIC.iterdir(), Path(SHIPPED_FILES, "deploy/no-controller.html"))
    )
    escaped = re.findall(r"\\u?\{?([0-9a-fA-F]{4,5})", text)  # in a script or a style
    assert "⌫" in text
    assert lacking(html.unescape(text) + "".join(chr(int(code, 16)) for code in escaped)) == set()


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_currency(lacking, code):
    sums = {currency: Language(code, currency).money(-1234567_50) for currency in list_currencies()}
    assert {currency: text for currency, text in sums.items() if lacking(text)} == {}
