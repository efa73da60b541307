"""`doorcard run --unattended`: the screen is served whatever is wrong, until that is mended."""

import json
import logging
import re
import shutil
import socket
import threading
import time
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from urllib.request import ProxyHandler, build_opener

import pytest

from controller.journal.store import Journal
from controller.runtime import service, systemd
from controller.runtime.screens import screens
from controller.settings.form import ScreenSettings
from controller.settings.shipped import SHIPPED_SETTINGS
from controller.settings.table import load_settings
from controller.setup import conflicts
from firmware_bridge.gpio import board
from firmware_bridge.gpio.pins import Pins
from hw_sim.devices.pins import SimPins
from hw_sim.devices.pn532 import SimPn532
from hw_sim.devices.wire import PortServer
from hw_sim.kit.screen import Screen
from hw_sim.rig import Rig
from tests.browser.seated import open_table
from tests.controller.journal.commands import doorcard

CARD = "K♥"


class Table:
    """A data folder that a table can start on, with simulated pins and a reader on a pty."""

    def __init__(self, data, monkeypatch, capsys):
        self.data, self.monkeypatch, self._capsys = data, monkeypatch, capsys
        self.chip, self.notices, self.url = SimPn532(lambda at: ()), [], None
        self.server = PortServer(self.chip, link=data.parent / "reader")
        text = SHIPPED_SETTINGS.read_text().replace("/dev/ttyAMA0", str(data.parent / "reader"))
        (data / "table.toml").write_text(text.replace("8078", "0"))
        monkeypatch.setattr(board, "import_module", lambda name: SimPins(Pins()))
        monkeypatch.setattr(conflicts, "ROOT", data.parent)
        monkeypatch.setattr(systemd, "notify", self.notices.append)
        monkeypatch.setattr(service, "RETRY", 0.02)

    @contextmanager
    def running(self):
        stop = threading.Event()
        self.monkeypatch.setattr(service, "stop_signal", lambda: nullcontext(stop))
        thread = threading.Thread(target=service.run_unattended, args=(None, self.data))
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(30)
        assert not thread.is_alive()

    def screen_when(self, wanted):
        screen, end = None, time.monotonic() + 30
        while time.monotonic() < end:
            *_, self.url = self.url, *re.findall(r"http:\S+", self._capsys.readouterr().out)
            with suppress(OSError, TypeError):  # between two screens, or before the first
                with build_opener(ProxyHandler({})).open(self.url + "view", timeout=5) as answer:
                    screen = Screen(json.load(answer))
                if wanted(screen):
                    return screen
            time.sleep(0.02)
        pytest.fail(f"the screen stayed at {screen!r}")

    @contextmanager
    def spoiled(self, name, old, new):
        """With `old` None, the whole file is replaced."""
        path = self.data / name
        before = path.read_bytes() if path.exists() else None
        assert old is None or old in before
        self._put(path, new if old is None else before.replace(old, new, 1))
        yield
        self._put(path, before)

    def _put(self, path, content):
        if content is None:
            path.unlink()
        else:
            path.with_suffix(".new").write_bytes(content)
            path.with_suffix(".new").replace(path)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """An Italian dealer has seated a player, and so there are chips on the table."""
    data = tmp_path_factory.mktemp("played") / "data"
    with Rig(data=data) as rig:
        rig.key("sign_in", language="it")
        rig.key("by_hand")
        rig.key("sit", seat=1, amount=100_00)
    return data


@pytest.fixture
def table(tmp_path, monkeypatch, capsys):
    Rig(data=tmp_path / "data").close()
    table = Table(tmp_path / "data", monkeypatch, capsys)
    yield table
    table.server.close()


def stopped(screen):
    return not screen.view["seats"]


def started(screen):
    return not stopped(screen)


@contextmanager
def no_pins(table):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(board, "import_module", lambda name: __import__("no_such_gpio"))
        yield


@contextmanager
def no_design(table):
    with (
        table.spoiled("design.json", None, b"{}"),
        table.spoiled("table.toml", b'kind = "pn532"', b'kind = "camera"'),
    ):
        yield


@contextmanager
def a_bug(table):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(service, "TaggedDecks", lambda folder: {}[CARD])
        yield


def file(name, old, new):
    return lambda table: table.spoiled(name, old, new)


