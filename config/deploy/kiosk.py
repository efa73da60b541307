"""Runs inside sway, and keeps a Chromium on the dealer's page and another on any players' page.

Left alone, Chromium stays on an error page for good while the Pi is offline, and on a crashed page
always. This needs only the system's Python, so it shows a notice even if Doorcard itself is broken.
"""

import json
import os
import pwd
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import lru_cache, partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any, NamedTuple

TABLE_USER = "doorcard"
NOTICE = Path(__file__).with_name("no-controller.html").absolute().as_uri()
CHROMIUM = (
    "/usr/bin/chromium --ozone-platform=wayland --kiosk --incognito --no-first-run --noerrdialogs "
    "--disable-pinch --password-store=basic --autoplay-policy=no-user-gesture-required "
    "--class=doorcard-{page} --user-data-dir=/run/doorcard-kiosk/{page}"
)
LOOK = 2.0  # seconds between looks
STARTING = 60.0  # for a new browser's page to connect. It doubles while that is not enough.
LIVE = 30.0  # a page that has been connected for so long did more than load
LOST = 20.0  # for such a page to connect again
SECOND_HDMI = "HDMI-A-2"  # the socket that a Pi marks HDMI1
NOWHERE = "HEADLESS-1"  # a display that exists only in sway, for a page whose own is unplugged

_LOOPBACK, _CONNECTED, _LISTENING = "0100007F", "01", "0A"
_PAGES = {"view": "dealer", "players_view": "players"}  # by the type of a server's view


class Ports(NamedTuple):
    served: set[int]  # by the table's own user, so no other program's page is ever shown
    watched: set[int]  # by this user's browser: a live page holds its connection open


def ports(table_user: int, page: str) -> Ports:
    found = Ports(set(), set())
    for line in Path("/proc/net/tcp").read_text().splitlines()[1:]:
        _, near, far, state, _, _, _, user, _, socket, *_ = line.split()
        if state == _LISTENING and int(user) == table_user and near.startswith(_LOOPBACK):
            with suppress(OSError, HTTPException, ValueError):  # it is asked again at the next look
                if _page_at(port := int(near[-4:], 16), socket) == page:
                    found.served.add(port)
        elif state == _CONNECTED and int(user) == os.getuid() and far.startswith(_LOOPBACK):
            found.watched.add(int(far[-4:], 16))
    return found


@lru_cache
def _page_at(port: int, socket: str) -> str | None:
    """Whose page a server has. Each `socket` is asked once, since a port may change hands."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=5 * LOOK)) as server:
        server.request("GET", "/view")
        return _PAGES.get(json.load(server.getresponse()).get("type"))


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


def sway(*words: str) -> Any:
    return json.loads(subprocess.check_output(["swaymsg", "--raw", *words]))


def dealers_display(players_display: str, players_page: bool) -> str | None:
    """The dealer's page can show hidden cards, so it never takes the display of a players' page."""
    displays = {each["name"] for each in sway("--type", "get_outputs") if each["active"]}
    others = sorted(displays - {players_display, NOWHERE})
    spare = [] if players_page else list(displays & {players_display})
    return next(iter(others + spare), None)


def must_move(display: str, players_display: str, players_page: bool) -> bool:
    """Whether the dealer's page belongs elsewhere by now. It waits for its own to be plugged in."""
    try:
        due = dealers_display(players_display, players_page)
    except subprocess.CalledProcessError:  # sway is busy, which is no reason to close the page
        return False
    return due != display and (due is not None or display == players_display)


def arrange(dealers: str, players: str, turn: str) -> None:
    """Give each page its display. While that is unplugged, sway keeps the page out of sight."""
    sway("create_output")
    if players != dealers:
        # Drawing in 4K would slow the dealer's page. A display without this mode keeps its own.
        sway(f"output {players} mode 1920x1080")
    sway(
        f"workspace players output {players if players != dealers else NOWHERE} {NOWHERE};"
        f"workspace dealer output {dealers} {NOWHERE};"
        f"output {dealers} transform {turn};"
        f"input type:touch map_to_output {dealers};"
        "workspace players; workspace dealer"
    )


def keep_showing_the_players(look: Callable[[], Ports]) -> None:
    """Their browser may end or fail as often as it likes, and the dealer's goes on."""
    while True:
        if look().served:
            keep_showing(CHROMIUM.format(page="players").split(), look)
        time.sleep(LOOK)


def main() -> int:
    table_user = pwd.getpwnam(TABLE_USER).pw_uid
    players_display = os.environ.get("DOORCARD_PLAYERS", SECOND_HDMI)
    turn = os.environ.get("DOORCARD_TURN", "0")
    if turn not in ("0", "90", "180", "270"):
        print(f"DOORCARD_TURN cannot be {turn!r}; write 0, 90, 180 or 270.", flush=True)
        turn = "0"
    for_players = partial(ports, table_user, "players")

    def look() -> Ports:
        # The service starts again, and arranges the displays anew.
        if must_move(display, players_display, bool(for_players().served)):
            sys.exit(f"The dealer's page can no longer be on {display}.")
        return ports(table_user, "dealer")

    display = dealers_display(players_display, bool(for_players().served)) or NOWHERE
    print(f"The dealer's display is {display}, and the players' is {players_display}.", flush=True)
    arrange(display, players_display, turn)
    threading.Thread(target=keep_showing_the_players, args=(for_players,), daemon=True).start()
    return keep_showing(CHROMIUM.format(page="dealer").split(), look)


if __name__ == "__main__":
    sys.exit(main())
