from pathlib import Path

import pytest

from firmware_bridge.errors import BadInput
from hw_sim.kit.bench_file import load_bench
from hw_sim.kit.settings import make_deck

BENCHES = Path(__file__).parents[3] / "examples/benches"
REAL = '[devices]\nreader = "real"\n[shoe]\n'


@pytest.fixture
def load(tmp_path):
    make_deck("pn532", "test").save(tmp_path / "decks")

    def load(text, encoding="utf-8"):
        (tmp_path / "bench.toml").write_bytes(text.encode(encoding))
        return load_bench(tmp_path / "bench.toml")

    return load


@pytest.mark.parametrize(
    ("name", "real"),
    [("two-processes", 0), ("pi-under-test", 0), ("reader-on-a-desk", 1), ("whole-table", 4)],
)
def test_the_example_benches_load(load, name, real):
    assert len(load((BENCHES / f"{name}.toml").read_text()).real) == real


def test_a_file_as_people_save_it_reads_like_a_clean_one(load):
    clean = load(REAL + 'kind = "pn532"\nport = "/dev/ttyS0"\ndecks = "decks"\n')
    saved = "[Devices]\r\nREADER = \"Real \"\r\n[shoe]\r\nKind = 'PN532'\r\n"
    assert load(saved + 'port = " /dev/ttyS0"\r\ndecks = "decks/"', "utf-8-sig") == clean


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("", "the file is empty"),
        ("[device]", "did you mean devices?"),
        ('reader = "real"', "move it under [devices]"),
        ("[shoe]\ncolour = 1", "use one of kind, port"),
        ('shoe = "pn532"', "write it as a line [shoe]"),
        ("[devices]\nlamps = true", 'write "simulated" or "real"'),
        ("[devices]\nlamps = real", 'key = "text"'),
        ("version = 2", "write 1"),
        ("[pins]\nbeam = 40", "BCM number"),
        ("[pins]\nbeem = 4", "did you mean beam?"),
        ('[controller]\nscreen = "80"', "without quotes"),
        ('[controller]\ncommand = "ssh \'pi"', "close it"),
        ('[controller]\ncommand = "x"', "write both link.port"),
        ('[shoe]\nserve = "/dev/ttyS0"', "write both shoe.port"),
        ('[shoe]\nkind = "acr122u"', "has no serial port"),
        ('[shoe]\nkind = "camera"', "a bench has no camera"),
        ('[lamps]\nkind = "ws2812"\nleds = 9', "use one of kind, port, leds_per_seat"),
        ('[devices]\nsensor = "real"', "cannot break a real beam"),
        (REAL, "needs shoe.decks"),
        (REAL + 'decks = "nowhere"', "there is no deck in"),
        (REAL + 'decks = "~no such user/decks"', "there is no deck in"),
        (REAL + f'decks = "{"x" * 300}"', "name a folder"),
        ("[pins]\nfold = 17", "are both 17"),
        (REAL + 'decks = "decks"', "needs shoe.port"),
        (REAL + 'decks = "decks"\nport = "x"\nlayout = "mouth"', 'shoe.layout = "pull"'),
    ],
)
def test_a_fault_in_the_file_comes_with_its_remedy(load, text, remedy):
    with pytest.raises(BadInput, match=r"bench\.toml: ") as refusal:
        load(text)
    assert remedy in str(refusal.value)
