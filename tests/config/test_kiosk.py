"""The script that keeps the kiosk's browser on the table's page, with a stand-in for Chromium."""

import json
import os
import socket
import sys
from importlib.util import module_from_spec, spec_from_file_location

import pytest

from controller.settings.shipped import SHIPPED_FILES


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


def test_only_the_tables_user_is_taken_for_the_table(kiosk):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        assert port not in kiosk.ports(os.getuid() + 1).served
        served, watched = kiosk.ports(os.getuid())
        assert port in served and port not in watched
        with socket.create_connection(("127.0.0.1", port)):
            assert port in kiosk.ports(os.getuid()).watched


def test_only_a_display_that_is_on_and_not_yet_turned_is_turned(kiosk, tmp_path, monkeypatch):
    displays = [
        {"name": "DSI-1", "enabled": True, "transform": "normal"},
        {"name": "HDMI-A-1", "enabled": True, "transform": "180"},
        {"name": "HDMI-A-2", "enabled": False},
    ]
    tool = tmp_path / "wlr-randr"
    tool.write_text(f"#!/bin/sh\necho \"$@\" >>{tmp_path}/asked\necho '{json.dumps(displays)}'")
    tool.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    kiosk.turn("180")
    assert (tmp_path / "asked").read_text() == "--json\n--output DSI-1 --transform 180\n"
