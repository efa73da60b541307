"""Runs inside cage, and keeps Chromium on the table's page.

Left alone, Chromium stays on an error page for good while the Pi is offline, and on a crashed page
always. This needs only the system's Python, so it shows a notice even if Doorcard itself is broken.
"""

import json
import os
import pwd
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

TABLE_USER = "doorcard"
NOTICE = Path(__file__).with_name("no-controller.html").absolute().as_uri()
LOOK = 2.0  # seconds between looks
STARTING = 60.0  # for a new browser's page to connect. It doubles while that is not enough.
LIVE = 30.0  # a page that has been connected for so long did more than load
LOST = 20.0  # for such a page to connect again
TURN_EVERY = 20.0

_LOOPBACK, _CONNECTED, _LISTENING = "0100007F", "01", "0A"
# How far the picture is turned clockwise, and Wayland's name for that. udev.rules turns the touch.
_TRANSFORMS = {"0": "normal", "90": "270", "180": "180", "270": "90"}


class Ports(NamedTuple):
    served: set[int]  # by the table's own user, so no other program's page is ever shown
    watched: set[int]  # by this user's browser: a live page holds its connection open


def ports(table_user: int) -> Ports:
    found = Ports(set(), set())
    for line in Path("/proc/net/tcp").read_text().splitlines()[1:]:
        _, near, far, state, _, _, _, user, *_ = line.split()
        if state == _LISTENING and int(user) == table_user and near.startswith(_LOOPBACK):
            found.served.add(int(near[-4:], 16))
        elif state == _CONNECTED and int(user) == os.getuid() and far.startswith(_LOOPBACK):
            found.watched.add(int(far[-4:], 16))
    return found


def keep_showing(browser: list[str], look: Callable[[], Ports]) -> int:
    """Open the browser anew whenever it is not on the table's page. Returns if it ends itself."""
    starting = STARTING
    while True:
        port = min(look().served, default=None)
        address = f"http://127.0.0.1:{port}/" if port else NOTICE
        print(f"Showing {address}", flush=True)
        with subprocess.Popen([*browser, address]) as process:
            try:
                too_slow = _watch(process, port, look, starting)
                if process.returncode is not None:
                    return process.returncode
            finally:
                _close(process)
        starting = 2 * starting if too_slow else STARTING


def _watch(
    browser: "subprocess.Popen[bytes]", port: int | None, look: Callable[[], Ports], starting: float
) -> bool:
    """Wait until the browser ends or is of no use. True if its page never came to life."""
    heard, connected = time.monotonic(), 0.0
    while browser.poll() is None:
        served, watched = look()
        if served and port not in served:
            break
        if port in watched:
            connected += LOOK
        patience = LOST if connected > LIVE else starting
        if port in watched or not served:  # with no controller, the page says so itself
            heard = time.monotonic()
        elif time.monotonic() > heard + patience:
            print(f"The page has not been connected for {patience:.0f} s.", flush=True)
            return connected <= LIVE
        time.sleep(LOOK)
    return False


def _close(browser: "subprocess.Popen[bytes]") -> None:
    browser.terminate()
    try:
        browser.wait(10)
    except subprocess.TimeoutExpired:
        browser.kill()


def turn(degrees: str) -> None:
    """Turn each display that is not turned yet. One that is plugged in anew comes back upright."""
    transform = _TRANSFORMS[degrees]
    for display in json.loads(subprocess.check_output(["wlr-randr", "--json"])):
        if display["enabled"] and display["transform"] != transform:
            command = ["wlr-randr", "--output", display["name"], "--transform", transform]
            subprocess.run(command, check=True)


def main(browser: list[str]) -> int:
    table_user = pwd.getpwnam(TABLE_USER).pw_uid
    degrees = os.environ.get("DOORCARD_TURN", "0")
    if degrees not in _TRANSFORMS:
        print(f"DOORCARD_TURN cannot be {degrees!r}; write 0, 90, 180 or 270.", flush=True)
        degrees = "0"
    told, turn_at = "", 0.0

    def look() -> Ports:
        nonlocal told, turn_at
        try:
            if degrees != "0" and time.monotonic() >= turn_at:
                turn_at = time.monotonic() + TURN_EVERY
                turn(degrees)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            if str(error) != told:  # a picture on its side is better than none
                told = str(error)
                print(f"The picture cannot be turned. Is wlr-randr installed? {told}", flush=True)
        return ports(table_user)

    return keep_showing(browser, look)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
