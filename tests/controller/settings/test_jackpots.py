import re

import pytest

from controller.rules.house import Jackpot, Shares
from controller.settings.shipped import SHIPPED_FILES
from controller.settings.table import load_settings
from firmware_bridge.errors import BadInput

EXAMPLE = (SHIPPED_FILES / "examples/jackpots.toml").read_text(encoding="utf-8")
TOURNAMENT = (SHIPPED_FILES / "examples/tournament.toml").read_text(encoding="utf-8")
JACKPOTS = EXAMPLE[EXAMPLE.index("[[jackpots]]") :]


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "table.toml").write_bytes(text.encode())
        return load_settings(tmp_path / "table.toml")

    return load


def test_the_example(load):
    settings = load(EXAMPLE)
    assert settings.terms.jackpots == (
        Jackpot("Bad beat", "bad_beat", "AAAKK", 4, 20_00, Shares(50_00, 25_00, 25_00)),
        Jackpot("High hand", "high_hand", "full house", minutes=30),
    )
    assert settings.players_port == 8080
    assert load((SHIPPED_FILES / "table.toml").read_text(encoding="utf-8")).players_port is None


@pytest.mark.parametrize(
    ("typed", "hand"),
    [
        ('"aaakk"', "AAAKK"),
        ('"10 10 10 J J"', "TTTJJ"),
        ('"A-A-A-K-K"', "AAAKK"),
        ("88882", "88882"),
        ('" Four-of-a-Kind "', "four of a kind"),
        ('"quads"', "four of a kind"),
    ],
)
def test_a_hand_as_people_type_it(load, typed, hand):
    text = EXAMPLE.replace('"AAAKK"', typed).replace('"bad_beat"', '"Bad Beat"')
    assert load("\ufeff" + text.replace("\n", "\r\n")).terms.jackpots[0].hand == hand


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("table = 25", "table = 20", "jackpots[1].shares add up to 95; change them"),
        ("table = 25", "dealer = 25", "jackpots[1].shares.dealer is not a setting; use one of"),
        ("{ loser = 50, winner = 25, table = 25 }", "[50, 25, 25]", "write percentages"),
        ("AAAKK", "AAAAA", "jackpots[1].hand cannot be 'AAAAA'; a deck has only four"),
        ("AAAKK", "8888", "write five ranks"),
        ("AAAKK", "five of a kind", "write five ranks"),
        ("AAAKK", "boat", "flush, full house, four of a kind"),
        ("[[jackpots]]", "[jackpots]", "with [[two brackets]]"),
        ("AAAKK", "royal flush", "never loses"),
        ('kind = "bad_beat"', "", "jackpots[1].kind is missing"),
        ('"high_hand"', '"low_hand"', 'write "bad_beat" or "high_hand"'),
        ("minutes = 30", "", "jackpots[2].minutes is missing"),
        ("players = 4", "minutes = 4", "jackpots[1].minutes is for a high hand"),
        ("players = 4", "players = 9", "write 8 or less"),
        ('"High hand"', '"bad BEAT"', "jackpots[2].name is another jackpot's too"),
        ("port = 8080", "port = 8078", "players_screen.port and screen.port are both 8078"),
    ],
)
def test_bad_input_gets_the_file_the_key_and_a_remedy(load, right, wrong, message):
    with pytest.raises(BadInput, match=rf"table\.toml: .*{re.escape(message)}"):
        load(EXAMPLE.replace(right, wrong))


def test_a_tournament_has_none(load):
    with pytest.raises(BadInput, match="never won in a tournament"):
        load(TOURNAMENT + JACKPOTS)
    cash = '[[games]]\nname = "Cash"\nstakes = { chip = 1, ante = 1, small_bet = 4, big_bet = 8 }\n'
    assert [len(game.terms.jackpots) for game in load(TOURNAMENT + cash + JACKPOTS).menu] == [0, 2]