OBSTACLES = {
    "a misspelt key": (file("table.toml", b"\nante", b"\nanty"), "settings", "did you mean ante?"),
    "no TOML": (file("table.toml", b"[stakes]", b"[stakes"), "settings", "line"),
    "not UTF-8": (file("table.toml", b"#", b"#\xff"), "settings", "not UTF-8"),
    "damaged staff": (file("staff.json", None, b"{"), "staff", "staff.json is damaged"),
    "no staff": (file("staff.json", None, None), "staff", "doorcard staff add"),
    "a damaged deck": (file("decks/red.json", None, b"[]"), "deck", "red.json is not a deck"),
    "a damaged design": (no_design, "design", "design.json"),
    "another controller": (lambda table: Journal(table.data), "in use", "Another controller"),
    "no pins": (no_pins, "devices", "no GPIO library"),
    "a bug": (a_bug, "program", "stopped on a KeyError"),
}


@pytest.mark.parametrize(("spoil", "title", "cause"), OBSTACLES.values(), ids=OBSTACLES)
def test_what_stops_the_start_is_shown_until_it_is_mended(table, caplog, spoil, title, cause):
    with ExitStack() as running:
        with spoil(table):
            by_hand = doorcard("run", "--data", table.data)
            assert by_hand.status == 2 and cause in by_hand.err

            running.enter_context(table.running())
            screen = table.screen_when(stopped)
            assert title in screen.says and "starts by itself" in screen.details[0]
            assert cause in screen.details[1]
            table.screen_when(lambda _: table.notices.count("READY=1\nWATCHDOG=1") > 2)
            errors = [log.getMessage() for log in caplog.records if log.levelno == logging.ERROR]
            assert len(errors) == 1 and cause in errors[0]
            assert CARD not in screen.text + errors[0] + by_hand.err
        assert table.screen_when(started).kind == "sign_in"
    assert table.notices[-1] == "STOPPING=1"


def test_the_screen_follows_from_one_fault_to_the_next(table):
    with table.spoiled("staff.json", None, b""), ExitStack() as running:
        with table.spoiled("table.toml", b"\nante", b"\nanty"):
            running.enter_context(table.running())
            table.screen_when(lambda screen: "settings" in screen.says)
        table.screen_when(lambda screen: "staff" in screen.says)


def test_a_silent_reader_is_shown_and_found_again(table):
    table.chip.faults.add("reader-dead")
    with table.running():
        screen = table.screen_when(lambda screen: screen.faults)
        assert "Card reader: no answer. Unplug it and plug it in again." in screen.text
        table.chip.faults.clear()
        table.screen_when(lambda screen: not screen.faults)


def test_a_file_that_does_not_parse_still_gives_its_language_and_port(table):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    text = '\ufeffLanguage = "RU"\r\n[shoe\r\nport = "/dev/x"\r\n'
    text += f"[players_screen]\r\nport = 1\r\n[screen]\r\n# [x]\r\nport = {port}\r\n"
    with table.spoiled("table.toml", None, text.encode()), table.running():
        assert table.screen_when(stopped).says == "Ошибка в настройках"
        assert table.url == f"http://127.0.0.1:{port}/"


@pytest.mark.parametrize(
    ("spoil", "title"),
    [
        (file("table.toml", b'"USD"', b'"EUR"'), "Il gioco non può riprendere dal registro"),
        (file("staff.json", None, b""), "L'elenco del personale non è utilizzabile"),
    ],
)
def test_the_dealer_in_the_box_reads_it_in_their_language(table, played, spoil, title):
    for part in table.data.glob("journal.db*"):
        part.unlink()
    shutil.copytree(played, table.data, dirs_exist_ok=True)
    with ExitStack() as running:
        with spoil(table):
            running.enter_context(table.running())
            assert table.screen_when(stopped).says == title
        assert table.screen_when(started).stacks == {1: 100}


def test_a_port_that_is_taken_does_not_stop_the_table(table):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with table.spoiled("table.toml", b"port = 0", b"port = %d" % port), table.running():
            table.screen_when(started)
            assert str(port) not in table.url


@pytest.mark.parametrize(
    ("key", "line"), [("screen.port", b"port = 0"), ("players_screen.port", b"# port = 8080")]
)
def test_a_port_in_use_gets_the_file_the_key_and_a_remedy(table, key, line):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with table.spoiled("table.toml", line, b"port = %d" % port):
            by_hand = doorcard("run", "--data", table.data)
    assert by_hand.status == 2
    assert f"table.toml: {key}: Port {port} is in use: stop the program" in by_hand.err


def test_the_players_port_never_holds_up_a_game(caplog, capsys):
    with Rig() as rig, socket.create_server(("127.0.0.1", 0)) as taken:
        open_table(rig)
        settings = replace(
            load_settings(SHIPPED_SETTINGS),
            screen=ScreenSettings(port=0),
            players_port=taken.getsockname()[1],
        )
        with screens(rig, settings, unattended=False):
            assert "The players' screen is at" in capsys.readouterr().out
    assert "players_screen.port: Port" in caplog.text
