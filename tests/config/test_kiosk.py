"""The script that keeps the kiosk's browser on the table's page, with a stand-in for Chromium."""

import os
import socket
import subprocess
import sys
from importlib.util import module_from_spec, spec_from_file_location

import pytest

from controller.display.players import PlayersScreen
from controller.display.server import Screen
from controller.settings.shipped import SHIPPED_FILES
from hw_sim.rig import Rig


class Done(Exception):
    pass


@pytest.fixture
def kiosk(monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    spec = spec_from_file_location("kiosk", SHIPPED_FILES / "deploy/kiosk.py")
    spec.loader.exec_module(kiosk := module_from_spec(spec))
    return kiosk


@pytest.fixture
def opened(kiosk, capsys):
    """When the browser is opened on what, in simulated time, given the ports at each second."""

    class Time:
        now = 0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    def opened(ports_at, seconds):
        kiosk.time, log = Time(), []

        def look():
            for line in capsys.readouterr().out.splitlines():
                if line.startswith("Showing"):
                    log.append((kiosk.time.now, line.rstrip("/").rpartition("/")[2]))
            if kiosk.time.now > seconds:
                raise Done
            return kiosk.Ports(*map(set, ports_at(kiosk.time.now)))

        with pytest.raises(Done):
            kiosk.keep_showing(["sh", "-c", "exec sleep 600"], look)
        return log

    return opened


def test_a_notice_is_shown_until_the_controller_is_there(opened):
    log = opened(lambda now: ([], []) if now < 500 else ([8078], [8078]), 2000)
    assert log == [(0, "no-controller.html"), (500, "127.0.0.1:8078")]


def test_a_live_page_is_left_alone_while_its_controller_is_away(opened):
    log = opened(lambda now: ([], []) if 100 < now < 900 else ([8078], [8078]), 2000)
    assert log == [(0, "127.0.0.1:8078")]


def test_it_follows_the_table_to_another_port(opened):
    log = opened(lambda now: ([8078], [8078]) if now < 10 else ([9000], [9000]), 100)
    assert log == [(0, "127.0.0.1:8078"), (10, "127.0.0.1:9000")]


def test_a_page_that_does_not_connect_is_opened_anew_and_given_longer_each_time(opened):
    log = opened(lambda now: ([8078], [8078] * (500 < now <= 2000)), 2100)
    assert [at for at, _ in log] == [0, 62, 184, 426, 2022, 2084]


def test_it_ends_with_a_browser_that_ends(kiosk):
    kiosk.LOOK = 0.01
    assert kiosk.keep_showing(["sh", "-c", "exit 3"], lambda: kiosk.Ports({1}, {1})) == 3


def test_each_page_is_found_on_its_own_port_and_only_if_the_tables_user_serves_it(kiosk):
    me = os.getuid()
    with Rig() as rig, Screen(rig, 0) as dealers, PlayersScreen(rig, 0) as players:
        # Other tests have servers on this machine too, and are left alone.
        ours, ask = {dealers.port, players.port}, kiosk._page_at
        kiosk._page_at = lambda port, socket: ask(port, socket) if port in ours else None
        assert kiosk.ports(me + 1, "dealer").served == set()
        assert kiosk.ports(me, "players").served == {players.port}
        served, watched = kiosk.ports(me, "dealer")
        assert served == {dealers.port} and dealers.port not in watched
        with socket.create_connection(("127.0.0.1", dealers.port)):
            assert dealers.port in kiosk.ports(me, "dealer").watched


@pytest.mark.parametrize(
    ("plugged_in", "players_page", "dealers"),
    [
        ("HDMI-A-2 HDMI-A-1", True, "HDMI-A-1"),
        ("HDMI-A-1 DSI-1", False, "DSI-1"),
        ("HDMI-A-2", False, "HDMI-A-2"),
        ("HDMI-A-2", True, None),
    ],
)
def test_the_dealers_page_never_takes_the_players_display(kiosk, plugged_in, players_page, dealers):
    displays = [{"name": name, "active": True} for name in (*plugged_in.split(), kiosk.NOWHERE)]
    kiosk.sway = lambda *_: [{"name": "DPI-1", "active": False}, *displays]
    assert kiosk.dealers_display(kiosk.SECOND_HDMI, players_page) == dealers


def test_a_sway_that_is_too_busy_to_answer_does_not_close_the_dealers_page(kiosk):
    def busy(*words):
        raise subprocess.CalledProcessError(1, words)

    kiosk.sway = lambda *_: [{"name": "DSI-1", "active": True}]
    assert kiosk.must_move("HDMI-A-1", kiosk.SECOND_HDMI, players_page=True)
    kiosk.sway = busy
    assert not kiosk.must_move("HDMI-A-1", kiosk.SECOND_HDMI, players_page=True)
